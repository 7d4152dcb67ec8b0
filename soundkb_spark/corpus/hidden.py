"""Cuts the scripts, styles and comments out of raw HTML, without parsing it. They are most of a modern page."""

from functools import cache

from soundkb_spark.corpus.cues import Scanner

# Inside these, and inside comments, nothing is markup until their own end tag.
_ELEMENTS = ["script", "style", "textarea"]
# Each opener has an even index, and its closer the next one.
_MARKERS = ["<!--", "-->", *(marker for name in _ELEMENTS for marker in (rf"<{name}[\s/>]", rf"</{name}\s*>"))]
_OPENER_LENGTHS = {0: len("<!--")} | {2 + 2 * index: len(f"<{name}>") for index, name in enumerate(_ELEMENTS)}


@cache
def _scanner() -> Scanner:
    return Scanner(_MARKERS)


def visible_markup(html: bytes) -> bytes:
    view, parts = memoryview(html), []
    start, closer = 0, None
    for marker, end in _scanner().scan(html):
        if marker == closer:
            start, closer = end, None
        elif closer is None and marker in _OPENER_LENGTHS:
            parts.append(view[start : end - _OPENER_LENGTHS[marker]])
            closer = marker + 1
    return b"".join(parts if closer else [*parts, view[start:]])
