"""Which format a shard holds. The content decides; the name only shows up a failed download."""

import re
from enum import Enum, auto

from soundkb_spark.corpus.formats.shard import UnreadableShard

HEAD_BYTES = 2**13


class Format(Enum):
    WARC = auto()
    ARC = auto()
    WACZ = auto()
    PARQUET = auto()
    JSON_LINES = auto()
    HTML = auto()
    TEXT = auto()


_LEAD = rb"(?:\xef\xbb\xbf)?\s*"
_SIGNATURES = {
    Format.WARC: re.compile(_LEAD + rb"WARC/\d"),
    Format.ARC: re.compile(rb"filedesc://"),
    Format.WACZ: re.compile(rb"PK\x03\x04"),
    Format.PARQUET: re.compile(rb"PAR1[^\s -~]"),
    Format.JSON_LINES: re.compile(_LEAD + rb'\{\s*["}]'),
}
_JSON_ARRAY = re.compile(_LEAD + rb'\[\s*\{\s*"')
_MARKUP = re.compile(_LEAD + rb"<")
_HTML_START = re.compile(
    _LEAD
    + rb"(?:(?:<\?.*?>|<!--.*?-->)\s*)*+"  # an XML declaration or comments may come first
    + rb"<(?:!doctype\s+html|html|head|body|title|meta|script|div|p|h1|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_CONTROL = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))

_PACKED = r"\.(?:gz|zstd?|lz4|bz2|xz)"
_HTML_NAME = re.compile(rf"\.x?html?(?:{_PACKED})?$", re.IGNORECASE)
_JSON_NAME = re.compile(rf"\.(?:jsonl?|ndjson)(?:{_PACKED})?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(rf"\.(?:warc|wet|wat|arc|wacz|parquet)(?:{_PACKED})?$", re.IGNORECASE)
_PACKED_NAME = re.compile(rf"{_PACKED}$", re.IGNORECASE)


def is_binary(data: bytes) -> bool:
    """Compressed or random data is a tenth control bytes; text has a stray one at most."""
    head = data[:HEAD_BYTES]
    return len(head) - len(head.translate(None, _CONTROL)) > 1 + len(head) / 50


def is_html(data: bytes) -> bool:
    return bool(_HTML_START.match(data, 0, HEAD_BYTES))


def detect_format(head: bytes, path: str, *, is_compressed: bool) -> Format:
    """The format of a file whose unpacked content starts with `head`."""
    if not head:
        raise UnreadableShard("the file is empty")
    for kind, signature in _SIGNATURES.items():
        if signature.match(head):
            return kind
    if is_binary(head) or head.startswith(b"%PDF-"):
        raise UnreadableShard(f"binary data in no known format (text must be UTF-8); it starts with {head[:16]!r}")
    if _JSON_ARRAY.match(head):
        raise UnreadableShard("a JSON array, not JSON Lines: write one object a line")
    if _HTML_NAME.search(path):
        return Format.HTML
    if _JSON_NAME.search(path) and not _MARKUP.match(head):
        return Format.JSON_LINES  # with a bad first line
    falsely_packed = _PACKED_NAME.search(path) and not is_compressed and _MARKUP.match(head)
    if _ARCHIVE_NAME.search(path) or _JSON_NAME.search(path) or falsely_packed:
        found = "an HTML page" if is_html(head) else "text"
        raise UnreadableShard(f"{found}, not what the name says (a failed download?); it starts with {head[:60]!r}")
    return Format.HTML if is_html(head) else Format.TEXT
