"""Printing rows as a table, CSV or JSON."""

import argparse
import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from soundkb_spark.cells import as_text, write_csv

Row = Mapping[str, Any]

NARROWEST = 24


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


def _table(columns: Sequence[str], rows: Sequence[Row]) -> Iterable[str]:
    """On a terminal, the widest column wraps to fit."""
    cells = [list(columns), *([as_text(row[column]) for column in columns] for row in rows)]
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
