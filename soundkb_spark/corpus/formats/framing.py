"""Where the records of a WARC or ARC file begin and end, when their stated lengths can be wrong."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from soundkb_spark.corpus.formats.shard import Skip, cut_off
from soundkb_spark.corpus.formats.stream import MATCH_BYTES, Stream

_PADDING = b"\r\n\0 \t" + codecs.BOM_UTF8

Headers = dict[bytes, bytes]


class Record(NamedTuple):
    offset: int
    headers: Headers
    block: bytes


def read_records(
    stream: Stream, first_line: re.Pattern[bytes], read_head: Callable[[Stream], Headers | None], limit: int
) -> Iterator[Record | Skip]:
    """Each record that starts with `first_line`. `read_head` takes a head, and gives None if it has no end."""
    overshoot = 0
    while window := _skip_padding(stream):
        offset = stream.offset
        headers = read_head(stream) if first_line.match(window) else None
        if headers is None:
            stream.skip(1)
            stream.read_until(first_line, 0)
            if not stream.peek(1):
                yield from cut_off(offset)
            yield Skip.BAD_RECORD
            continue
        length = _stated_length(headers)
        block: bytes | None
        if length is not None and length <= limit and _ends_at(stream, length, first_line):
            block, overshoot = stream.read(length), 0
        else:
            start = stream.offset
            block = stream.read_until(first_line, limit)
            missing = (length or 0) - (stream.offset - start)
            # ClueWeb09's last record overshoots the end of the file by as much as the one before it did.
            if missing > max(overshoot, 0) and not stream.peek(1):
                yield from cut_off(offset)
            overshoot = missing
        yield Skip.RECORD_TOO_LARGE if block is None else Record(offset, headers, block)


def _skip_padding(stream: Stream) -> bytes:
    """Moves to the next record, and shows its start."""
    while window := stream.peek(MATCH_BYTES):
        start = window.lstrip(_PADDING)
        if len(start) == len(window):
            break
        stream.skip(len(window) - len(start))
    return window


def _stated_length(headers: Headers) -> int | None:
    digits = headers.get(b"content-length", b"")
    return int(digits) if digits.isdigit() and len(digits) < 20 else None


def _ends_at(stream: Stream, length: int, first_line: re.Pattern[bytes]) -> bool:
    """Whether another record, or the end of the file, comes `length` bytes on."""
    after = stream.peek(MATCH_BYTES, ahead=length)
    if not after:
        return length == 0 or bool(stream.peek(1, ahead=length - 1))
    following = after.lstrip(_PADDING)
    is_last = len(after) < MATCH_BYTES and b"\n" not in following
    return is_last or bool(first_line.match(following))
