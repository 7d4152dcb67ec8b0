"""Phrases labelled as a sound, not a sound, or unclear."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.errors import UsageError
from soundkb_spark.settings import RESOURCES
from soundkb_spark.sheets import read_sheet

TRAIN, TEST = (RESOURCES / "labels" / f"phrases_{split}.tsv" for split in ("train", "test"))


class Labelled(NamedTuple):
    phrase: str
    is_sound: bool | None  # None: unclear
    origin: str  # docs/concepts.md names ours
    confirmed: bool = False  # a second, blind pass gave the same label


def read_labels(file: Path) -> list[Labelled]:
    """Rows with no label yet are left out."""
    required = {"phrase": ("phrase", "concept", "text", "phrases"), "label": ("label", "issound", "class", "labels")}
    rows = [
        row for row in read_sheet(file, required, {"origin": ("origin",), "second": ("second",)}) if row.cells["label"]
    ]
    if empty := next((row for row in rows if not row.cells["phrase"]), None):
        raise UsageError(f"{empty.place} has a label but no phrase")
    if not rows:
        raise UsageError(f"{file} holds no labelled phrase")
    return [
        Labelled(
            " ".join(cells["phrase"].lower().split()), row.label(), cells["origin"], cells["second"] == cells["label"]
        )
        for row in rows
        if (cells := row.cells)
    ]


def training_labels(files: Sequence[Path], with_bundled: bool = True) -> list[Labelled]:
    """A user's label replaces ours for the phrase and its variants."""
    own = [label for file in files for label in read_labels(file)]
    keys = {concept_key(label.phrase) for label in own}
    labels = own + [label for label in read_labels(TRAIN) if with_bundled and concept_key(label.phrase) not in keys]
    if not {True, False} <= {label.is_sound for label in labels}:
        raise UsageError("Training needs both sounds and phrases that are not sounds")
    return labels
