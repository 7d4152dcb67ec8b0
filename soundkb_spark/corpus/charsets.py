"""Bytes to text, as a browser would decode them."""

from collections.abc import Callable
from functools import cache

from w3lib.encoding import html_encoding, html_to_unicode, http_content_type_encoding, to_unicode

from soundkb_spark.corpus.page import Page

_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def decode_text(page: Page) -> str:
    return page.body if isinstance(page.body, str) else html_to_unicode(page.content_type, page.body)[1]


def searchable_bytes(page: Page) -> tuple[bytes, Callable[[bytes], str]]:
    """A page's bytes in a charset that spells ASCII as ASCII, and the decoder for pieces of them."""
    body = page.body
    declared = http_content_type_encoding(page.content_type) or ""
    if isinstance(body, str) or body.startswith(_UTF_16_MARKS) or declared.startswith("utf-16"):
        return decode_text(page).encode(errors="replace"), lambda piece: to_unicode(piece, "utf-8")
    # Finding the charset takes a pass over the page, which pieces in plain ASCII don't need.
    charset = cache(lambda: html_encoding(page.content_type, body))
    return body, lambda piece: piece.decode() if piece.isascii() else to_unicode(piece, charset())
