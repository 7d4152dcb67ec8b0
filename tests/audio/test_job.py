"""The audio job on synthesised sounds, with real Spark."""

import json
import shutil

import numpy as np
import pytest
import soundfile
from built import PAPER, rows

from soundkb_spark.audio.synthesis import write_demo
from soundkb_spark.cli.main import main


def audio(*args):
    return main(["audio", *map(str, args)])


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    write_demo(folder := tmp_path_factory.mktemp("audio") / "demo")
    return folder


@pytest.fixture(scope="module")
def discovered(spark, demo, sample_kb):
    assert (
        audio("discover", demo / "labels.csv", "--audio", demo / "clips", "-o", demo / "kb", "--text-kb", sample_kb)
        == 0
    )
    return demo / "kb"


@pytest.fixture
def kb(discovered, tmp_path):
    return shutil.copytree(discovered, tmp_path / "kb")


def kind(file):
    return file.rpartition("/")[2].partition("-")[0]


def test_no_subconcept_mixes_two_kinds_of_sound_and_titles_suggest_names(kb):
    kinds = {(row["subconcept"], kind(row["file"])) for row in rows(kb, "segments")}
    assert len(kinds) == len(rows(kb, "subconcepts")) >= 6
    assert {"rain", "wind"} <= {row["suggestion"] for row in rows(kb, "subconcepts")}


def test_detect_finds_each_sound_at_its_time(kb, demo, capsys):
    assert audio("detect", kb, demo / "street.wav", "--format", "json") == 0
    found = [(row["concept"], round(row["onset"]), round(row["offset"])) for row in json.loads(capsys.readouterr().out)]
    assert found == [("machine", 0, 3), ("alarm", 5, 8), ("weather", 10, 13)]
    assert sum(row["weight"] for row in rows(kb, "occurrences") if "street" in row["file"]) == pytest.approx(1)


def test_a_name_survives_cuts_and_can_be_searched(kb, capsys):
    (subconcept,) = {row["subconcept"] for row in rows(kb, "segments") if kind(row["file"]) == "hammering"}
    assert audio("rename", kb, subconcept, "<b>woodpecker") == 0
    assert audio("cut", kb, "--share", 1) == 0
    assert {row["subconcept"] for row in rows(kb, "segments")} == {"alarm", "machine", "weather"}
    assert audio("cut", kb, "machine", "--clusters", 2) == 0
    assert "&lt;b&gt;woodpecker" in (kb / "audio.html").read_text()
    capsys.readouterr()
    assert audio("search", kb, "woodpeckers", "--format", "json") == 0
    assert {kind(row["file"]) for row in json.loads(capsys.readouterr().out)} == {"hammering"}
    assert audio("search", kb, "tax return") == 1
    assert "No concept is close" in capsys.readouterr().err


def test_the_papers_recipe_chooses_a_finer_vocabulary_for_finer_events(spark, demo, tmp_path, capsys):
    small = tmp_path / "paper.toml"
    small.write_text(open(PAPER).read() + "codewords = 64\ntopics = 12\n")  # noqa: SIM115
    assert (
        audio("discover", demo / "labels.csv", "--audio", demo / "clips", "-o", tmp_path / "kb", "--config", small) == 0
    )
    capsys.readouterr()
    events = ("events", tmp_path / "kb", demo / "labels.csv", "--audio", demo / "clips", "--label-column", "title")
    assert audio(*events, "--format", "json") == 0
    broad, *finer = json.loads(capsys.readouterr().out)
    (chosen,) = [row for row in finer if row["chosen"]]
    assert chosen["MAP"] > broad["MAP"] and len(rows(tmp_path / "kb", "subconcepts")) == chosen["concepts"]


def test_a_bad_recording_costs_only_itself(spark, demo, tmp_path, capsys):
    shutil.copy(demo / "street.wav", tmp_path / "good.wav")
    (tmp_path / "corrupt.mp3").write_bytes(b"not audio" * 99)
    soundfile.write(tmp_path / "silent.wav", np.zeros(16000), 16000)
    soundfile.write(tmp_path / "too_short.wav", np.ones(100) / 2, 16000)
    names = ["good.wav", "corrupt.mp3", "silent.wav", "too_short.wav", "missing.wav"]
    (tmp_path / "labels.csv").write_text("file,label\n" + "".join(f"{name},noise\n" for name in names))
    assert audio("discover", tmp_path / "labels.csv", "--audio", tmp_path, "-o", tmp_path / "kb") == 3
    found = {row["file"].rpartition("/")[2]: row["status"] for row in rows(tmp_path / "kb", "recordings")}
    assert found == {name: name.partition(".")[0].replace("good", "ok") for name in names}
    assert [(row["subconcept"], row["size"]) for row in rows(tmp_path / "kb", "subconcepts")] == [("noise", 1)]
    assert "missing.wav" in capsys.readouterr().err


def test_another_hugging_face_model_can_be_the_encoder(spark, demo, tmp_path):
    from transformers import Wav2Vec2Config, Wav2Vec2FeatureExtractor, Wav2Vec2Model

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    for part in (Wav2Vec2Model(Wav2Vec2Config(conv_dim=[8] * 7, **sizes)), Wav2Vec2FeatureExtractor()):
        part.save_pretrained(tmp_path / "model")
    options = ("--audio", demo / "clips", "-o", tmp_path / "kb", "--encoder", tmp_path / "model")
    assert audio("discover", demo / "labels.csv", *options) == 0
    assert len(rows(tmp_path / "kb", "segments")) == 36
