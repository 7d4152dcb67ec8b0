"""Inputs add up, change and go; the tables always equal those of one fresh run."""

import os

import pytest
from built import rows, tables

from soundkb_spark.cli.main import main

PAGES = {
    "a.txt": "The sound of bells came from the church. We all heard a dog barking.",
    "b.txt": "The sound of bells came from the church. The sound of traffic rose from the street.",
    "c.txt": "The forest was filled with the sound of birds singing.",
}


@pytest.fixture
def corpus(spark, tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in PAGES.items():
        (tmp_path / "in" / name).write_text(text)
    return tmp_path / "in"


def soundkb(*args):
    return main(list(map(str, args)))


def unreadable(file):
    """Spoil a file behind its size and time, so that reading it again would show."""
    stat = file.stat()
    file.write_bytes(b"\0" * stat.st_size)
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_adding_changing_and_pruning_shards_equals_a_fresh_run(corpus, tmp_path):
    assert soundkb("run", corpus / "a.txt", corpus / "b.txt", "-o", tmp_path / "grown") == 0
    (corpus / "a.txt").write_text("The sound of waves was heard on the beach.")
    (corpus / "b.txt").unlink()
    assert soundkb("run", corpus, "--prune", "-o", tmp_path / "grown") == 0
    assert soundkb("run", corpus, "-o", tmp_path / "fresh") == 0
    assert tables(tmp_path / "grown") == tables(tmp_path / "fresh")


def test_a_later_scan_adds_its_shards_and_leaves_the_earlier_unread(corpus, tmp_path):
    assert soundkb("scan", corpus / "a.txt", "-o", tmp_path / "kb") == 0
    unreadable(corpus / "a.txt")
    assert soundkb("scan", corpus, "-o", tmp_path / "kb") == 0
    copied = next(row for row in rows(tmp_path / "kb", "sentences") if "bells" in row["text"])
    assert (copied["pages"], copied["sources"]) == (2, 2)


def test_a_shorter_cue_list_reads_nothing_again(corpus, tmp_path):
    (tmp_path / "short.toml").write_text('[scan]\ncues = ["bark"]')
    assert soundkb("scan", corpus, "-o", tmp_path / "fresh", "--config", tmp_path / "short.toml") == 0
    (tmp_path / "long.toml").write_text('[scan]\ncues = ["bark", "sound"]')
    assert soundkb("scan", corpus, "-o", tmp_path / "kb", "--config", tmp_path / "long.toml") == 0
    unreadable(corpus / "a.txt")
    assert soundkb("scan", corpus, "-o", tmp_path / "kb", "--config", tmp_path / "short.toml") == 0
    assert tables(tmp_path / "kb") == tables(tmp_path / "fresh")


def test_a_longer_cue_list_refuses_to_lose_a_shard_that_is_gone(corpus, tmp_path, capsys):
    (tmp_path / "long.toml").write_text('[scan]\ncues = ["church"]')
    assert soundkb("scan", corpus, "-o", tmp_path / "kb") == 0
    before = tables(tmp_path / "kb")
    (corpus / "a.txt").unlink()
    assert soundkb("scan", corpus, "-o", tmp_path / "kb", "--config", tmp_path / "long.toml") == 2
    assert "--prune" in capsys.readouterr().err
    assert tables(tmp_path / "kb") == before


def test_a_damaged_shard_is_named_and_the_run_goes_on(corpus, tmp_path, capsys):
    (corpus / "empty.warc.gz").touch()
    assert soundkb("scan", corpus, "-o", tmp_path / "kb") == 3
    assert "failed: " + str(corpus / "empty.warc.gz") in capsys.readouterr().err
    assert [row["status"] for row in rows(tmp_path / "kb", "shards")] == ["ok", "ok", "ok", "failed"]


def test_an_input_that_matches_nothing_makes_no_folder(tmp_path):
    assert soundkb("run", tmp_path / "*.warc", "-o", tmp_path / "kb") == 2
    assert not (tmp_path / "kb").exists()
