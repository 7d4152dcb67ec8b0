"""The triggers and word classes that extraction goes by."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from soundkb_spark.errors import UsageError
from soundkb_spark.settings import bundled
from soundkb_spark.words import all_forms, plurals

TRIGGER_KINDS = ("general", "perception", "noun", "cry", "vague", "plain", "verb")
_ABSTRACT = re.compile(r"(?!conversation|instrument|regiment|explosion|station|harness).{3,}(ness|ment|[st]ion|ity)")


class Lexicon:
    """Each attribute is a set of word forms. triggers.txt and phrases.txt explain them."""

    def __init__(self, triggers: Iterable[str]) -> None:
        kinds = _read(triggers, TRIGGER_KINDS)
        self.general, self.perception = set(all_forms(kinds["general"])), set(all_forms(kinds["perception"]))
        self.cries, self.plain = _noun_forms(kinds["cry"]), _with_plurals(kinds["plain"])
        self.vague = _noun_forms(kinds["vague"])
        self.sound_nouns = _noun_forms(kinds["noun"]) | self.cries | self.vague
        self.sound_verbs = set(all_forms(kinds["noun"] | kinds["cry"] | kinds["vague"] | kinds["verb"]))
        self.triggers = self.general | self.perception | self.sound_nouns | self.sound_verbs | self.plain
        self._selecting = self.sound_nouns | _with_plurals(kinds["general"])

        classes = _read(bundled("phrases"))
        self.kinds, self.manners, self._moods = classes["kind"], classes["manner"], classes["mood"]
        self.things, self.happenings = classes["thing"], classes["happening"]
        self.doings = set(all_forms(classes["doing"])) | self.sound_verbs
        self.empty_verbs = set(all_forms(classes["empty"]))
        self.groups = _with_plurals(classes["group"])
        self.nameless = _with_plurals(classes["nothing"] | classes["person"] | kinds["general"])

    def is_sound(self, word: str) -> bool:
        return word in self.sound_nouns or word in self.plain

    def is_mood(self, word: str) -> bool:
        return word in self._moods or bool(_ABSTRACT.fullmatch(word))

    def selection(self) -> str:
        """Matches the sentences that are worth parsing for their triggers."""
        patterns = [rf"(?i:\b(?:{'|'.join(sorted(self._selecting))}) of\b)"] if self._selecting else []
        if self.perception:
            verbs = "|".join(sorted(map(re.escape, self.perception)))
            patterns.append(rf"(?i:\b(?:{verbs})(?: to)? (?:the|an?|some|\w+s) (?:[\w-]+ ){{0,3}}\w\w+ing\b)")
        return "|".join(patterns)


def _read(lines: Iterable[str], known: Collection[str] = ()) -> dict[str, set[str]]:
    kinds = defaultdict(set)
    for line in lines:
        kind, colon, words = line.partition(":")
        if known and (not colon or kind.strip() not in known):
            raise UsageError(f"Trigger line {line!r} must start with one of {', '.join(known)}, and a colon")
        kinds[kind.strip()].update(re.findall(r"\w+", words))
    if not any(kinds.values()):
        raise UsageError("The list of triggers is empty")
    return kinds


def _with_plurals(nouns: set[str]) -> set[str]:
    return nouns.union(*map(plurals, nouns))


def _noun_forms(words: set[str]) -> set[str]:
    """roar, roars, roaring"""
    return words | {form for form in all_forms(words) if form.endswith(("s", "ing"))}
