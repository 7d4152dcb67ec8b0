"""From described segments and windows, on the driver, to each concept's tree and a listener."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from soundkb_spark.audio.detection import Listener, Vocabulary
from soundkb_spark.audio.detectors import train_detectors
from soundkb_spark.audio.features import Encoded, Front
from soundkb_spark.audio.hierarchy import Tree, grow
from soundkb_spark.audio.spaces import AS_THEY_ARE, principal_space, spread
from soundkb_spark.audio.survey import Described, Window
from soundkb_spark.settings import AudioSettings


def discover(
    by_concept: Iterable[Sequence[Described]], windows: Sequence[Window], front: Front, settings: AudioSettings
) -> tuple[list[Tree], Listener]:
    """One concept's sample of segments is in memory at a time."""
    scale = spread(np.array([window.vector for window in windows]))
    trees, spaces = [], {}
    for described in by_concept:
        concept, vectors = described[0].segment.concept, np.array([one.vector for one in described])
        spaces[concept] = principal_space(vectors, scale) if isinstance(front, Encoded) else AS_THEY_ARE
        keys = [one.segment.key for one in described]
        trees.append(grow(concept, spaces[concept].place(vectors), keys, settings.linkage))
    detectors = train_detectors(windows, list(spaces), settings.detector)
    return trees, Listener(front, spaces, detectors, settings.occurrences == "soft")


def first_cut(tree: Tree, settings: AudioSettings) -> float:
    return tree.natural_cut() if settings.cut_by == "data" else settings.cut


def cut_all(trees: Iterable[Tree], share: float | None, settings: AudioSettings) -> Vocabulary:
    return {tree.concept: tree.cut(share or first_cut(tree, settings), settings.min_share) for tree in trees}


def priority(content: bytes) -> int:
    """Samples are taken by hash, so they don't depend on how the work was split."""
    return int.from_bytes(hashlib.blake2b(content, digest_size=7).digest())
