"""Telling events from what occurs in a clip, and choosing the vocabulary that does it best."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score
from sklearn.metrics.pairwise import additive_chi2_kernel

from soundkb_spark.audio.detection import Stretch, Vocabulary, occurrences
from soundkb_spark.audio.hierarchy import BROAD

RIDGE = 0.3
# The kernel matrix takes memory as the square of this.
MAX_CLIPS = 10_000
# Shares of the highest merge. Ward's top merges stand far above the rest.
CUTS = {"complete": (BROAD, 0.9, 0.7, 0.5), "ward": (BROAD, 0.7, 0.5, 0.4, 0.3)}


class Scores(NamedTuple):
    plain: float
    normalised: float  # each event's AP as (AP − share of positives) / (1 − that share): chance is 0, perfect 1


def occurrence_matrix(clips: Sequence[Sequence[Stretch]], vocabulary: Vocabulary, is_soft: bool) -> np.ndarray:
    names = [subconcept.name for subconcepts in vocabulary.values() for subconcept in subconcepts]
    found = (occurrences(stretches, vocabulary, is_soft) for stretches in clips)
    return np.array([[weights.get(name, 0.0) for name in names] for weights in found])


def score_events(features: np.ndarray, events: np.ndarray, is_test: np.ndarray) -> tuple[Scores, Scores | None]:
    """One-against-all χ² kernel ridge regression: leave-one-out on the training clips, and then on the test clips."""
    train, targets = features[~is_test], events[~is_test].astype(float)
    distances = -additive_chi2_kernel(train)
    width = max(distances.mean(), 1e-9)
    inverse = np.linalg.inv(np.exp(-distances / width) + RIDGE * np.eye(len(train)))
    duals = inverse @ targets
    left_out = mean_precision(targets, targets - duals / inverse.diagonal()[:, None])
    if not is_test.any():
        return left_out, None
    return left_out, mean_precision(
        events[is_test], np.exp(additive_chi2_kernel(features[is_test], train) / width) @ duals
    )


def mean_precision(events: np.ndarray, scores: np.ndarray) -> Scores:
    columns = [(truth, score) for truth, score in zip(events.T, scores.T, strict=True) if 0 < truth.mean() < 1]
    pairs = np.array([(average_precision_score(truth, score), truth.mean()) for truth, score in columns] or [(0, 0)])
    precision, chance = pairs.T
    return Scores(round(float(precision.mean()), 3), round(float(((precision - chance) / (1 - chance)).mean()), 3))


def best_cut(training_scores: Mapping[float, Scores]) -> float:
    """By the training clips alone; the coarser wins a tie."""
    return max(training_scores, key=lambda share: (training_scores[share].normalised, share))
