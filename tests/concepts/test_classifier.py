import json

import pytest
from built import rows

from soundkb_spark.cli.main import main
from soundkb_spark.concepts.classifier import PhraseEncoder
from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.concepts.training.labels import TEST, TRAIN, read_labels

SOUNDS = ["helicopter", "running water", "Notification ping", "a door being slammed"]
OTHERS = ["door being", "happy hunters", "name", "the 80s", "summer"]


def classify(capsys, tmp_path, phrases, *options):
    (tmp_path / "phrases.txt").write_text("\r\n\r\n".join(phrases), "utf-16")
    assert main(["classify", str(tmp_path / "phrases.txt"), *map(str, options)]) == 0
    return {
        phrase: float(score) for phrase, score in (line.split("\t") for line in capsys.readouterr().out.splitlines())
    }


def test_classify_tells_sounds_from_other_phrases(capsys, tmp_path):
    scores = classify(capsys, tmp_path, SOUNDS + OTHERS)
    assert [phrase for phrase, score in scores.items() if score >= 0.5] == SOUNDS


def test_a_score_does_not_depend_on_the_other_phrases():
    encoder = PhraseEncoder()
    phrases = [*SOUNDS, *OTHERS, "🔔", "hum " * 500]
    assert encoder.score(phrases) == [encoder.score([phrase])[0] for phrase in phrases]


def test_no_test_phrase_is_a_variant_of_a_training_phrase():
    train, test = ({concept_key(label.phrase) for label in read_labels(file)} for file in (TRAIN, TEST))
    assert train.isdisjoint(test)


def test_evaluate_prints_both_recipes_and_the_default_wins(sample_kb, capsys):
    assert main(["evaluate", "phrases", str(sample_kb), "--format", "json"]) == 0
    tables = {title.partition(":")[0]: table for title, table in json.loads(capsys.readouterr().out).items()}
    assert len(tables["Table 5"]) == 12 and len(tables["Table 6"]) == 4
    hard = tables["Accuracy on clear test phrases"][0]
    assert hard["default"] > max(hard["CWV"], hard["AWV"], hard["has -ing"]) + 5


def test_a_users_own_labels_and_vectors_reach_the_knowledge_base(spark, tmp_path, capsys):
    (tmp_path / "page.txt").write_text("We heard the sound of dogs barking and the sound of tax returns.\n\n" * 5)
    (tmp_path / "labels.csv").write_text("My labels\n\nPhrase;Label\ndogs barking;NO\ntax returns;Yes\n")
    (tmp_path / "own.toml").write_text('[concepts]\nextraction = "patterns"\nmodel = "model"')
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        assert main(["train", "vectors", "page.txt", "-o", "own.npz"]) == 0
        training = ["labels.csv", "--only-mine", "--vectors", "own.npz", "--epochs", "12", "-o", "model"]
        assert main(["train", "phrases", *training]) == 0
        assert main(["run", "page.txt", "-o", "kb", "--config", "own.toml"]) == 0
    found = {row["concept"]: row["is_sound"] for row in rows(tmp_path / "kb", "concepts")}
    assert found == {"dogs barking": False, "tax returns": True}
