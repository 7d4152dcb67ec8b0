"""The paper's recipe: "sound(s) of", then up to four words whose tags fit one of six patterns."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from soundkb_spark.syntax.parse import Span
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
    """A phrase that may name a sound. Those with no `pattern` are counted, and dropped."""

    span: Span
    name: str
    tags: str
    pattern: str | None
    trigger: str
    action: int | None = None  # the tokens that name the sound and its source
    maker: int | None = None
    # What only the tagger knows:
    source: str | None = None
    named: str | None = None  # the action's words, or those that stand alone
    is_verb: bool = False
    implied: bool = False
    score: float = 1.0


def pattern_of(tags: str) -> str | None:
    return next((name for name, pattern in PATTERNS.items() if pattern.fullmatch(tags)), None)


def match_patterns(words: Sequence[str], tags: Sequence[str]) -> Iterator[Candidate]:
    for start in range(2, len(words)):
        if words[start - 1] == "of" and words[start - 2] in ("sound", "sounds"):
            end = start
            while end < min(start + MAX_WORDS, len(words)) and any(map(str.isalnum, words[end])):
                end += 1
            if end > start:
                yield _longest_match(words, tags, start, end)


def _longest_match(words: Sequence[str], tags: Sequence[str], start: int, limit: int) -> Candidate:
    for end in range(limit, start, -1):
        shape, word = " ".join(tags[start:end]), words[start]
        if shape == "NN" and word.endswith("ing") and verb_lemma(word) != word:  # the treebank tags gerunds either way
            shape = "VBG"
        if pattern := pattern_of(shape):
            first = start + (tags[start] == "DT")
            return Candidate(Span(first, end), " ".join(words[first:end]), shape, pattern, TRIGGER)
    return Candidate(Span(start, limit), " ".join(words[start:limit]), " ".join(tags[start:limit]), None, TRIGGER)
