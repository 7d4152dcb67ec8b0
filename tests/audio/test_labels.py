import math

import pytest

from soundkb_spark.audio.labels import read_segments
from soundkb_spark.errors import UsageError

RECORDINGS = ["/audio/dawn.wav", "/audio/a/take.wav", "/audio/b/take.wav"]


def read(tmp_path, text, name="dawn.txt"):
    (tmp_path / name).write_text(text)
    return [segment[:4] for segment in read_segments([tmp_path / name], RECORDINGS)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("filename,onset,offset,label\ndawn.wav,1.5,62,Bird\n", "labels.csv"),
        ("Survey 3\n\nStart;End;Class;File\n1,5;1:02;bird;C:\\sounds\\DAWN.WAV\n", "labels.csv"),
        ("audio/dawn.wav\tpark\t1.5\t62\tbird\n", "dcase.txt"),
        ("1.5\t62\tbird\n\\\t100\t4000\n", "dawn.txt"),
        (
            "View\tBegin Time (s)\tEnd Time (s)\tSpecies\nWave\t1.5\t62\tbird\nSpec\t1.5\t62\tbird",
            "dawn.Table.1.selections.txt",
        ),
    ],
)
def test_each_format_gives_the_same_segment(tmp_path, text, name):
    assert read(tmp_path, text, name) == [("/audio/dawn.wav", 1.5, 62, "bird")]


def test_a_clip_may_have_several_labels_and_no_times(tmp_path):
    found = read(tmp_path, "filename\tevent_labels\nb/take.wav\tCat,Dog")
    assert found == [("/audio/b/take.wav", 0, math.inf, label) for label in ("cat", "dog")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,label\ntake.wav,cat", "could be"),
        ("file,label,onset,offset\ndawn.wav,cat,3,1", "before the onset"),
        ("file,label,onset\ndawn.wav,cat,soon", "'soon' is not a time"),
        ("file,colour\ndawn.wav,red", "--label-column"),
    ],
)
def test_wrong_labels_name_the_cause(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, text)


def test_files_that_real_tools_wrote(data):
    for file in (data / "audio/label-formats").iterdir():
        assert "Empty" in file.name or len(read_segments([file], [])) > 5
    recordings = sorted(map(str, (data / "audio/timed").rglob("*.wav")))
    assert {segment.file for segment in read_segments([data / "audio/timed"], recordings)} == set(recordings)
