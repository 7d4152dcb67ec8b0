"""Reading and writing CoNLL-U."""

import gzip
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from soundkb_spark.errors import UsageError
from soundkb_spark.syntax.parse import Parse

COLUMNS = 10


def read_treebank(path: Path) -> list[Parse]:
    """The sentences of a CoNLL-U file, gzipped or not, without their multiword and empty rows."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            lines = [line.rstrip("\n") for line in file if not line.startswith("#")]
        parses = [_parse(block) for filled, block in groupby(lines, lambda line: bool(line.strip())) if filled]
    except (OSError, EOFError, ValueError) as error:
        raise UsageError(f"Can't read {path} as CoNLL-U: {error}") from error
    if not parses:
        raise UsageError(f"{path} holds no sentence.")
    return parses


def write_treebank(parses: Iterable[Parse], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for parse in parses:
            rows = zip(parse.tokens, parse.tags, parse.heads, parse.labels, strict=True)
            for number, (token, tag, head, label) in enumerate(rows, 1):
                print(number, token, token, tag, tag, "_", head, label, "_", "_", sep="\t", file=file)
            print(file=file)


def _parse(lines: Iterable[str]) -> Parse:
    words = []
    for line in lines:
        row = line.split("\t")
        if len(row) != COLUMNS:
            raise ValueError(f"expected {COLUMNS} tab-separated columns in {line[:60]!r}")
        if row[0].isdigit():
            words.append(row)
    heads = [int(row[6]) for row in words]
    if 0 not in heads or not all(0 <= head <= len(heads) for head in heads):
        raise ValueError(f"a sentence has no root, or a head outside it: {' '.join(row[1] for row in words)[:60]!r}")
    return Parse([row[1] for row in words], [row[4] for row in words], heads, [row[7] for row in words])
