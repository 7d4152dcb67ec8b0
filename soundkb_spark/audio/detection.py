"""From a recording to stretches of broad concepts, and from those, under any cut, to detections and occurrences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from soundkb_spark.audio.detectors import Forests, Linear
from soundkb_spark.audio.features import Front, Steps, window_edges, windows
from soundkb_spark.audio.hierarchy import Subconcept, distances_to
from soundkb_spark.audio.spaces import Space

THRESHOLD = 0.5
# The soft recipe keeps doubtful pieces too, and shares each among the sub-concepts near it.
PIECE_STEPS, FAINTEST, TEMPERATURE = 5, 0.03, 0.5
SMOOTHED_PIECES = 5

Vocabulary = Mapping[str, Sequence[Subconcept]]


class Stretch(NamedTuple):
    onset: float
    offset: float
    concept: str
    confidence: float
    descriptor: np.ndarray


class Detection(NamedTuple):
    onset: float
    offset: float
    concept: str
    subconcept: str
    confidence: float


@dataclass(frozen=True)
class Listener:
    """All that is needed to label a new recording, apart from the cut."""

    front: Front
    spaces: Mapping[str, Space]  # by concept, in the detectors' order
    detectors: Linear | Forests
    is_soft: bool

    def stretches(self, blocks: Iterable[Steps]) -> Iterator[Stretch]:
        at = 0
        for steps in blocks:
            scores = self.detectors.score(windows(steps)) * (steps.weights > 0)[:, None]
            described: dict[tuple[int, int], np.ndarray] = {}
            for (concept, space), column in zip(self.spaces.items(), scores.T, strict=True):
                for start, end, span in self._pieces(column) if self.is_soft else _runs(column >= THRESHOLD):
                    if span not in described:
                        described[span] = self.front.describe(self.front.sums(steps, *span))
                    confidence = round(float(column[start:end].mean()), 4)
                    yield Stretch((at + start) / 10, (at + end) / 10, concept, confidence, space.place(described[span]))
            at += len(scores)

    def _pieces(self, scores: np.ndarray) -> Iterator[tuple[int, int, tuple[int, int]]]:
        """Each with the span that describes it: the window around its middle."""
        starts, ends = window_edges(len(scores))
        for start in range(0, len(scores), PIECE_STEPS):
            end = min(start + PIECE_STEPS, len(scores))
            if scores[start:end].mean() >= FAINTEST:
                yield start, end, (starts[middle := (start + end) // 2], ends[middle])


def _runs(holds: np.ndarray) -> Iterator[tuple[int, int, tuple[int, int]]]:
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).tolist()
    return ((start, end, (start, end)) for start, end in edges)


def occurrences(stretches: Iterable[Stretch], vocabulary: Vocabulary, is_soft: bool) -> dict[str, float]:
    """Each sub-concept's length, weighted by confidence, as a share of all."""
    weights: dict[str, float] = {}
    for concept, own in _by_concept(stretches).items():
        amounts = np.array([stretch.confidence * (stretch.offset - stretch.onset) for stretch in own])
        totals = amounts @ _memberships(own, vocabulary[concept], is_soft)
        weights |= {part.name: total for part, total in zip(vocabulary[concept], totals.tolist(), strict=True) if total}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def detections(stretches: Iterable[Stretch], vocabulary: Vocabulary, is_soft: bool) -> Iterator[Detection]:
    for concept, own in _by_concept(stretch for stretch in stretches if stretch.confidence >= THRESHOLD).items():
        shares = _memberships(own, vocabulary[concept], is_soft)
        starts = [number for number in range(1, len(own)) if abs(own[number].onset - own[number - 1].offset) > 1e-6]
        for run in np.split(np.arange(len(own)), starts):
            best = uniform_filter1d(shares[run], SMOOTHED_PIECES if is_soft else 1, 0).argmax(1)
            for number, places in groupby(zip(best.tolist(), run.tolist(), strict=True), lambda pair: pair[0]):
                joined = [own[place] for _, place in places]
                confidence = round(float(np.mean([stretch.confidence for stretch in joined])), 4)
                yield Detection(
                    joined[0].onset, joined[-1].offset, concept, vocabulary[concept][number].name, confidence
                )


def _memberships(stretches: Sequence[Stretch], subconcepts: Sequence[Subconcept], is_soft: bool) -> np.ndarray:
    distances = distances_to(subconcepts, np.array([stretch.descriptor for stretch in stretches]))
    if not is_soft:
        return np.eye(len(subconcepts))[distances.argmin(1)]
    nearest = distances.min(1, keepdims=True)
    closeness = np.exp((nearest - distances) / (TEMPERATURE * nearest + 1e-9))
    return closeness / closeness.sum(1, keepdims=True)


def _by_concept(stretches: Iterable[Stretch]) -> dict[str, list[Stretch]]:
    grouped = defaultdict(list)
    for stretch in sorted(stretches, key=lambda stretch: stretch[:3]):
        grouped[stretch.concept].append(stretch)
    return grouped
