"""Cuts the scripts, styles and comments out of raw HTML, without parsing it. They are most of a modern page."""

import re

import numpy as np

# Inside these, and inside comments, nothing is markup until their own end tag.
_ELEMENTS = (b"script", b"style", b"textarea")
_OPENER = re.compile(rb"<(?:!--|(%b)[\s/>])" % b"|".join(_ELEMENTS), re.IGNORECASE)
_CLOSERS = {name: re.compile(rb"</%b\s*>" % name, re.IGNORECASE) for name in _ELEMENTS}

_LOWER_CASE = np.uint32(0x20202020)
_STARTS = np.frombuffer(b"".join(start[:4] for name in _ELEMENTS for start in (name, b"/" + name)), "<u4")
_COMMENT, _THREE_BYTES = int.from_bytes(b"!--", "little"), np.uint32(0xFFFFFF)


def visible_markup(html: bytes) -> bytes:
    view, parts = memoryview(html), []
    start, closer = 0, None
    for at in _likely_tags(html):
        if closer:
            if closing := closer.match(html, at):
                start, closer = closing.end(), None
        elif at >= start and (opening := _OPENER.match(html, at)):
            parts.append(view[start:at])
            if opening[1]:
                closer = _CLOSERS[opening[1].lower()]
            elif (comment_end := html.find(b"-->", at + 2)) >= 0:
                start = comment_end + len(b"-->")
            else:
                return b"".join(parts)
    return b"".join(parts if closer else [*parts, view[start:]])


def _likely_tags(html: bytes) -> list[int]:
    """Each "<" whose next four bytes could start one of those tags. NumPy finds them twice as fast as Hyperscan."""
    if len(html) < 5:
        return []
    brackets = np.flatnonzero(np.frombuffer(html, np.uint8, len(html) - 4) == ord("<"))
    following = np.ndarray(len(html) - 4, "<u4", html, offset=1, strides=(1,))[brackets]
    is_element = ((following | _LOWER_CASE) == _STARTS[:, None]).any(0)
    return brackets[is_element | (following & _THREE_BYTES == _COMMENT)].tolist()
