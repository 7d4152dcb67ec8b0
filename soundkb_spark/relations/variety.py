"""Keeping a scene's list varied and specific: waves, surf and breakers take one place between them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from soundkb_spark.concepts.keys import concept_key, stem
from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.settings import bundled

Row = dict[str, Any]

# Their sounds are told apart by what they do.
PEOPLE = "man woman people crowd boy girl mob multitude throng soldier human audience party populace child"
TIMES = "morning noon evening night midnight summer winter dance"
# A listener names these with no source. A bare "roar" or "squeal" says less, and scores less.
TELLING = "laugh music footstep footfall applause cheer sing song knock shout gunfire gunshot talk voice snore"
SOURCELESS_SHARE = 0.4
# "Murmur of the forest" is characteristic of a forest by its wording alone.
NAMING_SHARE = 0.4
# What near-synonyms add to the first one's score: this share of theirs, and at most as much again.
MERGED_SHARE = 0.25


class Gist(NamedTuple):
    """What makes a sound and what it is, each with its synonyms."""

    makers: set[str]
    sounds: set[str]
    worth: float
    is_scenes_own: bool = False

    def repeats(self, earlier: "Gist") -> bool:
        if self.makers and not (earlier.is_scenes_own and self.sounds & earlier.sounds - {"#scene"}):
            return not self.makers.isdisjoint(earlier.makers or earlier.sounds)
        return not self.sounds.isdisjoint(earlier.sounds | earlier.makers)


class Gists:
    def __init__(self, lexicon: Lexicon) -> None:
        self._sounds = _stems(lexicon.sound_nouns | lexicon.doings | lexicon.plain) - _stems(["bell", "siren", "drum"])
        self._idle = _stems([*lexicon.kinds, *lexicon.manners, *PEOPLE.split(), *TIMES.split()])
        self._telling = _stems(TELLING.split())
        self._signals = _stems(["whistle", "chime", "hoot", "honk"])

    def of(self, concept: str, scene_words: Iterable[str] = ()) -> Gist:
        """The scene is no maker in its own list: "hum of the city" and "murmur of the city" are one sound."""
        scene = _stems(scene_words)
        scene |= {first for first, second in pairwise(map(stem, concept.split())) if second in scene} - self._sounds
        words = set(concept_key(concept).split()) - self._idle
        makers, sounds = words - scene - self._sounds, (words - scene) & self._sounds
        is_vague = not makers and sounds.isdisjoint(self._telling) and words != {"thunder"}
        if words.isdisjoint(scene):
            return Gist(with_synonyms(makers), with_synonyms(sounds), SOURCELESS_SHARE if is_vague else 1)
        own_noise = {"#scene"} if is_vague and sounds.isdisjoint(self._signals) else set()
        return Gist(with_synonyms(makers), with_synonyms(sounds) | own_noise, NAMING_SHARE, is_vague)


def vary(facts: Iterable[Row], gists: Gists, scene_words: Sequence[str]) -> Iterator[Row]:
    """From one scene's facts: each that has no better near-synonym, with those that it stands for."""
    found = [(gists.of(fact["concept"], scene_words), fact) for fact in facts]
    weighed = [(gist, fact | {"score": fact["score"] * gist.worth}) for gist, fact in found]
    kept: list[tuple[Gist, list[Row]]] = []
    for gist, fact in sorted(weighed, key=lambda pair: -pair[1]["score"]):
        if group := next((group for earlier, group in kept if gist.repeats(earlier)), None):
            group.append(fact)
        else:
            kept.append((gist, [fact]))
    for _, (first, *others) in kept:
        gain = min(first["score"], MERGED_SHARE * sum(other["score"] for other in others))
        yield first | {"score": round(first["score"] + gain, 4), "similar": [other["concept"] for other in others]}


def _stems(words: Iterable[str]) -> set[str]:
    return set(map(stem, words))


def with_synonyms(stems: set[str]) -> set[str]:
    return stems.union(*(_groups().get(word, ()) for word in stems))


@cache
def _groups() -> dict[str, set[str]]:
    groups: dict[str, set[str]] = {}
    for number, line in enumerate(bundled("synonyms")):
        for word in _stems(line.split(", ")):
            groups.setdefault(word, set()).add(f"#{number}")
    return groups
