"""ARC files, the Internet Archive's format before WARC. A record's head is one line."""

import re
from collections.abc import Iterator

from soundkb_spark.corpus.formats.documents import position_id, printable
from soundkb_spark.corpus.formats.framing import Headers, read_records
from soundkb_spark.corpus.formats.http import parse_response, response_outcome
from soundkb_spark.corpus.formats.shard import Outcome, Skip
from soundkb_spark.corpus.formats.stream import MATCH_BYTES, Stream
from soundkb_spark.settings import Limits

# URL, address, date, media type, the extra fields of version 2, length.
_FIRST_LINE = re.compile(
    rb"^([a-z]{2,9}:[^\n]{1,4000}?) \S+ \d{12,16} (\S+)(?: [^\n]{1,500})? (\d+)\r?\n", re.MULTILINE
)


def read_arc(stream: Stream, path: str, limits: Limits) -> Iterator[Outcome]:
    for record in read_records(stream, _FIRST_LINE, _read_head, limits.record_bytes):
        if isinstance(record, Skip):
            yield record
        elif record.headers[b"url"].startswith(b"filedesc:"):
            yield Skip.NOT_A_PAGE
        else:
            page_id, url = position_id(path, record.offset), printable(record.headers[b"url"])
            yield response_outcome(parse_response(record.block), page_id, url, record.headers[b"content-type"], limits)


def _read_head(stream: Stream) -> Headers | None:
    if not (line := _FIRST_LINE.match(stream.peek(MATCH_BYTES))):
        return None
    stream.skip(line.end())
    return {b"url": line[1], b"content-type": line[2], b"content-length": line[3]}
