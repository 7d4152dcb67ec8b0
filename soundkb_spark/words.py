"""English word forms."""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache


class _WithoutSpacy:
    """Where spaCy is installed, lemminflect imports it, and torch with it: two seconds in every worker."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "spacy":
            raise ImportError(name)

    def __enter__(self) -> None:
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)


with _WithoutSpacy():
    import lemminflect


@lru_cache(maxsize=100_000)
def inflections(word: str) -> frozenset[str]:
    """The word with its plural and verb forms: ring, rings, rang, rung, ringing. A phrase stays as it is."""
    if " " in word:
        return frozenset({word})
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


@lru_cache(maxsize=100_000)
def verb_lemma(verb: str) -> str:
    if known := lemminflect.getAllLemmas(verb, "VERB"):
        return known["VERB"][0]
    is_inflected = re.fullmatch("[a-z]{3,}(ing|ed|[^s]s)", verb)
    return lemminflect.getAllLemmasOOV(verb, "VERB")["VERB"][0] if is_inflected else verb


@lru_cache(maxsize=100_000)
def gerund(verb: str) -> str:
    """The -ing form of any form of a verb."""
    if (verb.endswith("ing") and verb_lemma(verb) != verb) or not verb.isalpha():
        return verb
    return lemminflect.getInflection(verb_lemma(verb), "VBG")[0]


@lru_cache(maxsize=100_000)
def can_be_verb(word: str) -> bool:
    return "VERB" in lemminflect.getAllLemmas(word)


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression, in the syntax of RE2, for any of the phrases as whole words. A final * is any ending."""
    choices = (r"\W{1,3}".join(re.findall(r"\w+", text)) + r"\w*" * text.endswith("*") for text in sorted(phrases))
    return rf"(?i:(?:^|[^\pL\pN])(?:{'|'.join(choices)})(?:$|[^\pL\pN]))"
