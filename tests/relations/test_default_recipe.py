"""Sentences that the models never saw, through the whole job."""

import csv
import io
import json

import pytest
from built import rows

from soundkb_spark.cli.main import main
from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.relations.lstm import SHIPPED, load_lstm
from soundkb_spark.relations.variety import Gists, vary
from soundkb_spark.settings import bundled

HEARD = [
    "The skate park was filled with the sound of children laughing.",
    "From the laundromat came the hum of machines.",
    "We heard the roar of the surf on the shore.",
    "The sound of waves was heard on the beach.",
    "We could hear cars honking in the street.",
    "Nothing beats the sound of seagulls screaming in the harbor.",
    "In the workshop, the clatter of pots never stops.",
    "Back at the workshop, fans whirred.",
    "Glasses clinked and music thumped in the crowded bar.",
    "The sound of laughter and music came from the tavern.",
]
UNHEARD = [
    "No sound of traffic reached the garden.",
    "The wind in the chimney was like the roar of a train.",
    "The ringing of a telephone broke my train of thought.",
    "A party of travellers heard the howling of wolves.",
    "We train dogs to ignore the sound of fireworks.",
    "The garden was free from the noise of buses.",
    "He had left the office years before he heard the sound of gunfire.",
]
SCENES = "Skate Park\nlaundromats\nbeach: shore\nstreet\nbar: tavern\ngarden\ntrain\nparty\noffice\nharbour\nworkshop\n"


@pytest.fixture(scope="module")
def kb(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    (folder / "page.txt").write_text("\n\n".join(HEARD + UNHEARD))
    (folder / "scenes.txt").write_text(SCENES)
    assert (
        main(["run", str(folder / "page.txt"), "-o", str(folder / "kb"), "--scenes", str(folder / "scenes.txt")]) == 0
    )
    return folder / "kb"


def facts(kb, relation):
    return {(row["concept"], row["object"]) for row in rows(kb, "relations") if row["relation"] == relation}


def test_a_sound_counts_only_where_it_is_heard(kb):
    heard_in = {"skate park", "laundromats", "beach", "street", "bar", "harbour", "workshop"}
    assert {scene for _, scene in facts(kb, "found_in")} == heard_in


def test_a_small_corpus_keeps_what_it_sees_once_even_with_a_mistagged_verb(kb):
    sounds = {row["concept"] for row in rows(kb, "concepts") if row["is_sound"]}
    assert {"clatter of pots", "fans whirring", "glasses clinking"} <= sounds and "glasses thumping" not in sounds


def test_near_synonyms_take_one_place(kb):
    (fact,) = [row for row in rows(kb, "relations") if row["object"] == "beach"]
    assert {fact["concept"], *fact["similar"]} == {"waves", "roar of the surf"}


def test_sounds_in_one_list_occur_together(kb):
    assert facts(kb, "co_occurs_with") == {("laughter", "music"), ("music", "laughter")}


def test_a_sound_has_its_maker(kb):
    assert ("honking", "car") in facts(kb, "produced_by")


def test_people_are_told_apart_by_what_they_do():
    names = ["men shouting", "women singing", "cries of the crowd", "song of birds", "birds twittering"]
    varied = vary([{"concept": name, "score": 1.0} for name in names], Gists(Lexicon(bundled("triggers"))), [])
    assert [fact["concept"] for fact in varied] == ["men shouting", "women singing", "song of birds"]


def test_listed_paths_can_be_labelled_and_trained_on(sample_kb, tmp_path, capsys):
    assert main(["paths", str(sample_kb), "--format", "csv", "--examples", "1"]) == 0
    listed = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    labels = [row | {"label": "yes" if row["first"] == "scene" else "no"} for row in listed]
    with (tmp_path / "labels.csv").open("w") as file:
        writer = csv.DictWriter(file, list(labels[0]))
        writer.writeheader()
        writer.writerows(labels)
    assert main(["train", "relations", str(tmp_path / "labels.csv"), "--only-mine", "-o", str(tmp_path / "own")]) == 0
    scores = load_lstm(tmp_path / "own", "context").score([row["context"] for row in labels])
    assert sum(
        (score >= 0.5) == (row["label"] == "yes") for score, row in zip(scores, labels, strict=True)
    ) > 0.8 * len(labels)


def test_a_score_does_not_depend_on_its_batch(kb):
    contexts = [row["context"] for row in rows(kb, "paths") if row["context"]]
    lstm = load_lstm(SHIPPED, "context")
    assert lstm.score(contexts) == [lstm.score([context])[0] for context in contexts]


def test_the_default_beats_the_papers_recipe_on_held_out_labels(sample_kb, capsys):
    assert main(["evaluate", "relations", str(sample_kb), "--format", "json"]) == 0
    scores, table_7 = json.loads(capsys.readouterr().out).values()
    for held_out in ("path", "scene"):
        f1 = {row["recipe"]: row["f1"] for row in scores if row["held out by"] == held_out}
        assert f1["default"] > f1["paper's LSTM"] > f1["Table 3's paths"]
    assert "forest" in {row["scene"] for row in table_7}
