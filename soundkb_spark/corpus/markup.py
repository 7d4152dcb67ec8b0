"""The text of the HTML blocks around given offsets. The rest of the page is never parsed."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

Decoder = Callable[[bytes], str]

_BLOCK_NAMES = (
    "p|div|li|br|h[1-6r]|t[dhr]|table|tbody|thead|tfoot|caption|[uod]l|d[dt]|address|article|aside|blockquote|body"
    "|center|details|dialog|fieldset|footer|form|header|hgroup|legend|main|nav|option|pre|section|summary"
    "|button|figcaption|figure|label|select|title"
)
_BLOCK_TAG = rf"</?(?i:{_BLOCK_NAMES})(?=[\s/>])".encode()
_NEXT_BLOCK_TAG = re.compile(_BLOCK_TAG)
# A leading ".*" jumps to the end of the range and backs up, which makes a search from the right.
_LAST_BLOCK_TAG = re.compile(rb"(?s).*(%s)" % _BLOCK_TAG)
# A tag that is cut off runs to the end, so a match never fails after a long search.
_TAG = re.compile(rb"""<[a-zA-Z/!?](?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+>?""")
# Not prose, though it may sit inside a sentence.
_EMBEDDED = re.compile(rb"(?is)<(svg|noscript|template|iframe|object|audio|video)[\s>].*?(?:</\1\s*>|$)")
_PRE_TAG = re.compile(rb"<pre[\s>]", re.IGNORECASE)
_HEADING = re.compile(rb"<(?i:title|h[1-6])(?:\s[^<>]{0,500})?>((?s:.){0,500}?)</(?i:title|h[1-6])")
_TEXT_RUN = re.compile(rb">([^<>]{40,400})")
# `html.unescape` makes an int of the digits, and Python refuses thousands of them.
_ENDLESS_ENTITY = re.compile(r"&#[xX]?[0-9a-fA-F]{9,}")

_ATTRIBUTE_REACH = 4096
_SAMPLE_RUNS = 12
# Markup that is likely to hold a passage's worth of text.
_BYTES_BEFORE, _BYTES_AFTER = 2000, 1000


class Block(NamedTuple):
    text: str
    start: int  # in the markup
    end: int


def blocks_around(markup: bytes, hits: list[int], decode: Decoder) -> Iterator[Block]:
    """Each block that holds a hit outside its tags. Only preformatted text keeps its line breaks."""
    done = 0  # no search goes back beyond this, which keeps the time linear
    floor = 0
    for hit in hits:
        if hit < done:
            continue
        if tag_end := _end_of_enclosing_tag(markup, done, hit):
            done = tag_end
            continue
        opening = _LAST_BLOCK_TAG.match(markup, floor, hit)
        closing = _NEXT_BLOCK_TAG.search(markup, hit)
        start = opening.start(1) if opening else floor
        floor = done = closing.start() if closing else len(markup)
        text = _text(markup[start:done], decode)
        yield Block(text if _PRE_TAG.match(markup, start) else text.replace("\n", " ").replace("\r", " "), start, done)


def text_beside(markup: bytes, block: Block, decode: Decoder) -> tuple[str, str]:
    """The whole blocks just before one and just after it, a line each."""
    first = _NEXT_BLOCK_TAG.search(markup, max(0, block.start - _BYTES_BEFORE), block.start)
    last = _LAST_BLOCK_TAG.match(markup, block.end, block.end + _BYTES_AFTER)
    is_last = block.end + _BYTES_AFTER >= len(markup)
    before = markup[first.start() : block.start] if first else b""
    after = markup[block.end :] if is_last else markup[block.end : last.start(1)] if last else b""
    return _lines(before, decode), _lines(after, decode)


def titles_and_headings(markup: bytes, decode: Decoder) -> Iterator[tuple[int, str]]:
    """Where each starts, and its text."""
    for match in _HEADING.finditer(markup):
        if text := " ".join(_text(match[1], decode).split()):
            yield match.start(), text


def _lines(markup: bytes, decode: Decoder) -> str:
    broken = _NEXT_BLOCK_TAG.sub(b"\n<p", b" ".join(markup.split()))
    return "\n".join(filter(None, map(str.strip, _text(broken, decode).split("\n"))))


def sample_text(markup: bytes, decode: Decoder) -> str:
    """A little of the page's prose, enough to tell its language."""
    middle = len(markup) // 2
    runs = (
        run[1].strip() for span in ((middle, len(markup)), (0, middle)) for run in _TEXT_RUN.finditer(markup, *span)
    )
    return _text(b" ".join(islice((run for run in runs if len(run) >= 30), _SAMPLE_RUNS)), decode)


def _end_of_enclosing_tag(markup: bytes, floor: int, offset: int) -> int | None:
    """Where the tag that holds the offset ends, or None if the offset is in text."""
    if end := _end_of_last_tag(markup, floor, offset, offset):
        return end
    # An attribute's value may hold markup of its own, so the nearest "<" can mislead.
    reach = max(floor, offset - _ATTRIBUTE_REACH)
    for opener in (b'="', b"='"):
        value = markup.rfind(opener, reach, offset)
        is_open = value >= 0 and markup.find(opener[1], value + 2, offset) < 0
        if is_open and (end := _end_of_last_tag(markup, floor, value, offset)):
            return end
    return None


def _end_of_last_tag(markup: bytes, floor: int, before: int, beyond: int) -> int | None:
    start = markup.rfind(b"<", floor, before)
    tag = _TAG.match(markup, start) if start >= 0 else None
    return tag.end() if tag and tag.end() > beyond else None


def _text(markup: bytes, decode: Decoder) -> str:
    text = decode(_TAG.sub(b"", _EMBEDDED.sub(b"", markup)))
    return html.unescape(_ENDLESS_ENTITY.sub("", text)) if "&" in text else text
