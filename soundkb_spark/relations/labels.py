"""Labels of whether a sound is heard in a scene: on a path as such, on a sentence, or on a passage."""

import re
from pathlib import Path
from typing import NamedTuple

from soundkb_spark.corpus.sentences import CharSpan, sentence_id
from soundkb_spark.errors import UsageError
from soundkb_spark.relations.lstm import bare_context
from soundkb_spark.settings import RESOURCES
from soundkb_spark.sheets import SheetRow, read_sheet

FOLDER = RESOURCES / "labels"
TRAIN, TEST = (FOLDER / f"relations_{split}.tsv" for split in ("train", "test"))
_COLUMNS = {
    name: (name.replace("_", ""),)
    for name in (
        "path",
        "first",
        "context",
        "text",
        "sentence_id",
        "neighbour_id",
        "sound_chars",
        "scene_chars",
        "kind",
    )
}


class Example(NamedTuple):
    """A label as the models see it."""

    path: str  # empty for a passage
    first: str  # the end that the path starts at: "scene", "sound", or "" for either
    label: bool
    context: str = ""  # empty for a label of the path as such
    kind: str = ""  # of text

    def bare_contexts(self) -> list[str]:
        ends = ("scene", "sound") if self.path else ()
        return [bare_context(self.path, end == "scene") for end in ends if self.first in ("", end)]


class SpanLabel(NamedTuple):
    """A label on the text itself, which outlives any change to the features, the tagger or the parser."""

    label: bool
    sentence_id: int  # of the sound's sentence
    text: str  # or empty, if the corpus has it
    sound: CharSpan | None  # a passage's label holds for every sound of its sentence
    neighbour_id: int | None  # the sentence that names the scene, if it is another
    scene: CharSpan
    kind: str
    place: str  # for messages


def read_labels(file: Path) -> list[Example | SpanLabel]:
    """Rows that are unlabelled or unclear are left out."""
    rows = (row for row in read_sheet(file, {"label": ("label",)}, _COLUMNS) if row.cells["label"])
    labels = [_read_row(row, label) for row in rows if (label := row.label()) is not None]
    if not labels:
        raise UsageError(f"{file} holds no label")
    return labels


def read_paths(file: Path) -> list[Example]:
    return [label for label in read_labels(file) if isinstance(label, Example)]


def read_sheet_paths(file: Path) -> set[str]:
    """The paths that a user's file has a label on, of any kind."""
    rows = read_sheet(file, {"path": ("path",), "label": ("label",)})
    return {" ".join(row.cells["path"].lower().split()) for row in rows if row.cells["label"]}


def bundled_paths() -> list[Example]:
    """The paper's Tables 3 and 4, after our own labels, so that they win."""
    return read_paths(FOLDER / "paths.tsv") + read_paths(FOLDER / "paper_paths.tsv")


def _read_row(row: SheetRow, label: bool) -> Example | SpanLabel:
    cells = row.cells
    path, first = " ".join(cells["path"].lower().split()), cells["first"].lower()
    if cells["scene_chars"] and (cells["context"] or not path):
        number = row.number("sentence_id") if cells["sentence_id"] or not cells["text"] else sentence_id(cells["text"])
        neighbour = row.number("neighbour_id") if cells["neighbour_id"] else None
        sound = _span(row, "sound_chars") if neighbour is None else None
        return SpanLabel(
            label, number, cells["text"], sound, neighbour, _span(row, "scene_chars"), cells["kind"], row.place
        )
    if not path.endswith("()") or first not in ("", "scene", "sound"):
        raise UsageError(f"{row.place}: expected a path such as `prep_in()`, and `first` as scene or sound")
    return Example(path, first, label, cells["context"])


def _span(row: SheetRow, column: str) -> CharSpan:
    """Any mark may part the two numbers. `soundkb paths` writes "4 to 9", which no spreadsheet takes for a date."""
    numbers = list(map(int, re.findall(r"\d{1,9}", row.cells[column])))
    if len(numbers) != 2 or numbers[0] >= numbers[1]:
        raise UsageError(f"{row.place}: `{column}` must be a span such as 4 to 9, not {row.cells[column]!r}")
    return CharSpan(*numbers)
