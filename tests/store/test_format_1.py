"""A knowledge base that the release of format 1 built opens whole, and a run upgrades it."""

import json
import os
import shutil
import subprocess

import pytest
from built import ROOT, rows, soundkb_process, tables

from soundkb_spark.cli.main import main
from soundkb_spark.explore import KnowledgeBase

RELEASE = "551657d"
PAGES = {
    "ward.txt": "She walked into the ward. A monitor beeped.\n\nWe could hear the sound of cars honking in the street.",
    "woods.txt": "The forest was filled with the sound of birds singing.",
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    archive = subprocess.run(["git", "archive", RELEASE, "soundkb_spark"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs commit {RELEASE} in git's history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    (folder / "in").mkdir()
    for name, text in PAGES.items():
        (folder / "in" / name).write_text(text)
    soundkb_process("run", "in", "-o", "kb", cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)})
    assert json.loads((folder / "kb/manifest.json").read_text())["format_version"] == 1
    return folder


def test_every_reading_command_works_and_changes_no_table(released, capsys):
    kb, before = str(released / "kb"), tables(released / "kb")
    (row,) = KnowledgeBase(kb).scene("forest").to_pylist()
    assert (row["sound"], row["basis"], row["evidence"]) == ("birds singing", "sentence", PAGES["woods.txt"])
    assert "street" in KnowledgeBase(kb).sound("honking cars")["name"].to_pylist()
    assert KnowledgeBase(kb).sql("FROM sounds").num_rows == sum(row["is_sound"] for row in before["concepts"])
    for style in ("scaper", "synonyms", "prompts", "triples"):
        assert main(["export", kb, "--to", style]) == 0
        assert capsys.readouterr().out
    assert main(["report", kb]) == main(["paths", kb]) == 0
    assert "birds singing" in (released / "kb/report.html").read_text()
    assert tables(kb) == before


def test_one_stage_alone_loses_no_sound(spark, released, tmp_path):
    kb = str(shutil.copytree(released / "kb", tmp_path / "kb"))
    assert main(["concepts", kb]) == 0
    assert {"birds singing", "cars honking"} <= {row["sound"] for row in rows(kb, "sounds")}
    assert KnowledgeBase(kb).scene("forest")["basis"].to_pylist() == ["sentence"]


def test_a_run_reads_again_what_is_there_and_keeps_what_is_gone(spark, released, tmp_path):
    kb, gone = str(shutil.copytree(released / "kb", tmp_path / "kb")), released / "in/woods.txt"
    gone.rename(tmp_path / "away.txt")
    assert main(["run", "-o", kb]) == 0
    facts = {(row["object"], row["basis"]) for row in rows(kb, "relations") if row["relation"] == "found_in"}
    assert facts == {("hospital", "context"), ("street", "sentence"), ("forest", "sentence")}

    (tmp_path / "away.txt").rename(gone)
    assert main(["run", "-o", kb]) == main(["run", str(released / "in"), "-o", str(tmp_path / "fresh")]) == 0
    assert tables(kb) == tables(tmp_path / "fresh")
