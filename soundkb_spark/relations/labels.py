"""Paths, and sentences on them, labelled by whether they say that a sound is heard in a scene."""

import csv
import gzip
from pathlib import Path
from typing import NamedTuple

from soundkb_spark.errors import UsageError
from soundkb_spark.relations.lstm import bare_context
from soundkb_spark.settings import RESOURCES
from soundkb_spark.sheets import read_sheet

FOLDER = RESOURCES / "labels"
TRAIN, TEST = (FOLDER / f"sentences_{split}.tsv.gz" for split in ("train", "test"))


class Example(NamedTuple):
    path: str
    first: str  # the end that the path starts at: "scene", "sound", or "" for either
    label: bool
    context: str = ""  # empty for a label of the path as such
    held_out: str = ""  # why a test example is one: "path" or "scene"

    def bare_contexts(self) -> list[str]:
        return [bare_context(self.path, end == "scene") for end in ("scene", "sound") if self.first in ("", end)]


def read_examples(file: Path) -> list[Example]:
    """A user's labels, as `soundkb paths` lists them. Rows that are unlabelled or unclear are left out."""
    examples = []
    for row in read_sheet(
        file, {"path": ("path",), "label": ("label",)}, {"first": ("first",), "context": ("context",)}
    ):
        path, first = " ".join(row.cells["path"].lower().split()), row.cells["first"].lower()
        if row.cells["label"] and (label := row.label()) is not None:
            if not path.endswith("()") or first not in ("", "scene", "sound"):
                raise UsageError(f"{row.place}: expected a path such as `prep_in()`, and `first` as scene or sound")
            examples.append(Example(path, first, label, row.cells["context"]))
    if not examples:
        raise UsageError(f"{file} holds no labelled path")
    return examples


def bundled_paths() -> list[Example]:
    """The paper's Tables 3 and 4, after our own labels, so that they win."""
    return read_examples(FOLDER / "paths.tsv") + read_examples(FOLDER / "paper_paths.tsv")


def bundled_sentences(file: Path) -> list[Example]:
    with gzip.open(file, "rt", encoding="utf-8", newline="") as stream:
        rows = csv.DictReader(stream, delimiter="\t")
        return [Example(r["path"], r["first"], r["label"] == "yes", r["context"], r["held_out"]) for r in rows]
