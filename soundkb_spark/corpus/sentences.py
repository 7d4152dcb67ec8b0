"""Sentence boundaries, looked for only on either side of a hit."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from xxhash import xxh3_64_digest

_TITLES = (
    "Mr Mrs Ms Mx Messrs Mme Mlle MM Dr Drs Prof Rev Revd Hon Fr Capt Cpt Col Gen Lt Lieut Maj Sgt Cpl Pvt Adm Cmdr "
    "Gov Sen Rep Pres Supt Insp MR MRS DR vs v viz cf e.g i.e feat"
)
_ABBREVIATIONS = (
    "St ST Ste Mt Ft ft Jr Sr Esq Bros Co Corp Inc Ltd Dept Univ Ave Blvd Rd Wm Geo Chas Thos Jas Ph.D approx incl "
    "misc dept govt Calif"
)
_BEFORE_NUMBERS = (
    "No no Nos Vol vol Fig fig Figs Ch ch Chap chap Op op Art Sec p pp c ca al est "
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"
)
_FIRST_WORDS = "The|Then|There|They|This|That|These|He|She|It|We|You|But|And|When|What|If|In|As|His|Her|My|Our"
_SPEECH_VERBS = (
    "said|says|asked|cried|called|shouted|yelled|screamed|whispered|exclaimed|replied|answered|murmured|muttered"
    "|demanded|inquired|repeated|added|roared|growled|groaned|echoed"
)


def _not_after(words: str) -> str:
    """Look-behinds that fail after any of the words and a full stop. One look-behind takes one length only."""
    groups = groupby(sorted(words.split(), key=len), key=len)
    return "".join(rf"(?<!\b(?:{'|'.join(map(re.escape, group))})\.)" for _, group in groups)


_CLOSERS = r"""(?:["'”’»)\]_*]|\[\w{1,3}\])*+"""
_OPENERS = r"""["'“‘«(\[_*¿¡—–-]*+"""
_GAP = r"\s++"
_AFTER_CAPITAL_STOP = rf"""
    {_CLOSERS} (?={_GAP}{_OPENERS}[^\sa-zß-ÿ.,;:!?…)\]&])
    (?: (?<![!?]["'”’]) | (?!{_GAP}(?:I|(?:Mrs?\.\s)?[A-Z][a-z]++){_GAP}(?:{_SPEECH_VERBS})\b) )
"""
# What follows the mark that ends a sentence.
_AFTER_STOP = rf"""
    (?=\S{{0,12}}\s)
    {_not_after(_TITLES)}
    (?:
        {_not_after(_ABBREVIATIONS)} (?<!\b[A-Z]\.) (?<!\.[a-z]\.)
        (?: (?!{_GAP}\d) | {_not_after(_BEFORE_NUMBERS)} )
        (?: {_AFTER_CAPITAL_STOP} | (?<=[a-z]{{4}}\.) (?=\ [a-z]) )
      | ["'”’]?+ (?={_GAP}{_OPENERS}(?:{_FIRST_WORDS})\b) | ["”] (?=\s)
    )
"""

_ITALICS = re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)

_SAMPLE_CHARS = 2000
_SAMPLE_WINDOWS = 5
_WRAP_WIDTHS = range(25, 133)


class CharSpan(NamedTuple):
    """Code points `start` up to, but not including, `end`."""

    start: int
    end: int


def wrap_width(text: str) -> int | None:
    """About how long the lines of a hard-wrapped text are, or None if each line stands alone."""
    step = max(_SAMPLE_CHARS, len(text) // _SAMPLE_WINDOWS)
    windows = (text[start : start + _SAMPLE_CHARS].split("\n") for start in range(0, len(text), step))
    pairs = [(line.rstrip(), after.strip()) for lines in windows for line, after in pairwise(lines)]
    inner = [(line, after) for line, after in pairs if line and after]
    wrapped = [len(line) for line, after in inner if _runs_on(line, after)]
    overlong = sum(len(line) >= _WRAP_WIDTHS.stop for line, _ in inner)
    if 4 * len(wrapped) <= len(inner) or 4 * overlong > len(wrapped):
        return None
    return int(median(wrapped))


def _runs_on(line: str, after: str) -> bool:
    return len(line) in _WRAP_WIDTHS and line[-1] not in ".!?" and after[0].islower()


@lru_cache
def _boundaries(width: int | None) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Patterns that end at the last boundary of a range, and at the next one."""
    after_newline = ""
    if width is not None:
        # A wrapped line is nearly full. A shorter one is a heading or an item, unless its sentence plainly goes on.
        after_newline = rf"(?: (?=[ \t]*+(?:\n|[*•-]\ )) | (?<![^\n]{{{width * 2 // 3}}}\n) (?![ \t]*+[a-z]) )"
    boundary = rf"[.!?…\n] (?: (?<=\n) {after_newline} | (?<!\n) {_AFTER_STOP} )"
    # A leading ".*" jumps to the end of the range and backs up, which makes a search from the right.
    return re.compile(f".*{boundary}", re.VERBOSE | re.DOTALL), re.compile(boundary, re.VERBOSE)


def spans_around(text: str, hits: Iterable[int], width: int | None = None) -> Iterator[CharSpan]:
    """Each sentence in which a word ends at one of the rising offsets, once. `width` is the text's `wrap_width`."""
    last_boundary, next_boundary = _boundaries(width)
    done = 0
    for hit in hits:
        if hit >= done:
            before = last_boundary.match(text, done, hit)
            after = next_boundary.search(text, hit)
            start = before.end() if before else done
            done = after.end() if after else len(text)
            yield CharSpan(start, done)


def whole_sentences(text: str, window: CharSpan, sentence: CharSpan, width: int | None) -> CharSpan:
    """A window around a sentence, without the sentences that its edges cut."""
    last_boundary, next_boundary = _boundaries(width)
    start, end = window
    if start > 0:
        boundary = next_boundary.search(text, start, sentence.start)
        start = boundary.end() if boundary else sentence.start
    if end < len(text):
        boundary = last_boundary.match(text, sentence.end, end)
        end = boundary.end() if boundary else sentence.end
    return CharSpan(start, end)


def all_sentences(text: str, width: int | None = None) -> Iterator[tuple[str, CharSpan]]:
    ends = (boundary.end() for boundary in _boundaries(width)[1].finditer(text))
    for start, end in pairwise([0, *ends, len(text)]):
        if sentence := tidy(text[start:end]):
            yield sentence, CharSpan(start, end)


def sentence_id(text: str) -> int:
    """XXH3 of a sentence whose white space is already normalised, as a signed 64-bit number."""
    return int.from_bytes(xxh3_64_digest(text.encode()), signed=True)


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def tidy(sentence: str) -> str:
    if "_" in sentence:
        sentence = _ITALICS.sub("", sentence)
    sentence = " ".join(sentence.split())
    return sentence if sentence.isprintable() else " ".join(_INVISIBLE.sub("", sentence).split())
