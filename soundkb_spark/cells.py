"""Corpus text on its way into a spreadsheet or a terminal stays text."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write_csv(file: IO[str], columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        writer.writerow(_inert(row[column]) for column in columns)


def _inert(value: Any) -> Any:
    if not isinstance(value, str | list):
        return value
    text = as_text(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_text(value: Any) -> str:
    """Crawled text can hold a terminal's escape codes."""
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return "" if value is None else _CONTROL.sub(" ", str(value))
