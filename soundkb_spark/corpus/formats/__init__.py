"""Shards to pages, streaming: one module for each format, chosen by the shard's content."""

from collections.abc import Iterator
from typing import IO

from soundkb_spark.corpus.formats.arc import read_arc
from soundkb_spark.corpus.formats.detect import HEAD_BYTES, Format, detect_format
from soundkb_spark.corpus.formats.html import read_html
from soundkb_spark.corpus.formats.jsonl import read_json_lines
from soundkb_spark.corpus.formats.parquet import read_parquet
from soundkb_spark.corpus.formats.remote import ReadFailure
from soundkb_spark.corpus.formats.shard import Outcome, Shard, Skip, Split, TruncatedShard, UnreadableShard, open_shard
from soundkb_spark.corpus.formats.stream import Stream
from soundkb_spark.corpus.formats.text import read_text
from soundkb_spark.corpus.formats.wacz import read_wacz
from soundkb_spark.corpus.formats.warc import read_warc
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.settings import Limits

__all__ = ["TruncatedShard", "UnreadableShard", "can_split", "read_pages"]

_READ_WHOLE = {Format.WARC: read_warc, Format.ARC: read_arc, Format.HTML: read_html}
_READ_BY_SPLIT = {Format.JSON_LINES: read_json_lines, Format.TEXT: read_text}


def read_pages(split: Split, limits: Limits, tally: Tally) -> Iterator[Page]:
    """The pages of a split. Each record adds to `tally.records`, and to `tally.pages` or `tally.skipped`.

    Raises TruncatedShard after the whole records of a damaged shard, and UnreadableShard for a file of no use.
    """
    try:
        with open_shard(split.shard) as file:
            for outcome in _read_outcomes(file, split, limits, tally):
                tally.records += 1
                if isinstance(outcome, Skip):
                    tally.skipped[outcome.value] += 1
                else:
                    tally.pages += 1
                    yield outcome
    except (OSError, ReadFailure) as error:
        raise UnreadableShard(f"the file cannot be read: {error}") from error


def can_split(shard: Shard) -> bool:
    """Whether reading can start in the middle of the shard. What is wrong with one is left for its reader to say."""
    try:
        with open_shard(shard) as file:
            stream = Stream(file)
            return not stream.is_compressed and _format(stream, shard) in (Format.PARQUET, *_READ_BY_SPLIT)
    except (OSError, ReadFailure, UnreadableShard):
        return False


def _read_outcomes(file: IO[bytes], split: Split, limits: Limits, tally: Tally) -> Iterator[Outcome]:
    stream = Stream(file)
    kind = _format(stream, split.shard)
    if kind in _READ_WHOLE:
        with stream.counted(tally):
            yield from _READ_WHOLE[kind](stream, split.shard.path, limits)
    elif kind in _READ_BY_SPLIT:
        yield from _READ_BY_SPLIT[kind](stream, split, limits, tally)
    elif stream.is_compressed:
        raise UnreadableShard("a Parquet or zip file that was compressed as a whole: decompress it first")
    elif kind is Format.PARQUET:
        yield from read_parquet(file, split, limits, tally)
    else:
        yield from read_wacz(file, split.shard.path, limits, tally)


def _format(stream: Stream, shard: Shard) -> Format:
    try:
        return detect_format(stream.peek(HEAD_BYTES), shard.path, is_compressed=stream.is_compressed)
    except UnreadableShard:
        if stream.damage:
            raise UnreadableShard(f"{stream.damage} before the first record") from stream.damage
        raise
