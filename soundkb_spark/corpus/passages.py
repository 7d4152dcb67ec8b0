"""The text around a sentence, and the heading that it stands under."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from soundkb_spark.corpus.markup import Block, Decoder, blocks_around, text_beside, titles_and_headings
from soundkb_spark.corpus.sentences import CharSpan, tidy, whole_sentences

BEFORE_CHARS, AFTER_CHARS = 700, 300
HEADING_CHARS = 120
# Further up than this, a heading says little of where a sentence is set.
HEADING_REACH = 6000

# A screenplay's scene heading, which need not start a line; or one in Markdown.
_HEADING = re.compile(r"(?:INT|EXT|I/E)\b(?<![A-Za-z]...)[./:, -][^a-z\n]*(?![a-z])|#(?<![^\n]#)#{0,5} +\w[^\n]*")
_WRAPPED_LINE = re.compile(r"(?<!\n)\n(?![ \t]*\n)")


class Passage(NamedTuple):
    """Paragraphs keep their line breaks. `before` and `after` stop at a heading, as what lies beyond is elsewhere."""

    text: str
    heading: str = ""
    before: str = ""
    after: str = ""


class Document:
    """A text in which each line is a block, unless it is wrapped at about `width` characters."""

    def __init__(self, text: str, width: int | None = None, title: str = "") -> None:
        self.text, self.width = text, width
        self._title = title

    @cached_property
    def _headings(self) -> list[CharSpan]:
        return [CharSpan(*match.span()) for match in _HEADING.finditer(self.text)]

    def passage(self, sentence: str, span: CharSpan) -> Passage:
        first, last = max(0, span.start - BEFORE_CHARS), min(len(self.text), span.end + AFTER_CHARS)
        first, last = whole_sentences(self.text, CharSpan(first, last), span, self.width)
        heading = self._title
        following = bisect_right(self._headings, span.start, key=lambda heading: heading.start)
        if following:
            above = self._headings[following - 1]
            first = max(first, above.end)
            heading = self.text[slice(*above)].lstrip("# ") if span.start - above.end < HEADING_REACH else heading
        if following < len(self._headings):
            last = min(last, self._headings[following].start)
        before, after = self._unwrapped(first, span.start).lstrip(), self._unwrapped(span.end, last).rstrip()
        return Passage(sentence, tidy(heading[:HEADING_CHARS]), before, after)

    def _unwrapped(self, start: int, end: int) -> str:
        text = self.text[start:end]
        text = _WRAPPED_LINE.sub(" ", text) if self.width else text
        return text if text.isascii() else text.encode(errors="replace").decode()


class HtmlDocument(Document):
    """The blocks of a page that hold a hit. What lies around one is read only when its passage is asked for."""

    def __init__(self, markup: bytes, hits: list[int], decode: Decoder) -> None:
        self._markup, self._decode = markup, decode
        self._blocks = list(blocks_around(markup, hits, decode))
        self._starts = list(accumulate((len(block.text) + 1 for block in self._blocks), initial=0))
        self._surroundings: dict[int, tuple[Document, int]] = {}
        super().__init__("\n".join(block.text for block in self._blocks))

    @cached_property
    def _titles(self) -> list[tuple[int, str]]:
        return list(titles_and_headings(self._markup, self._decode))

    def passage(self, sentence: str, span: CharSpan) -> Passage:
        number = bisect_right(self._starts, span.start) - 1
        if number not in self._surroundings:
            self._surroundings[number] = self._surround(self._blocks[number])
        document, block_start = self._surroundings[number]
        shift = block_start - self._starts[number]
        return document.passage(sentence, CharSpan(span.start + shift, span.end + shift))

    def _surround(self, block: Block) -> tuple[Document, int]:
        """The block with its neighbours, under the page's title and its own heading; and where it starts in them."""
        above = bisect_right(self._titles, block.start, key=lambda title: title[0])
        titles = [*self._titles[:1], *self._titles[max(0, above - 1) : above]]
        title = " - ".join(dict.fromkeys(text[: HEADING_CHARS // 2] for _, text in titles))
        before, after = text_beside(self._markup, block, self._decode)
        return Document(f"{before}\n{block.text}\n{after}", title=title), len(before) + 1
