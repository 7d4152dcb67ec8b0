import json

import pytest

from soundkb_spark.errors import SoundKBError, UsageError
from soundkb_spark.store.writer import open_for_writing


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "_work/notes.txt", "concepts/part-0.parquet"])
def test_a_folder_with_other_files_is_refused_and_untouched(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    with pytest.raises(UsageError, match="not a knowledge base"), open_for_writing(str(tmp_path), create=True):
        pass
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [tmp_path / name]


def test_a_second_writer_is_turned_away(tmp_path):
    with (
        open_for_writing(str(tmp_path), create=True),
        pytest.raises(SoundKBError, match="Another run"),
        open_for_writing(str(tmp_path), create=True),
    ):
        pass


def test_after_publishing_a_folder_holds_exactly_the_manifests_files(tmp_path):
    with open_for_writing(str(tmp_path), create=True) as kb:
        for _ in range(2):
            kb.publish("scan", {}, {"shards": kb.save_rows([], "shards")})
    table = json.loads((tmp_path / "manifest.json").read_text())["tables"]["shards"]
    assert [file.name for file in (tmp_path / "shards").iterdir()] == table["files"]
    assert (len(table["files"]), table["rows"]) == (1, 0)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": "soundkb", "format_version": 99}')
    with pytest.raises(SoundKBError, match="Upgrade"), open_for_writing(str(tmp_path), create=False):
        pass
