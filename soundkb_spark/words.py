"""English word forms."""

import re
from collections.abc import Iterable
from functools import lru_cache

import lemminflect


@lru_cache(maxsize=100_000)
def inflections(word: str) -> frozenset[str]:
    """The word with its plural and verb forms: ring, rings, rang, rung, ringing."""
    known = lemminflect.getAllInflections(word) or lemminflect.getAllInflectionsOOV(word, "VERB")
    return frozenset({word}.union(*(forms for tag, forms in known.items() if tag[0] in "NV")))


def all_forms(words: Iterable[str]) -> list[str]:
    return sorted(set().union(*map(inflections, words)))


@lru_cache(maxsize=100_000)
def singular(noun: str) -> str:
    lemmas = lemminflect.getAllLemmas(noun, "NOUN") or {"NOUN": (re.sub("(?<=[^sui])s$", "", noun),)}
    return min(lemmas["NOUN"], key=len)


@lru_cache(maxsize=100_000)
def plurals(noun: str) -> tuple[str, ...]:
    return lemminflect.getInflection(noun, "NNS")


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression, in the syntax that RE2 and Java share, for any of the phrases as whole words."""
    choices = (r"\PL{1,3}".join(re.findall(r"\w+", phrase)) for phrase in sorted(phrases))
    return rf"(?i:(?:^|[^\pL\pN])(?:{'|'.join(choices)})(?:$|[^\pL\pN]))"
