"""The paper's recipe: "sound(s) of", then up to four words whose tags fit one of six patterns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from soundkb_spark.syntax.parse import Parse, Span
from soundkb_spark.words import verb_lemma

MAX_WORDS = 4
TRIGGER = "sound of"
# Table 1, with the two-word patterns first: the longest match wins.
PATTERNS = {
    "P1": re.compile("(DT )?VBG NNS?"),
    "P3": re.compile("(DT )?NNS? VBG"),
    "P5": re.compile("(DT )?NN NNS?"),
    "P6": re.compile("(DT )?JJ NNS?"),
    "P2": re.compile("VBG"),
    "P4": re.compile("(DT )?NNS?"),
}


class Candidate(NamedTuple):
    """A phrase after a trigger. Those with no `pattern` are counted, and dropped."""

    span: Span
    name: str
    tags: str
    pattern: str | None
    trigger: str
    action: int | None = None  # the tokens that name the sound and its maker, where the phrase has both
    maker: int | None = None


def pattern_of(tags: str) -> str | None:
    return next((name for name, pattern in PATTERNS.items() if pattern.fullmatch(tags)), None)


def match_patterns(parse: Parse) -> Iterator[Candidate]:
    words = parse.words
    for start in range(2, len(words)):
        if words[start - 1] == "of" and words[start - 2] in ("sound", "sounds"):
            end = start
            while end < min(start + MAX_WORDS, len(words)) and any(map(str.isalnum, words[end])):
                end += 1
            if end > start:
                yield _longest_match(parse, start, end)


def _longest_match(parse: Parse, start: int, limit: int) -> Candidate:
    for end in range(limit, start, -1):
        tags = " ".join(parse.tags[start:end])
        word = parse.words[start]
        if tags == "NN" and word.endswith("ing") and verb_lemma(word) != word:  # the treebank tags gerunds either way
            tags = "VBG"
        if pattern := pattern_of(tags):
            first = start + (parse.tags[start] == "DT")
            return Candidate(Span(first, end), " ".join(parse.words[first:end]), tags, pattern, TRIGGER)
    name, tags = " ".join(parse.words[start:limit]), " ".join(parse.tags[start:limit])
    return Candidate(Span(start, limit), name, tags, None, TRIGGER)
