"""Tables that people type or save from a spreadsheet: any usual separator, letter case, blank rows, a title on top."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from soundkb_spark.errors import UsageError
from soundkb_spark.settings import read_text

SEPARATORS = "\t,;|"
MAX_BYTES = 256 * 2**20
MAX_TITLE_ROWS = 30
_LABELS = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0", "sound", "positive"], True),
    **dict.fromkeys(
        ["no", "n", "false", "0", "0.0", "not", "not a sound", "not sound", "non sound", "negative"], False
    ),
    **dict.fromkeys(["unclear", "?", "unsure"], None),
}

# Each column's possible names, the best first.
Columns = Mapping[str, Sequence[str]]


class SheetRow(NamedTuple):
    place: str  # for messages
    cells: dict[str, str]

    def label(self) -> bool | None:
        typed = re.sub(r"[\s_-]+", " ", self.cells["label"].lower())
        if typed not in _LABELS:
            raise UsageError(f"{self.place}: the label {self.cells['label']!r} is not yes, no or unclear")
        return _LABELS[typed]

    def number(self, column: str) -> int:
        """An id. Spreadsheets round such long numbers, and the digits cannot be got back."""
        if not re.fullmatch(r"'?-?\d{1,19}", cell := self.cells[column]):
            raise UsageError(f"{self.place}: {cell!r} is no id. Give the `text`, or keep ids as text in a spreadsheet.")
        return int(cell.lstrip("'"))


def read_sheet(path: Path, required: Columns, optional: Columns | None = None) -> list[SheetRow]:
    rows = find_sheet(path, read_text(path, MAX_BYTES), required, optional or {})
    if rows is None:
        raise UsageError(f"{path} has no header row with the columns {' and '.join(f'`{name}`' for name in required)}")
    return rows


def find_sheet(path: Path, text: str, required: Columns, optional: Columns) -> list[SheetRow] | None:
    """The rows under the first header that has the required columns, or None if there is none."""
    for separator in SEPARATORS:
        rows = split_rows(path, text, separator)
        for _, header in islice(rows, MAX_TITLE_ROWS):
            titles = [re.sub(r"[\W_]+", "", title.lower()) for title in header]
            places = {name: _place(titles, names) for name, names in {**required, **optional}.items()}
            if all(places[name] is not None for name in required):
                return [
                    _row(f"{path}, line {line}", cells, places, len(header)) for line, cells in rows if cells != header
                ]
    return None


def split_rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells, without blank rows."""
    reader = csv.reader(StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}. Is a quote left open?") from error


def _place(titles: list[str], names: Sequence[str]) -> int | None:
    return next((titles.index(name) for name in names if name in titles), None)


def _row(place: str, cells: list[str], places: Mapping[str, int | None], width: int) -> SheetRow:
    if any(cells[width:]):
        raise UsageError(f"{place} has more cells than the header. Put quotes around a cell that holds the separator.")
    if any("\n" in cell and cell.count("\n") > 20 for cell in cells):
        raise UsageError(f"{place}: a cell runs over many lines. Is a quote left open?")
    return SheetRow(
        place, {name: cells[at] if at is not None and at < len(cells) else "" for name, at in places.items()}
    )
