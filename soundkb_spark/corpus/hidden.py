"""Cuts the scripts, comments and other parts that are not prose out of raw HTML, without parsing it."""

from collections import defaultdict
from collections.abc import Iterator

from soundkb_spark.corpus.cues import Match

Span = tuple[int, int]

# Inside these, and inside comments, nothing is markup until their own end tag.
_RAW_ELEMENTS = ["script", "style", "textarea"]
# What Resiliparse leaves out of a page's text.
_OTHER_ELEMENTS = [
    *("audio", "button", "figcaption", "figure", "iframe", "label", "noscript"),
    *("object", "select", "svg", "template", "title", "video"),
]
_ELEMENTS = _RAW_ELEMENTS + _OTHER_ELEMENTS

# Each opener has an even index, and its closer the next one.
MARKERS = ["<!--", "-->", *(marker for name in _ELEMENTS for marker in (rf"<{name}[\s/>]", rf"</{name}\s*>"))]
_RAW_MARKERS = 2 + 2 * len(_RAW_ELEMENTS)
_OPENER_LENGTHS = {0: len("<!--")} | {2 + 2 * index: len(f"<{name}>") for index, name in enumerate(_ELEMENTS)}


def visible_markup(html: bytes, matches: list[Match]) -> tuple[bytes, list[int]]:
    """The page without its hidden parts, and where the remaining cues end in it; nothing if none remain.

    `matches` are those of MARKERS, followed by the cues' patterns.
    """
    hidden, hits = _hidden_spans(matches, len(html))
    if not hits:
        return b"", []
    hidden.append((len(html), len(html)))
    starts = [0, *(end for _, end in hidden)]
    view = memoryview(html)
    markup = b"".join([view[start:end] for start, (end, _) in zip(starts, hidden, strict=False)])
    return markup, _shift(hits, hidden)


def _hidden_spans(matches: list[Match], size: int) -> tuple[list[Span], list[int]]:
    """The outermost hidden spans, and the cues outside them."""
    hidden: list[Span] = []
    hits: list[int] = []
    opened: dict[int, list[int]] = defaultdict(list)
    first_cue = len(MARKERS)
    stream = iter(matches)
    for index, end in stream:
        if index >= first_cue:
            hits.append(end)
        elif index % 2 == 0:
            start = end - _OPENER_LENGTHS[index]
            if index < _RAW_MARKERS:
                hidden.append((start, _skip_to(index + 1, stream, size)))
            else:
                opened[index].append(start)
        # An element hides its content only once it closes: one that never does usually ends with its parent.
        elif starts := opened[index - 1]:
            start = starts.pop()
            while hits and hits[-1] > start:
                hits.pop()
            while hidden and hidden[-1][1] > start:
                start = min(start, hidden.pop()[0])
            hidden.append((start, end))
    return hidden, hits


def _skip_to(closer: int, stream: Iterator[Match], size: int) -> int:
    for index, end in stream:
        if index == closer:
            return end
    return size


def _shift(hits: list[int], hidden: list[Span]) -> list[int]:
    """Where the hits lie once the hidden spans, the last of which is at the page's end, are cut out."""
    shifted = []
    spans = iter(hidden)
    start, end = next(spans)
    cut = 0
    for hit in hits:
        while start < hit:
            cut += end - start
            start, end = next(spans)
        shifted.append(hit - cut)
    return shifted
