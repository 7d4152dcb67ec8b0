"""Made-up sentences and passages, through the whole job."""

import csv
import io
import json

import pytest
from built import rows

from soundkb_spark.cli.main import main
from soundkb_spark.explore import KnowledgeBase
from soundkb_spark.relations.lstm import SHIPPED, load_lstm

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
    "He had left the office years before he heard the sound of gunfire.",
]
PASSAGES = [
    "She walked into the ward. A monitor beeped.",
    "INT. AIRPORT - DAY\n\nMARA drags her bag along. She stops. A baby screams.",
    "He left the library and drove for an hour. An owl hooted.",
    "The hall was as quiet as a church. A clock ticked.",
    "They were in the motel, having sex. The bed creaked.",
    "In the motel the whore laughed and a lamp buzzed.",
]
PARROTS = [f"{many} parrots squawked in the reading room." for many in ("The", "Two", "Six", "Ten", "Green", "Old")]
READING = ["Pages rustled in the reading room.", "A chair creaked in the reading room."]
SCENES = """Skate Park\nlaundromats\nbeach: shore\nstreet\nbar: tavern\ngarden\ntrain\nparty\noffice\nharbour\nworkshop
hospital: ward\nairport\nlibrary\nchurch\nmotel\nreading room"""


@pytest.fixture(scope="module")
def kb(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    pages = [*HEARD, *UNHEARD, *PASSAGES, " ".join(PARROTS + READING)]
    (folder / "pages.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in pages))
    (folder / "scenes.txt").write_text(SCENES)
    command = ["run", folder / "pages.jsonl", "-o", folder / "kb", "--scenes", folder / "scenes.txt"]
    assert main(list(map(str, command))) == 0
    return folder / "kb"


def facts(kb, relation):
    return {(row["concept"], row["object"]) for row in rows(kb, "relations") if row["relation"] == relation}


def test_a_sound_counts_only_where_it_is_heard(kb):
    heard_in = {"skate park", "laundromats", "beach", "street", "bar", "harbour", "workshop"}
    heard_in |= {"hospital", "airport", "reading room"}
    assert {scene for _, scene in facts(kb, "found_in")} == heard_in


def test_a_context_fact_shows_its_passage(kb):
    (row,) = KnowledgeBase(kb).scene("hospital").to_pylist()
    assert (row["sound"], row["basis"], row["evidence"]) == ("monitor beeping", "context", PASSAGES[0])
    cited = {row["object"]: row for row in rows(kb, "evidence") if row["basis"] == "context"}["airport"]
    assert cited["passage"] == "INT. AIRPORT - DAY … A baby screams."
    assert cited["passage"][slice(*cited["object_chars"])] == "AIRPORT"
    assert cited["text"][slice(*cited["concept_chars"])] == "baby screams"


def test_blocked_words_reach_neither_names_nor_evidence(kb):
    assert "lamp buzzing" not in {row["concept"] for row in rows(kb, "concepts")}
    assert not any("sex" in (row["passage"] or row["text"]) for row in rows(kb, "evidence"))


def test_enough_evidence_outweighs_what_is_typical_and_nothing_is_added(kb):
    sounds = KnowledgeBase(kb).scene("reading room")["sound"].to_pylist()
    assert sounds[0] == "parrots squawking" and set(sounds[1:]) == {"pages rustling", "chair creaking"}


def test_wordings_of_one_sound_take_one_place_under_its_name(kb):
    (fact,) = [row for row in rows(kb, "relations") if row["object"] == "beach"]
    (sound,) = [row for row in rows(kb, "sounds") if row["sound"] == fact["concept"]]
    assert {fact["concept"], *fact["similar"]} == set(sound["concepts"]) == {"waves", "roar of surf"}
    assert (sound["category"], sound["kind"], sound["support"]) == (["nature", "water"], "bed", 2)
    for wording in sound["concepts"]:
        scene = KnowledgeBase(kb).sound(wording).to_pylist()[0]
        assert (scene["name"], scene["sound"]) == ("beach", sound["sound"])


def test_sounds_in_one_list_occur_together(kb):
    assert facts(kb, "co_occurs_with") >= {("laughter", "music"), ("music", "laughter")}
    assert not any("monitor beeping" in pair for pair in facts(kb, "co_occurs_with"))


def test_a_sound_has_its_maker(kb):
    assert ("honking", "car") in facts(kb, "produced_by")


@pytest.mark.parametrize("options", [["--only-mine"], []], ids=["from nothing", "fine-tuned"])
def test_listed_paths_can_be_labelled_and_trained_on(sample_kb, tmp_path, capsys, options):
    assert main(["paths", str(sample_kb), "--format", "csv", "--examples", "1"]) == 0
    listed = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    labels = [row | {"label": "yes" if row["first"] == "scene" else "no"} for row in listed]
    with (tmp_path / "labels.csv").open("w") as file:
        writer = csv.DictWriter(file, list(labels[0]))
        writer.writeheader()
        writer.writerows(labels)
    assert main(["train", "relations", str(tmp_path / "labels.csv"), *options, "-o", str(tmp_path / "own")]) == 0
    scores = load_lstm(tmp_path / "own", "context").score([row["context"] for row in labels])
    assert sum(
        (score >= 0.5) == (row["label"] == "yes") for score, row in zip(scores, labels, strict=True)
    ) > 0.8 * len(labels)


def test_a_score_does_not_depend_on_its_batch(kb):
    contexts = [row["context"] for row in rows(kb, "paths") if row["context"]]
    lstm = load_lstm(SHIPPED, "context")
    assert lstm.score(contexts) == [lstm.score([context])[0] for context in contexts]


def test_the_default_beats_the_simpler_judges_on_unseen_scenes(data, sample_kb, capsys):
    corpus = [str(data / "modern/excerpts" / name) for name in ("blogs.jsonl.zst", "screenplays-1.jsonl.zst")]
    assert main(["evaluate", "relations", str(sample_kb), "--corpus", *corpus, "--format", "json"]) == 0
    scores, table_7 = json.loads(capsys.readouterr().out).values()
    accuracy = {(row["basis"], row["text"], row["recipe"]): row["accuracy"] for row in scores if row["pairs"] > 100}
    assert len(accuracy) >= 12
    assert all(score <= accuracy[basis, text, "default"] for (basis, text, _), score in accuracy.items())
    assert "forest" in {row["scene"] for row in table_7}
