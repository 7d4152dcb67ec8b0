"""The order of one scene's sounds: the most typical first, and no source or action over and over."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# A fact's score is a product. These are the powers of its factors.
WEIGHT_POWER = 0.35
LIFT_POWER = 0.6
SOURCE_LIFT_POWER = 0.6
SURENESS_POWER = 2.0
TYPICALITY_POWER = 1.1
# Lift is a weight over the weight that the other scenes lead one to expect. This is added to both, to damp one-offs.
LIFT_SMOOTHING = 0.15
# What is left of a score for each higher sound that it repeats, and for each that is only akin to it.
REPEATED, AKIN = 0.15, 0.3
MIN_TYPICALITY = 0.002
# A fact is half convincing when its weight exceeds expectation by this much, plus this share of its scene's.
CONVINCING_WEIGHT, CONVINCING_SHARE = 1.0, 0.15
# Added to the other scenes' weight, so that in a corpus of one scene nothing is expected.
BACKGROUND = 100.0


class Heard(NamedTuple):
    """A fact, with the sums of weights of all facts, its scene's, its sound's, its source's, and its source's here."""

    concept: str
    source: str
    action: str | None
    category: str
    support: int
    sureness: float
    weight: float
    all_weight: float
    scene_weight: float
    sound_weight: float
    source_weight: float
    source_here_weight: float

    @property
    def is_bare(self) -> bool:
        """Whether the sound has no source, and goes by its action."""
        return self.source == self.action

    def expected(self, here: float, everywhere: float) -> float:
        """The weight that a sound or source would have here, were it as common as in the other scenes."""
        return self.scene_weight * (everywhere - here) / (self.all_weight - self.scene_weight + BACKGROUND)


def rank_sounds(facts: Sequence[Heard], typical: Sequence[float] | None) -> Iterator[tuple[Heard, float]]:
    """The best first. `typical` has each fact's typicality, unless that is turned off."""
    scores = [_by_counts(fact) for fact in facts]
    if typical is not None:
        scores = [
            score * _by_typicality(*pair) for score, pair in zip(scores, zip(facts, typical, strict=True), strict=True)
        ]
    placed = Counter[tuple[object, ...]]()
    waiting = sorted((-score, number) for number, score in enumerate(scores))
    while waiting:
        best, number = heapq.heappop(waiting)
        fact = facts[number]
        # With its source or without, an action is much the same to a listener: "beeping", "monitor beeping".
        repeats = placed["source", fact.source] + placed["action", fact.action, not fact.is_bare]
        akin = placed["kind", fact.category, fact.action]
        score = scores[number] * REPEATED ** min(repeats, 2) * AKIN ** min(akin, 2)
        if score < -best:  # a sound that was placed meanwhile has lowered it
            heapq.heappush(waiting, (-score, number))
            continue
        placed["source", fact.source] += 1
        placed["kind", fact.category, fact.action] += fact.action is not None
        placed["action", fact.action, fact.is_bare] = 1
        yield fact, float(f"{score:.4g}")


def _by_counts(fact: Heard) -> float:
    def lift(here: float, everywhere: float) -> float:
        return (here + LIFT_SMOOTHING) / (fact.expected(here, everywhere) + LIFT_SMOOTHING)

    factors = [
        fact.weight**WEIGHT_POWER,
        lift(fact.weight, fact.sound_weight) ** LIFT_POWER,
        lift(fact.source_here_weight, fact.source_weight) ** SOURCE_LIFT_POWER,
        fact.sureness**SURENESS_POWER,
    ]
    return math.prod(factors)


def _by_typicality(fact: Heard, typicality: float) -> float:
    """A sound that fills much of its scene, and not for being common anywhere, is typical whatever the model says."""
    excess = max(0.0, fact.weight - 3 * fact.expected(fact.weight, fact.sound_weight))
    conviction = excess / (excess + CONVINCING_WEIGHT + CONVINCING_SHARE * fact.scene_weight)
    return max(typicality, MIN_TYPICALITY, conviction**2) ** TYPICALITY_POWER
