"""English word forms, and the word lists that users edit."""

from functools import lru_cache
from pathlib import Path

import lemminflect

from soundkb_spark.errors import UsageError


def read_lines(path: Path) -> list[str]:
    """A word list's lines, in lower case, without comments and blank lines."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"Cannot read {path} as UTF-8 text: {error}") from error
    lines = (" ".join(line.partition("#")[0].lower().split()) for line in text.splitlines())
    return [line for line in lines if line]


@lru_cache(maxsize=100_000)
def inflections(word: str) -> frozenset[str]:
    """The word with its plural and verb forms: ring, rings, rang, rung, ringing."""
    known = lemminflect.getAllInflections(word) or lemminflect.getAllInflectionsOOV(word, "VERB")
    return frozenset({word}.union(*(forms for tag, forms in known.items() if tag[0] in "NV")))


def read_forms(path: Path) -> list[str]:
    """Every inflection of every word in a word list."""
    return sorted(set().union(*map(inflections, read_lines(path))))
