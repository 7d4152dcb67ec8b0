"""One pass over a labelled recording: a descriptor for each segment, and windows for the detectors to learn from."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from soundkb_spark.audio.features import Front, Steps, window_edges, windows
from soundkb_spark.audio.labels import Segment

WINDOW_EVERY = 5
WINDOWS = 24_000
# A clip's label does not hold for the stretches of it that are this much quieter than the rest.
QUIET_DB = 45
BACKGROUND = ""


class Described(NamedTuple):
    segment: Segment
    vector: np.ndarray


class Window(NamedTuple):
    concepts: list[str]  # none for background
    vector: np.ndarray


def window_quota(segments: Sequence[Segment]) -> tuple[int, dict[str, float]]:
    """How many windows each concept gets, and the share of its windows that is sure to give as many."""
    counts = Counter(segment.concept for segment in segments) + Counter({BACKGROUND: len({s.file for s in segments})})
    quota = WINDOWS // len(counts) + 1
    return quota, {concept: min(1, quota / count) for concept, count in counts.items()}


def survey(
    blocks: Iterable[Steps], segments: Sequence[Segment], front: Front, shares: Mapping[str, float]
) -> Iterator[Described | Window]:
    """A segment that is silent, or past the recording's end, gives nothing."""
    firsts = np.array([int(10 * segment.onset) for segment in segments])
    lasts = np.maximum(np.ceil([10 * min(segment.offset, 1e9) - 1e-6 for segment in segments]).astype(int), firsts + 1)
    sums: dict[int, np.ndarray] = {}
    heard: set[int] = set()
    random = np.random.default_rng(zlib.crc32(segments[0].file.rpartition("/")[2].encode()))
    at = 0

    def finish(numbers: Iterable[int]) -> Iterator[Described]:
        for number in list(numbers):
            total = sums.pop(number)
            if number in heard:
                segment = segments[number]
                yield Described(segment._replace(offset=min(segment.offset, at / 10)), front.describe(total))

    for steps in blocks:
        count = len(steps.loudness)
        labels = defaultdict(set)
        for number in np.flatnonzero((firsts < at + count) & (lasts > at)).tolist():
            start, end = max(firsts[number] - at, 0), min(lasts[number] - at, count)
            sums[number] = sums.get(number, 0) + front.sums(steps, start, end)
            if steps.weights[start:end].any():
                heard.add(number)
            for step in range(start, end):
                labels[step].add(segments[number].concept)
        # A segment shorter than the spacing still gets a window, at its middle.
        middles = ((firsts + lasts) // 2 - at)[lasts - firsts < WINDOW_EVERY]
        chosen = {
            *range(min(WINDOW_EVERY // 2, count - 1), count, WINDOW_EVERY),
            *middles[(middles >= 0) & (middles < count)].tolist(),
        }
        vectors, (starts, ends) = windows(steps), window_edges(count)
        for step in sorted(chosen):
            concepts = sorted(labels[step])
            is_audible = steps.loudness[starts[step] : ends[step]].max() > steps.loudness.max() - QUIET_DB
            share = max(shares[concept] for concept in concepts or [BACKGROUND])
            if random.random() < share and (is_audible or not concepts) and vectors[step].any():
                yield Window(concepts, vectors[step])
        at += count
        yield from finish(number for number in sums if lasts[number] <= at)
    yield from finish(sums)
