import json

import pytest
from built import soundkb_process
from hypothesis import given
from hypothesis import strategies as st

from soundkb_spark.cli.main import main
from soundkb_spark.syntax.stage import annotate
from soundkb_spark.syntax.treebank import read_treebank, write_treebank
from soundkb_spark.syntax.trees import make_tree

ODD = ["🔔 The sound of 🐦 birds 𝄞 rose.", "1234 !!! ---", "hum " * 900 + ".", "x" * 5000, "Hush", "声音 \u200b ︎"]


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word - 1] if word else 0
        return word == 0

    return heads.count(0) == 1 and all(map(reaches_root, range(1, len(heads) + 1)))


@given(st.lists(st.lists(st.tuples(st.integers(0, 12), st.just("dep")), max_size=3), min_size=1, max_size=10))
def test_any_guesses_make_one_tree(choices):
    assert is_tree(make_tree(choices, range(len(choices)))[0])


def test_odd_sentences_get_whole_trees(spark):
    sentences = spark.createDataFrame(list(enumerate(ODD)), "sentence_id long, text string")
    parses = annotate(sentences).collect()
    assert len(parses) == len(ODD)
    for parse in parses:
        assert is_tree(parse.heads)
        assert len(parse.tokens) == len(parse.tags) == len(parse.labels) == len(parse.heads)
        assert ODD[parse.sentence_id][parse.offsets[-1] :] == parse.tokens[-1]


def scores(capsys, *args):
    assert main(["evaluate", "parser", *map(str, args), "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_shipped_parser_meets_its_figures(spark, data, capsys):
    found = scores(capsys, data / "treebank/en_ewt-ud-test.conllu.gz")
    assert found["tags"] >= 95.8 and found["uas"] >= 91 and found["las"] >= 88.5


@pytest.mark.parametrize("options", [["--epochs", "30"], ["--stock"]], ids=["ours", "stock"])
def test_a_trained_parser_runs_as_a_pipeline(data, tmp_path, options):
    short = [parse for parse in read_treebank(data / "treebank/en_ewt-ud-dev.conllu.gz") if 4 < len(parse.tags) < 9]
    write_treebank(short[:20], tmp_path / "few.conllu")
    # Spark NLP sends every model as model.onnx, so a second parser needs a session of its own.
    soundkb_process("train", "parser", tmp_path / "few.conllu", "-o", tmp_path / "parser", *options)
    scoring = ("evaluate", "parser", tmp_path / "few.conllu", "--pipeline", tmp_path / "parser", "--format", "json")
    found = json.loads(soundkb_process(*scoring))
    assert found["tags"] > 70 and found["uas"] > 50
