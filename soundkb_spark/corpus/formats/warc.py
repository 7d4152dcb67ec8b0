"""WARC and WET files."""

import re
from collections.abc import Iterator

from soundkb_spark.corpus.formats.documents import checked, position_id, printable
from soundkb_spark.corpus.formats.framing import Headers, Record, read_records
from soundkb_spark.corpus.formats.http import BLANK_LINE, HeaderReader, Response, parse_response, response_outcome
from soundkb_spark.corpus.formats.shard import Outcome, Skip
from soundkb_spark.corpus.formats.stream import Stream
from soundkb_spark.corpus.page import Page
from soundkb_spark.settings import Limits

_FIRST_LINE = re.compile(rb"WARC/\d\.\d+\r?\n")
_HEAD_BYTES = 2**20

_read_headers = HeaderReader(
    b"warc-type",
    b"warc-target-uri",
    b"warc-record-id",
    b"warc-trec-id",
    b"clueweb22-id",
    b"content-type",
    b"content-length",
)


def read_warc(stream: Stream, path: str, limits: Limits) -> Iterator[Outcome]:
    for record in read_records(stream, _FIRST_LINE, _read_head, limits.record_bytes):
        yield record if isinstance(record, Skip) else _outcome(record, path, limits)


def _read_head(stream: Stream) -> Headers | None:
    window = stream.peek(2**11)
    if not (blank := BLANK_LINE.search(window)):
        window = stream.peek(_HEAD_BYTES)
        if not (blank := BLANK_LINE.search(window)):
            return None
    headers = _read_headers(window[: blank.start()])
    stream.skip(blank.end())
    # A line feed at the end of a ClueWeb09 URL makes a blank line in the middle of the head.
    if b"content-length" not in headers and stream.peek(5) == b"WARC-":
        headers |= _read_headers(b"\n" + (stream.read_until(BLANK_LINE, _HEAD_BYTES) or b""))
        stream.read(3 if stream.peek(2) == b"\n\r" else 2)
    return headers


def _outcome(record: Record, path: str, limits: Limits) -> Outcome:
    headers = record.headers
    kind = headers.get(b"warc-type", b"").lower()
    if kind not in (b"response", b"resource", b"conversion"):
        return Skip.NOT_A_PAGE
    stated_id = headers.get(b"warc-trec-id") or headers.get(b"clueweb22-id") or headers.get(b"warc-record-id", b"")
    page_id = printable(stated_id.strip(b"<>")) or position_id(path, record.offset)
    url = printable(headers.get(b"warc-target-uri", b"").strip(b"<>"))
    content_type = headers.get(b"content-type", b"")
    if kind == b"conversion" and (content_type.lower().startswith(b"text/plain") or not content_type):
        return checked(Page(page_id, url or None, record.block, False, printable(content_type) or None), limits)
    has_http_head = kind == b"response"
    if b"clueweb22-id" in headers:  # typed as a response, but bare HTML in UTF-8 whatever its meta tag says
        has_http_head, content_type = False, b"text/html; charset=utf-8"
    response = parse_response(record.block) if has_http_head else Response(200, {}, record.block)
    return response_outcome(response, page_id, url, content_type, limits)
