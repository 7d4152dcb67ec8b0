"""JSON Lines: one document a line. A line belongs to the split that it starts in."""

import codecs
import re
from collections.abc import Iterator
from io import BytesIO

import orjson

from soundkb_spark.corpus.formats.documents import find_fields, no_text_field, position_id, row_outcome
from soundkb_spark.corpus.formats.shard import Outcome, Skip, Split, UnreadableShard, cut_off
from soundkb_spark.corpus.formats.stream import Stream
from soundkb_spark.corpus.page import Tally
from soundkb_spark.settings import Limits

_LINE_END = re.compile(rb"\n")
_SAMPLE_BYTES = 2**20


def read_json_lines(stream: Stream, split: Split, limits: Limits, tally: Tally) -> Iterator[Outcome]:
    _require_text_field(stream.peek(_SAMPLE_BYTES))
    if split.start:
        stream.seek(split.start - 1)
        stream.read_until(_LINE_END, 0)
        stream.read(1)
    with stream.counted(tally):
        while stream.peek(1) and (stream.is_compressed or stream.offset < split.end):
            offset = stream.offset
            line = stream.read_until(_LINE_END, limits.record_bytes)
            has_end = stream.read(1)
            if line is None:
                yield Skip.RECORD_TOO_LARGE
            elif (row := _parse(line)) is not None:
                yield row_outcome(row, find_fields(row), position_id(split.shard.path, offset), limits)
            elif line.strip():
                yield from [Skip.BAD_JSON] if has_end else cut_off(offset)


def _parse(line: bytes) -> dict[str, object] | None:
    try:
        row = orjson.loads(line.removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError:
        return None
    return row if isinstance(row, dict) else None


def _require_text_field(sample: bytes) -> None:
    """Judges by the start of the file, so that all of its splits agree."""
    names: dict[str, object] = {}
    for line in BytesIO(sample):
        row = _parse(line)
        if row is None and not line.endswith(b"\n") and len(line) > len(sample) / 2:
            return  # the first document is longer than the sample, or cut off
        names |= row or {}
        if find_fields(names).text:
            return
    if names:
        raise no_text_field(names)
    raise UnreadableShard(f"not JSON Lines, which has one object a line; it starts with {sample[:60]!r}")
