import csv
import io
import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from built import ROOT, rows

from soundkb_spark.cells import write_csv
from soundkb_spark.cli.main import main, make_parser
from soundkb_spark.explore import KnowledgeBase, NotFound


def output(capsys, *args):
    assert main(list(map(str, args))) == 0
    return capsys.readouterr().out


def test_the_command_and_the_api_agree_whatever_the_spelling(sample_kb, capsys):
    printed = json.loads(output(capsys, "query", sample_kb, "scene", "Forests", "--format", "json"))
    assert printed == KnowledgeBase(sample_kb).scene("the woods").to_pylist() != []
    assert all(row["evidence"] and row["source"] for row in printed)


def test_a_sound_is_found_by_any_variant(sample_kb):
    found = KnowledgeBase(sample_kb).sound("A Drumming Woodpecker").to_pylist()
    assert {("scene", "forest"), ("source", "woodpecker")} <= {(row["relation"], row["name"]) for row in found}


@pytest.mark.parametrize("text", ["'; DROP TABLE concepts; --", "", "%", "\0", "\ud800"])
def test_odd_text_is_only_a_miss(sample_kb, text):
    for ask in (KnowledgeBase.scene, KnowledgeBase.sound):
        with pytest.raises(NotFound):
            ask(KnowledgeBase(sample_kb), text)


def test_a_miss_suggests_a_name_and_a_command_that_works(sample_kb, tmp_path):
    kb = shutil.copytree(sample_kb, tmp_path / "my kb")
    with pytest.raises(NotFound, match="Did you mean 'forest'"):
        KnowledgeBase(kb).scene("forrest")
    with pytest.raises(NotFound) as miss:
        KnowledgeBase(kb).scene("moon base")
    assert main(shlex.split(str(miss.value).partition("To add it: soundkb ")[2])) == 0
    assert {"moon base", "forest"} <= KnowledgeBase(kb).scenes.keys()


def test_a_query_loads_neither_spark_nor_arrow(sample_kb):
    check = "import sys; from soundkb_spark.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check, "query", sample_kb, "sound", "rain"], text=True)
    assert {"pyspark", "pyarrow", "pandas", "numpy"}.isdisjoint(loaded.split())


def test_wrong_sql_is_a_usage_error(sample_kb, capsys):
    assert main(["sql", str(sample_kb), "FROM relatoins"]) == 2
    assert "relations" in capsys.readouterr().err


def test_the_manuals_examples_give_one_answer(spark, sample_kb, monkeypatch):
    monkeypatch.chdir(sample_kb.parent)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/querying.md").read_text(), re.DOTALL)
    answers = []
    for example in examples:
        exec(example.replace("`kb/", f"`{sample_kb}/"), names := {"spark": spark})
        answers.append(names["sounds"])
    assert len(answers) == 4 and answers[0] and all(answer == answers[0] for answer in answers)


def test_every_command_has_an_example():
    def parsers(parser):
        yield parser
        for action in parser._subparsers._group_actions if parser._subparsers else ():
            for child in action.choices.values():
                yield from parsers(child)

    assert all("example:\n  " in parser.format_help() for parser in parsers(make_parser()))


def test_exports(sample_kb, capsys, tmp_path):
    kind, labels, weights = json.loads(output(capsys, "export", sample_kb, "--to", "scaper"))["forest"]
    assert kind == "choose_weighted" and len(labels) == len(weights) and sum(weights) == pytest.approx(1)
    assert "\nbeach, shore, seashore, seaside" in output(capsys, "export", sample_kb, "--to", "synonyms")
    assert "rain,This is the sound of rain." in output(capsys, "export", sample_kb, "--to", "prompts")
    output(capsys, "export", sample_kb, "--to", "triples", "-o", tmp_path / "facts.csv")
    assert len(list(csv.DictReader((tmp_path / "facts.csv").open(encoding="utf-8-sig")))) == len(
        rows(sample_kb, "relations")
    )


def test_a_formula_in_the_corpus_stays_text():
    write_csv(text := io.StringIO(), ["a", "b"], [{"a": "\t=cmd()", "b": -1}])
    assert text.getvalue() == "a,b\n' =cmd(),-1\n"


def test_align_maps_sounds_and_lists_what_is_lacking(sample_kb, tmp_path, capsys):
    (tmp_path / "ontology.json").write_text(json.dumps([{"id": "/1", "name": "Rain"}, {"id": "/2", "name": "Siren"}]))
    command = ("align", sample_kb, tmp_path / "ontology.json", "--format", "json", "--min-support", 1)
    confident = {row["concept"]: row["id"] for row in json.loads(output(capsys, *command)) if row["confident"]}
    lacking = {row["concept"] for row in json.loads(output(capsys, *command, "--missing"))}
    assert confident["rain"] == "/1" and "laughter" in lacking and lacking.isdisjoint(confident)


def test_the_listener_score_pairs_each_answer_with_one_listed_sound(sample_kb, tmp_path, capsys):
    lists = "Scene;Sound;Match\nforest;woodpecker;\nforest;drumming bird;woodpecker\nforest;wind;^wind\nmars;rover;\n"
    (tmp_path / "lists.csv").write_text(lists)
    forest, mars, total = json.loads(
        output(capsys, "evaluate", "listener", sample_kb, tmp_path / "lists.csv", "--format", "json")
    )
    assert (forest["own found"], forest["own"], forest["all"], mars["all found"]) == (1, 2, 3, 0)
    assert total["% own"] == 33.3
