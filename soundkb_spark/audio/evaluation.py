"""Both recipes on ESC-50: sub-concepts against its fine classes, events in clips, and events in long mixtures."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pyspark.sql import SparkSession
from sklearn.metrics import adjusted_mutual_info_score, f1_score

from soundkb_spark.audio.decoding import BLOCK_STEPS, RATE, STEP
from soundkb_spark.audio.detection import Listener, Stretch, detections
from soundkb_spark.audio.discovery import cut_all, discover
from soundkb_spark.audio.events import CUTS, Scores, best_cut, occurrence_matrix, score_events
from soundkb_spark.audio.features import Front, Steps, read_steps
from soundkb_spark.audio.hierarchy import BROAD, Tree, assign_leaves
from soundkb_spark.audio.labels import Segment
from soundkb_spark.audio.stage import Recording, make_front, spread_out
from soundkb_spark.audio.survey import Described, Window, survey, window_quota
from soundkb_spark.audio.synthesis import mix
from soundkb_spark.corpus.inputs import Shard, list_shards
from soundkb_spark.settings import AudioSettings
from soundkb_spark.sheets import read_sheet

PAPER = AudioSettings(
    descriptors="lda", linkage="complete", cut_by="share", min_share=0.05, detector="forest", occurrences="hard"
)
# Each class is in two events, so no one sound gives an event away.
EVENTS = (
    ("dog", "rain"),
    ("rain", "chainsaw"),
    ("chainsaw", "crying_baby"),
    ("crying_baby", "helicopter"),
    ("helicopter", "dog"),
)
OTHER_SOUNDS = ("rooster", "sea_waves", "crackling_fire", "clock_tick", "sneezing")
MIXTURES = {"seed": ((1, 2), 15), "train": ((3, 4), 30), "test": ((5,), 25)}
MIXTURE_SECONDS = 60

Tracks = Mapping[str, Sequence[Steps]]


class Clip(NamedTuple):
    file: Shard
    fold: int
    category: str
    broad: str
    esc10: bool


class Mixture(NamedTuple):
    name: str
    part: str
    event: int
    placed: list[tuple[Clip, float]]


def read_clips(folder: Path) -> list[Clip]:
    """Only the first fold that a source recording is in keeps it."""
    files = {shard.path.rpartition("/")[2]: shard for shard in list_shards([str(folder)])}
    columns = {
        name: (name.replace("_", ""),) for name in ("filename", "fold", "category", "broad", "esc10", "src_file")
    }
    rows = sorted((row.cells for row in read_sheet(folder / "meta.csv", columns)), key=lambda row: row["fold"] != "4")
    fold_of: dict[str, str] = {}
    return [
        Clip(files[row["filename"]], int(row["fold"]), row["category"], row["broad"], row["esc10"].lower() == "true")
        for row in rows
        if row["filename"] in files and fold_of.setdefault(row["src_file"], row["fold"]) == row["fold"]
    ]


def evaluate(spark: SparkSession, clips: Sequence[Clip], settings: AudioSettings) -> dict[str, float]:
    front = make_front(spark, [clip.file for clip in clips], settings)
    tracks = _tracks(spark, {clip.file.path: partial(_clip_blocks, clip) for clip in clips}, front)
    results = {"fold 4: AMI within a broad concept": fine_agreement(clips, tracks, front, settings)}
    broad, chosen = np.mean([clip_events(clips, tracks, front, settings, turn) for turn in range(5)], 0)
    results |= {"ESC-10: MAP, broad concepts": broad[0], "ESC-10: MAP": chosen[0], "ESC-10: normalised MAP": chosen[1]}
    results |= mixture_scores(spark, [clip for clip in clips if clip.esc10], front, settings)
    return {name: round(float(value), 3) for name, value in results.items()}


def fine_agreement(clips: Sequence[Clip], tracks: Tracks, front: Front, settings: AudioSettings) -> float:
    category = {clip.file.path.rpartition("/")[2]: clip.category for clip in clips}
    trees, _ = _discover(_whole(clip for clip in clips if clip.fold == 4), tracks, front, settings)
    vocabulary = cut_all(trees, None, settings)
    truths = ([category[key.split()[0]] for key in tree.keys] for tree in trees)
    found = (assign_leaves(tree, vocabulary[tree.concept]) for tree in trees)
    return float(np.mean(list(map(adjusted_mutual_info_score, truths, found))))


def clip_events(
    clips: Sequence[Clip], tracks: Tracks, front: Front, settings: AudioSettings, turn: int
) -> tuple[Scores, Scores]:
    """Two folds seed, two train and one tests. An event is a fine class."""
    place = {clip: (clip.fold - turn) % 5 for clip in clips if clip.esc10}
    trees, listener = _discover(_whole(clip for clip in place if place[clip] < 2), tracks, front, settings)
    rest = [clip for clip in place if place[clip] >= 2]
    stretches = [list(listener.stretches(tracks[clip.file.path])) for clip in rest]
    return _event_scores(trees, stretches, [c.category for c in rest], [place[c] == 4 for c in rest], settings)


def mixture_scores(
    spark: SparkSession, clips: Sequence[Clip], front: Front, settings: AudioSettings
) -> dict[str, float]:
    mixtures = list(_mixtures(clips))
    tracks = _tracks(spark, {mixture.name: partial(_mixture_blocks, mixture) for mixture in mixtures}, front)
    truth = {mixture.name: list(_timed(mixture)) for mixture in mixtures}
    seeds = [segment for mixture in mixtures if mixture.part == "seed" for segment in truth[mixture.name]]
    trees, listener = _discover(seeds, tracks, front, settings)
    rest = [mixture for mixture in mixtures if mixture.part != "seed"]
    stretches = [list(listener.stretches(tracks[mixture.name])) for mixture in rest]
    _, chosen = _event_scores(trees, stretches, [m.event for m in rest], [m.part == "test" for m in rest], settings)
    vocabulary = cut_all(trees, BROAD, settings)
    tested = [(truth[m.name], found) for m, found in zip(rest, stretches, strict=True) if m.part == "test"]
    true = [_by_second(segments, list(vocabulary)) for segments, _ in tested]
    said = [_by_second(detections(found, vocabulary, listener.is_soft), list(vocabulary)) for _, found in tested]
    return {"mixtures: MAP": chosen.plain, "mixtures: F1 of 1 s segments": f1_score(np.ravel(true), np.ravel(said))}


def _discover(
    segments: Sequence[Segment], tracks: Tracks, front: Front, settings: AudioSettings
) -> tuple[list[Tree], Listener]:
    by_file, by_concept, windows = defaultdict(list), defaultdict(list), list[Window]()
    for segment in segments:
        by_file[segment.file].append(segment)
    shares = window_quota(segments)[1]
    for found in (found for file, own in by_file.items() for found in survey(tracks[file], own, front, shares)):
        if isinstance(found, Described):
            by_concept[found.segment.concept].append(found)
        else:
            windows.append(found)
    return discover(by_concept.values(), windows, front, settings)


def _event_scores(
    trees: Sequence[Tree],
    clips: Sequence[Sequence[Stretch]],
    events: Sequence[Any],
    is_test: Sequence[bool],
    settings: AudioSettings,
) -> tuple[Scores, Scores]:
    """The test scores of the broad vocabulary, and of the one that the training clips choose."""
    truth = np.array(events)[:, None] == np.unique(events)
    train, test = {}, {}
    for share in CUTS[settings.linkage]:
        features = occurrence_matrix(clips, cut_all(trees, share, settings), settings.occurrences == "soft")
        train[share], test[share] = score_events(features, truth, np.array(is_test))
    return test[BROAD] or train[BROAD], test[best_cut(train)] or train[BROAD]


def _tracks(spark: SparkSession, sources: Mapping[str, Callable[[], list[np.ndarray]]], front: Front) -> Tracks:
    shared = spark.sparkContext.broadcast(front)
    return (
        spread_out(spark, list(sources.items()), 0)
        .mapValues(lambda load: list(read_steps(load(), shared.value)))
        .collectAsMap()
    )


def _whole(clips: Iterable[Clip]) -> list[Segment]:
    return [Segment(clip.file.path, 0, math.inf, clip.broad) for clip in clips]


def _clip_blocks(clip: Clip) -> list[np.ndarray]:
    return list(Recording(clip.file).samples())


def _mixtures(clips: Sequence[Clip]) -> Iterator[Mixture]:
    """Twelve clips each, at random times: two of each of its event's sounds, one of another event's, seven others."""
    random = np.random.default_rng(0)
    for part, (folds, count) in MIXTURES.items():
        for number in range(count):
            event = EVENTS[number % len(EVENTS)]
            decoy = random.choice([first for first, _ in EVENTS if first not in event])
            pools = (
                [c for c in clips if c.fold in folds and c.category == sound]
                for sound in (*event, *event, decoy, *random.choice(OTHER_SOUNDS, 7))
            )
            placed = [(pool[random.integers(len(pool))], random.uniform(0, MIXTURE_SECONDS - 5)) for pool in pools]
            yield Mixture(f"{part}-{number}", part, number % len(EVENTS), placed)


def _mixture_blocks(mixture: Mixture) -> list[np.ndarray]:
    clips = [_clip_blocks(clip)[0] for clip, _ in mixture.placed]
    samples = mix(
        [0.3 * clip / np.abs(clip).max() for clip in clips], [at for _, at in mixture.placed], MIXTURE_SECONDS
    )
    samples += np.random.default_rng(0).normal(0, 0.001, len(samples))
    return np.split(samples, MIXTURE_SECONDS * RATE // (BLOCK_STEPS * STEP))


def _timed(mixture: Mixture) -> Iterator[Segment]:
    """Each clip from its first loud step to its last: many end in silence."""
    for clip, at in mixture.placed:
        samples = _clip_blocks(clip)[0]
        power = np.square(samples[: len(samples) // STEP * STEP].reshape(-1, STEP)).mean(1)
        loud = np.flatnonzero(power > power.max() / 1000)
        yield Segment(mixture.name, at + loud[0] / 10, at + (loud[-1] + 1) / 10, clip.broad)


def _by_second(found: Iterable[Any], concepts: list[str]) -> np.ndarray:
    grid = np.zeros((len(concepts), MIXTURE_SECONDS), bool)
    for one in found:
        grid[concepts.index(one.concept), int(one.onset) : math.ceil(one.offset)] = True
    return grid
