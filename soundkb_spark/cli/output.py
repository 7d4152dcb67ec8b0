"""Printing rows as a table, CSV or JSON."""

import argparse
import csv
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import IO, Any

Row = Mapping[str, Any]

NARROWEST = 24
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def add_format(parser: argparse.ArgumentParser, formats: Sequence[str] = ("table", "csv", "json")) -> None:
    parser.add_argument("--format", type=str.lower, choices=formats, default="table")


def print_rows(rows: Sequence[Row], style: str, columns: Sequence[str] | None = None) -> None:
    columns = columns or (list(rows[0]) if rows else [])
    if style == "json":
        print(json.dumps(rows, ensure_ascii=False, indent=1, default=str))
    elif style == "csv":
        write_csv(sys.stdout, columns, rows)
    else:
        print(*_table(columns, rows), sep="\n")


def print_tables(tables: Mapping[str, Iterable[Row]], style: str) -> None:
    if style == "json":
        print(json.dumps({title: list(rows) for title, rows in tables.items()}, ensure_ascii=False, indent=1))
        return
    for title, rows in tables.items():
        print(title)
        print_rows(list(rows), style)
        print()


def write_csv(file: IO[str], columns: Sequence[str], rows: Iterable[Row]) -> None:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        writer.writerow(_inert(row[column]) for column in columns)


def _inert(value: Any) -> Any:
    if not isinstance(value, str | list):
        return value
    text = _text(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _text(value: Any) -> str:
    """Crawled text can hold a terminal's escape codes."""
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "" if value is None else _CONTROL.sub(" ", str(value))


def _table(columns: Sequence[str], rows: Sequence[Row]) -> Iterable[str]:
    """On a terminal, the widest column wraps to fit."""
    cells = [list(columns), *([_text(row[column]) for column in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    if widths and sys.stdout.isatty():
        widest = widths.index(max(widths))
        excess = sum(widths) + 2 * len(widths) - shutil.get_terminal_size().columns
        widths[widest] = min(widths[widest], max(NARROWEST, widths[widest] - excess))
    numeric = [all(isinstance(row[column], int | float | None) for row in rows) for column in columns]
    for row in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        wrapped = (
            textwrap.wrap(cell, width) if len(cell) > width else [cell] for cell, width in zip(row, widths, strict=True)
        )
        for line in zip_longest(*wrapped, fillvalue=""):
            parts = zip(line, widths, numeric, strict=True)
            yield "  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in parts).rstrip()
