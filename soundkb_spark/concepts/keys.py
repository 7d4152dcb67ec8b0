"""The key that a concept's variants share: "barking dogs", "a dog barking" and "the bark of a dog" have one."""

import re
from functools import lru_cache

_IGNORED = {"a", "an", "the", "of", "s", "being"}
_IRREGULAR = {
    "children": "child", "men": "man", "women": "woman", "feet": "foot", "teeth": "tooth", "geese": "goose",
    "mice": "mouse", "oxen": "ox", "hooves": "hoof", "leaves": "leaf", "wolves": "wolf", "knives": "knife",
    "calves": "calf", "buses": "bus", "echoes": "echo", "laughter": "laugh", "whirr": "whir", "whizz": "whiz",
    "clamor": "clamour", "clangor": "clangour", "blown": "blow", "broken": "break", "rung": "ring", "sung": "sing",
    "struck": "strike", "drawn": "draw", "torn": "tear", "beaten": "beat", "shaken": "shake", "evening": "evening",
}  # fmt: skip
_ONE_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiou][^aeiouwxy]")


def concept_key(phrase: str) -> str:
    words = _words(phrase)
    if len(words) == 1 and words[0].endswith("ing"):  # with no source beside it, "firing" is not "fire"
        return words[0]
    return stems_key(phrase)


def stems_key(phrase: str) -> str:
    return " ".join(sorted(set(map(stem, _words(phrase)))))


def _words(phrase: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", phrase.lower()) if word not in _IGNORED]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Inflection only, by rule: a query has no time to load a dictionary, and Porter makes "engineer" an engine."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = re.sub("(?<=..[^sui])s$", "", word)
    if verb := re.fullmatch("(.*[aeiouy].*)(?:ing|(?<!e)ed)", word):
        word = verb[1] + "e" if _ONE_SHORT_SYLLABLE.fullmatch(verb[1]) else re.sub(r"([^aeioulsfz])\1$", r"\1", verb[1])
    if not _ONE_SHORT_SYLLABLE.fullmatch(word[:-1]):
        word = re.sub("(?<=..)e$", "", word)
    return _IRREGULAR.get(word) or re.sub("(?<=.[^aeiou])y$", "i", word)
