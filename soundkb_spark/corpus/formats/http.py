"""The page in a stored HTTP response, whose headers may be missing or false."""

import re
from io import BytesIO
from typing import NamedTuple

from soundkb_spark.corpus.formats.compression import Codec, codec_by_label, codec_by_magic, unpack
from soundkb_spark.corpus.formats.detect import is_binary, is_html
from soundkb_spark.corpus.formats.documents import checked, printable
from soundkb_spark.corpus.formats.shard import Outcome, Skip, TruncatedShard
from soundkb_spark.corpus.page import Page
from soundkb_spark.settings import Limits

BLANK_LINE = re.compile(rb"\n\r?\n")

# ClueWeb09 has responses that start with a header.
_HEAD_START = re.compile(rb"[\r\n]*HTTP/[\d.]+(?: +(\d{3}))?|[A-Za-z][\w-]*: ")
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_CODINGS = (b"gzip", b"x-gzip", b"zstd", b"compress", b"x-compress", b"sdch", b"dcb", b"dcz")
_VAGUE_TYPES = (b"application/http", b"application/octet-stream", b"text/plain", b"no-type", b"unknown")


class HeaderReader:
    """Picks a few fields out of a head, which is several times as fast as parsing them all."""

    def __init__(self, *names: bytes) -> None:
        self._field = re.compile(rb"\n(%b)[ \t]*:[ \t]*([^\r\n]*)" % b"|".join(names), re.IGNORECASE)

    def __call__(self, head: bytes) -> dict[bytes, bytes]:
        return {name.lower(): value.rstrip() for name, value in self._field.findall(head)}


_read_headers = HeaderReader(b"content-type", b"content-encoding", b"transfer-encoding")


class Response(NamedTuple):
    status: int
    headers: dict[bytes, bytes]
    body: bytes


def parse_response(block: bytes) -> Response:
    offset = 0
    while start := _HEAD_START.match(block, offset):
        blank = BLANK_LINE.search(block, start.end())
        end = blank.end() if blank else len(block)
        status = int(start[1] or 200)
        if status != 100:  # "100 Continue" comes before the real response
            return Response(status, _read_headers(b"\n" + block[offset:end]), block[end:])
        offset = end
    return Response(200, {}, block[offset:])


def response_outcome(response: Response, page_id: str, url: str, record_type: bytes, limits: Limits) -> Outcome:
    """The HTML page in a response. `record_type` is the archive's media type, for a response that states none."""
    content_type = response.headers.get(b"content-type") or record_type
    media_type = content_type.partition(b";")[0].lower()
    labelled_html = b"html" in media_type
    if not labelled_html and media_type and not media_type.startswith(_VAGUE_TYPES):
        return Skip.NOT_HTML
    if response.status >= 300:
        failure = Skip.REDIRECT if response.status < 400 else Skip.ERROR_STATUS
        return failure if labelled_html else Skip.NOT_HTML
    body = _decoded_body(response, limits.body_bytes)
    if isinstance(body, Skip):
        return body
    if not labelled_html and not is_html(body):
        return Skip.NOT_HTML
    return checked(Page(page_id, url or None, body, True, printable(content_type) or None), limits)


def _decoded_body(response: Response, limit: int) -> bytes | Skip:
    """Crawlers often undo a coding and keep its header, so a label is only a reason to try."""
    body = response.body
    if b"chunked" in response.headers.get(b"transfer-encoding", b"").lower():
        body = _dechunk(body)
    for label in reversed(response.headers.get(b"content-encoding", b"").lower().split(b",")):
        if codec := codec_by_magic(body) or codec_by_label(label.strip(), body):
            unpacked = _unpack_body(body, codec, limit)
            if isinstance(unpacked, Skip):
                return unpacked
            body = unpacked
        elif label.strip() in _CODINGS and is_binary(body):
            return Skip.BAD_ENCODING
    return body


def _dechunk(body: bytes) -> bytes:
    """The chunks joined. From where the framing stops making sense, the rest is kept as it is."""
    parts: list[bytes] = []
    offset = 0
    while line := _CHUNK_SIZE.match(body, offset):
        size = int(line[1], 16)
        if size == 0:
            return b"".join(parts) if parts or not is_html(body[line.end() :]) else body
        offset = min(line.end() + size, len(body))
        if not parts and body[offset : offset + 1] not in b"\r\n":
            return body
        parts.append(body[line.end() : offset])
    return b"".join([*parts, body[offset:]])


def _unpack_body(body: bytes, codec: Codec, limit: int) -> bytes | Skip:
    unpacked = bytearray()
    try:
        for chunk in unpack(BytesIO(body).read, codec):
            unpacked += chunk
            if len(unpacked) > limit:
                return Skip.BODY_TOO_LARGE
    except TruncatedShard:
        if not is_binary(body):
            return body
        # Crawlers cut long bodies short, and the start of a page is still worth reading.
        return bytes(unpacked) or Skip.BAD_ENCODING
    return bytes(unpacked)
