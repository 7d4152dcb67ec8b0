import json

import pytest
from built import rows
from hypothesis import given
from hypothesis import strategies as st

from soundkb_spark.cli.main import main
from soundkb_spark.concepts.phrases import marked_phrases
from soundkb_spark.concepts.thesaurus import load_thesaurus
from soundkb_spark.errors import UsageError
from soundkb_spark.sheets import read_sheet
from soundkb_spark.syntax.tokens import tokenise
from soundkb_spark.tagger.labels import DEV, TEST, TRAIN, read_labels
from soundkb_spark.tagger.marks import Marked
from soundkb_spark.tagger.model import load_tagger

WORDS = "the dog barked of rain hum - and in ward INT. 🔔 's slammed , bells was being".split()  # noqa: SIM905


def marked(text):
    tokens, offsets = tokenise(text)
    return Marked(tokens, offsets, *load_tagger().mark([tokens])[0])


def phrases(text):
    return [phrase.name for phrase in marked_phrases(marked(text))]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("A dog barked in the yard while rain hammered on the tin roof.", ["dog barking", "rain hammering"]),
        ("Monitors were beeping all night on the hospital ward.", ["monitors beeping"]),
        ("We could hear the hum of electricity.", ["hum of electricity"]),
        ("The church bells RING.", ["church bells ringing"]),
        ("Van pulls away, reversing alarm.", ["van pulling away", "reversing alarm"]),
    ],
)
def test_a_sound_comes_with_its_source_and_action(text, names):
    assert phrases(text) == names


@pytest.mark.parametrize(
    "text",
    [
        "My laptop keeps crashing.",
        "A drone strike killed the general.",
        "Add a splash of milk.",
        "I lost my train of thought.",
        "The voices in my head told me to stop.",
    ],
)
def test_another_sense_is_no_sound(text):
    found = marked_phrases(marked(text))
    assert not any(load_thesaurus().sense(phrase.source, phrase.named, phrase.is_verb) for phrase in found)


def test_a_place_that_is_entered_is_a_setting_and_one_that_is_left_is_not():
    entered, left = (marked(f"She {verb} the kitchen.").places[-1] for verb in ("walked into", "left"))
    assert min(entered.place, left.place, entered.setting) > 0.5 > left.setting


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=3, max_size=5), min_size=1, max_size=12))
def test_marks_do_not_depend_on_the_other_sentences_and_always_make_phrases(sentences):
    together = load_tagger().mark(sentences)
    assert together == [load_tagger().mark([tokens])[0] for tokens in sentences]
    for tokens, marks in zip(sentences, together, strict=True):
        for phrase in marked_phrases(Marked(tokens, list(range(len(tokens))), *marks)):
            assert phrase.name and 0 <= phrase.span.start < phrase.span.end <= len(tokens)


def test_words_and_spans_are_one_notation(tmp_path):
    text = "Bang! A car door slammed in the yard. Bang!"
    by_words, by_spans = "bang; BANG; ~car door>slammed; @yard", "0-4; 38-42; ~8-16>17-24; @32-36"
    for name, marks in (("words", by_words), ("spans", by_spans)):
        (tmp_path / name).write_text(f"Text,Marks\n{text},{marks}\n")
    (words,), (spans,) = (read_labels([tmp_path / name], [], []) for name in ("words", "spans"))
    assert words == spans and len(words.sounds) == 3


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("text,marks\nA dog barked.,cat>barked", "line 2: 'cat' is not in the sentence"),
        ("sentence_id,marks\n12345,0-3", "not in the corpus"),
        ("sentence_id,marks\n-9.22E+18,0-3", "is no id"),
    ],
)
def test_a_wrong_label_is_named(tmp_path, sheet, cause):
    (tmp_path / "labels.csv").write_text(sheet)
    with pytest.raises(UsageError, match=cause):
        read_labels([tmp_path / "labels.csv"], [], [])


def test_the_splits_share_no_sentence():
    train, dev, test = (
        {row.cells["id"] for row in read_sheet(file, {"id": ("sentenceid",)})} for file in (TRAIN, DEV, TEST)
    )
    assert len(train) >= 10_000 and train.isdisjoint(dev | test) and dev.isdisjoint(test)


def test_the_shipped_tagger_meets_its_figures(data, capsys):
    corpus = [data / "modern", data / "passages", *data.glob("captions/*.csv")]
    assert main(["evaluate", "tagger", "--corpus", *map(str, corpus), "--format", "json"]) == 0
    scores = {row["text"]: row for row in json.loads(capsys.readouterr().out)}
    assert sum(row["sentences"] for row in scores.values()) == len(TEST.read_text().splitlines()) - 1
    assert scores["prose"]["f1"] >= 78 and scores["screenplay"]["f1"] >= 84 and scores["catalogue"]["f1"] >= 85


def test_scan_keeps_95_percent_of_the_mentions_in_all_sentences(data, capsys):
    assert main(["evaluate", "sieve", str(data / "modern/whole"), "--one-in", "3", "--format", "json"]) == 0
    everything, _, kept = json.loads(capsys.readouterr().out)
    assert kept["% of mentions"] >= 95 and kept["sentences"] < everything["sentences"] / 5


def test_a_users_labels_fine_tune_the_tagger_and_reach_the_knowledge_base(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    things = ["ledger", "invoice", "budget", "spreadsheet", "forecast", "audit"]
    labels = [f"The {thing} balanced.,{thing}>balanced" for thing in things]
    (tmp_path / "labels.csv").write_text("\n".join(["text,marks", *labels]))
    (tmp_path / "page.txt").write_text("The ledger balanced.\n\nA dog barked.")
    (tmp_path / "own.toml").write_text('[scan]\ncues = ["balance", "bark"]\n[annotate]\ntagger = "own"')
    assert phrases("The ledger balanced.") == []
    assert main(["train", "tagger", "labels.csv", "-o", "own"]) == 0
    assert main(["run", "page.txt", "-o", "kb", "--config", "own.toml"]) == 0
    assert {row["concept"] for row in rows("kb", "mentions")} == {"ledger balancing", "dog barking"}


def test_a_tagger_and_a_sieve_can_be_trained_from_nothing(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    stories = str(data / "modern/whole/stories.jsonl.zst")
    (tmp_path / "page.txt").write_text("A dog barked in the yard.\n" * 5)
    (tmp_path / "labels.csv").write_text("text,marks\nA dog barked in the yard.,dog>barked; @yard")
    (tmp_path / "own.toml").write_text('[scan]\ncues = "sieve/cues.txt"\nsieve = "sieve"')
    assert main(["train", "vectors", "page.txt", "-o", "own.npz"]) == 0
    assert main(["train", "tagger", "labels.csv", "--from-scratch", "--vectors", "own.npz", "-o", "new"]) == 0
    assert main(["evaluate", "tagger", "labels.csv", "--model", "new", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["exact f1"] == 100
    assert main(["train", "sieve", stories, "--one-in", "3", "-o", "sieve"]) == 0
    assert main(["evaluate", "sieve", stories, "--config", "own.toml", "--format", "json"]) == 0
    _, by_cues, by_both = json.loads(capsys.readouterr().out)
    assert by_both["% of mentions"] > 90 and by_both["sentences"] < by_cues["sentences"]
