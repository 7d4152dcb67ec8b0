import gzip
import os

import pytest

from soundkb_spark.corpus.inputs import Shard, Split, list_shards, split_shard
from soundkb_spark.errors import UsageError

SHARDS = ["a.txt", "book [1].txt", "en0000/00.warc.gz", "en0001/00.warc.gz", "en0001/deep/01.warc.gz"]
SIDE_FILES = [".hidden", ".git/x.warc.gz", "_SUCCESS", "_temporary/0", "en0000/00.offset", "00.checksum", "i.cdx.gz"]


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / ".cache"
    for name in SHARDS + SIDE_FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")
    return folder


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("", SHARDS),
        ("*", SHARDS),
        ("**", SHARDS),
        ("*.txt", SHARDS[:2]),
        ("en*/", SHARDS[2:]),
        ("en000?/*.gz", SHARDS[2:4]),
        ("**/*.warc.gz", SHARDS[2:]),
        ("book [1].txt", ["book [1].txt"]),
        ("en0000/00.offset", ["en0000/00.offset"]),
    ],
)
def test_files_folders_and_globs_give_sorted_shards_without_side_files(corpus, name, expected):
    assert [shard.path for shard in list_shards([f"{corpus}/{name}"])] == [str(corpus / path) for path in expected]


def test_a_file_named_in_several_ways_is_one_shard(corpus, monkeypatch):
    monkeypatch.chdir(corpus)
    shards = list_shards(["a.txt", "./en0000/../a.txt", "a.*", (corpus / "a.txt").as_uri()])
    assert [(shard.path, shard.size) for shard in shards] == [(str(corpus / "a.txt"), 4)]


@pytest.mark.parametrize("name", ["missing.txt", "*.parquet", "missing/*", "empty", ""])
def test_an_input_that_matches_no_file_is_a_usage_error(corpus, monkeypatch, name):
    monkeypatch.chdir(corpus)
    (corpus / "empty").mkdir()
    with pytest.raises(UsageError, match="matches no file"):
        list_shards(["a.txt", name])


def test_version_changes_with_the_file_even_at_the_same_size(corpus):
    path = corpus / "a.txt"
    [before] = list_shards([str(path)])
    assert list_shards([str(path)]) == [before]
    os.utime(path, (1, 1))
    assert list_shards([str(path)])[0].version != before.version


@pytest.mark.parametrize(
    ("content", "is_split"),
    [
        (b'{"text": "rain"}\n' * 9, True),
        (b"Rain fell.\n" * 9, True),
        (gzip.compress(b"Rain fell.\n" * 9), False),
        (b"WARC/1.0\r\n" * 9, False),
        (bytes(range(99)), False),
    ],
)
def test_only_formats_that_can_be_entered_midway_are_split(tmp_path, content, is_split):
    (tmp_path / "shard").write_bytes(content)
    splits = split_shard(list_shards([str(tmp_path)])[0], 10)
    assert (len(splits) > 1) == is_split
    assert b"".join(content[split.start : split.end] for split in splits) == content


def test_a_big_file_that_cannot_be_opened_is_left_to_its_reader(tmp_path):
    shard = Shard(str(tmp_path / "gone.jsonl"), 1000, "1")
    assert split_shard(shard, 10) == [Split(shard, 0, 1000)]
