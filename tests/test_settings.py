import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from soundkb_spark import settings
from soundkb_spark.errors import UsageError

CONF = Path(__file__).parents[1] / "conf"


def read(folder, text):
    (folder / "settings.toml").write_text(text)
    return settings.read_config(folder / "settings.toml")


def test_the_documented_defaults_are_the_defaults_and_all_of_them():
    assert settings.build(settings.read_config(CONF / "default.toml")[0]) == settings.Settings()
    documented = tomllib.loads((CONF / "default.toml").read_text())
    assert {name: set(table) for name, table in documented.items()} == {
        section.name: {item.name for item in fields(section.type)} for section in fields(settings.Settings)
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[concepts]\nmin_mention = 2", "unknown setting `concepts.min_mention`. Did you mean `concepts.min_mentions`"),
        ("min_mentions = 2", "Did you mean `concepts.min_mentions`"),
        ("[concepts]\nmin_mentions = true", "must be a whole number above 0, not True"),
        ("[scan]\ncues = 'gone.txt'", "Cannot read .*gone.txt"),
        ("scan = 1", "must be a table"),
        ("[scan", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, text)


def test_spark_settings_are_flattened(tmp_path):
    _, conf = read(tmp_path, '[spark]\nexecutor.memory = "4g"\n"spark.speculation" = true')
    assert conf == {"spark.executor.memory": "4g", "spark.speculation": "true"}


def test_a_list_file_is_read_again_while_it_exists_and_remembered_after(tmp_path):
    (tmp_path / "scenes.txt").write_text("Farm\n")
    given, _ = read(tmp_path, "[relations]\nscenes = 'scenes.txt'")
    (tmp_path / "scenes.txt").write_text("farm\nharbour\n")
    given = settings.merge(given, {"relations": {"evidence": 2}})
    (tmp_path / "scenes.txt").unlink()
    relations = settings.build(settings.merge(given, {})).relations
    assert (relations.scenes, relations.evidence) == (("farm", "harbour"), 2)
