"""Sentences labelled with their sounds and places, in the notation of docs/labelling.md: `dog>barked; @yard`.

Each side of an item is the sentence's own words, or their span of characters: `2-5>6-12; @20-24`.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from soundkb_spark.corpus.lookup import find_sentences
from soundkb_spark.errors import UsageError
from soundkb_spark.settings import RESOURCES
from soundkb_spark.sheets import SheetRow, read_sheet
from soundkb_spark.syntax.parse import Span
from soundkb_spark.syntax.tokens import token_span, tokenise
from soundkb_spark.tagger.marks import NAMED_PLACE, SETTING, SoundMark

TRAIN, DEV, TEST = (RESOURCES / "labels" / f"marks_{split}.tsv" for split in ("train", "dev", "test"))
WRITTEN = RESOURCES / "labels" / "marks_written.tsv"
_PLACE_SIGNS = {"@": SETTING, "#": NAMED_PLACE}


class Labelled(NamedTuple):
    tokens: list[str]
    sounds: list[SoundMark]
    places: dict[Span, int]
    kind: str  # of text


def read_labels(theirs: Sequence[Path], ours: Sequence[Path], corpus: Sequence[str]) -> list[Labelled]:
    """A row gives its `text`, or a `sentence_id` in `corpus`. Those of `ours` that the corpus lacks are left out."""
    optional = {"text": ("text", "sentence"), "id": ("sentenceid",), "kind": ("kind",)}
    rows = [
        (row, file in theirs) for file in (*ours, *theirs) for row in read_sheet(file, {"marks": ("marks",)}, optional)
    ]
    texts = find_sentences(corpus, {row.number("id") for row, _ in rows if not row.cells["text"]})
    by_text = {}
    for row, is_theirs in rows:
        if text := row.cells["text"] or texts.get(row.number("id")):
            by_text[text] = _read_row(row, text)
        elif is_theirs:
            raise UsageError(
                f"{row.place}: the sentence is not in the corpus. Give its `text`, or name it with --corpus."
            )
    if not by_text:
        raise UsageError("No labelled sentence was found. Give labels of your own, or the bundled ones' --corpus.")
    return list(by_text.values())


def _read_row(row: SheetRow, text: str) -> Labelled:
    tokens, offsets = tokenise(text)
    labelled = Labelled(tokens, [], {}, row.cells["kind"] or "all")

    def spans_of(side: str) -> list[Span]:
        found = [token_span(offsets, *span) for span in _find(side, text)]
        if not found:
            raise UsageError(f"{row.place}: {side.strip()!r} is not in the sentence")
        return found

    for item in filter(None, map(str.strip, row.cells["marks"].lstrip("'").split(";"))):
        if item[0] in _PLACE_SIGNS:
            span = min(spans_of(item[1:]), key=lambda span: span in labelled.places)
            labelled.places[span] = _PLACE_SIGNS[item[0]]
            continue
        source, _, action = item.removeprefix("~").rpartition(">")
        sources: Sequence[Span | None] = spans_of(source) if source.strip() else [None]
        labelled.sounds.append(_likeliest_mark(sources, spans_of(action), item[0] == "~", labelled.sounds))
    return labelled


def _find(side: str, text: str) -> Iterator[tuple[int, int]]:
    if span := re.fullmatch(r"\s*(\d+)-(\d+)\s*", side):
        if int(span[1]) < int(span[2]) <= len(text):
            yield int(span[1]), int(span[2])
    elif words := side.split():
        pattern = r"\s+".join(map(re.escape, words))
        yield from (match.span() for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE))


def _likeliest_mark(
    sources: Sequence[Span | None], actions: Sequence[Span], implied: bool, earlier: Sequence[SoundMark]
) -> SoundMark:
    """Where a word is repeated: an action that is not yet taken, and the source nearest to it."""
    taken = {mark.span for mark in earlier}

    def cost(mark: SoundMark) -> tuple[bool, int]:
        return mark.span in taken, abs(mark.start - mark.source.start) if mark.source else 0

    marks = (
        SoundMark(action.start, action.end, *(source or ()))._replace(implied=implied)
        for action in actions
        for source in sources
    )
    return min(marks, key=cost)
