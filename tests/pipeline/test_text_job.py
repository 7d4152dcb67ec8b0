"""The whole text job, with real Spark and the shipped models."""

import json
import shutil

import pytest
from built import PAPER, rows

from soundkb_spark.cli.main import main

PARK = "The park was filled with the sound of children playing."
TABLE_1 = {
    "P1": "honking cars",
    "P2": "yelling",
    "P3": "dogs barking",
    "P4": "gunshots",
    "P5": "string quartet",
    "P6": "classical music",
}


@pytest.fixture(scope="module")
def paper_kb(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    examples = [f"We woke to the sound of {'a ' * (name == 'P5')}{phrase}." for name, phrase in TABLE_1.items()]
    others = ["I like the sound of it.", "Gunshots are rare in a train station."]
    (folder / "page.txt").write_text("\n\n".join([PARK, *examples, *others]))
    assert main(["run", str(folder / "page.txt"), "-o", str(folder / "kb [1]"), "--config", PAPER]) == 0
    return folder / "kb [1]"


def test_each_example_of_table_1_gives_its_pattern(paper_kb):
    mentions = {row["concept"]: row["pattern"] for row in rows(paper_kb, "mentions")}
    assert mentions == {phrase: name for name, phrase in TABLE_1.items()} | {"children playing": "P3"}


def test_rejected_tag_patterns_are_counted_too(paper_kb):
    assert {"tags": "PRP", "pattern": None, "mentions": 1, "phrases": 1, "example": "it"} in rows(paper_kb, "patterns")


def test_the_papers_sentence_gives_its_path_and_relation(paper_kb):
    (evidence,) = [row for row in rows(paper_kb, "evidence") if row["object"] == "park"]
    assert (evidence["concept"], evidence["relation"], evidence["object"]) == ("children playing", "found_in", "park")
    assert evidence["path"] == "nsubjpass() filled prep_with() sound prep_of()"
    assert PARK[slice(*evidence["concept_chars"])] == "children playing"


def test_a_concept_is_matched_without_its_trigger(paper_kb):
    assert ("gunshots", "train station") in {(row["concept"], row["object"]) for row in rows(paper_kb, "paths")}


def test_the_sample_answers_a_query(sample_kb, capsys):
    assert main(["query", str(sample_kb), "scene", "Forest"]) == 0
    assert "woodpecker" in capsys.readouterr().out


def test_a_second_run_changes_no_file(sample_kb, tmp_path):
    kb = shutil.copytree(sample_kb, tmp_path / "kb")
    before = json.loads((kb / "manifest.json").read_text())
    assert main(["run", "-o", str(kb)]) == 0
    assert json.loads((kb / "manifest.json").read_text()) == before
