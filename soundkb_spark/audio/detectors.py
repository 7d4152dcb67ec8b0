"""A detector for each broad concept, trained by scikit-learn and kept as plain arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soundkb_spark.audio.spaces import Space, principal_space, spread
from soundkb_spark.audio.survey import Window

TREES, DEPTH = 50, 16
COMPONENTS, SPREAD_POWER, SOFTNESS = 192, 0.5, 10.0


class Linear(NamedTuple):
    """Logistic regressions on the windows' principal components."""

    mean: np.ndarray
    axes: np.ndarray
    weights: np.ndarray  # the last row is the bias

    def score(self, windows: np.ndarray) -> np.ndarray:
        logits = Space(self.mean, self.axes).place(windows) @ self.weights[:-1] + self.weights[-1]
        return 0.5 + 0.5 * np.tanh(logits / 2)


class Forests(NamedTuple):
    """The nodes of all trees in one list. A leaf is its own child."""

    roots: np.ndarray  # by concept and tree
    features: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray
    shares: np.ndarray

    def score(self, windows: np.ndarray) -> np.ndarray:
        nodes = np.broadcast_to(self.roots, (len(windows), *self.roots.shape))
        rows = np.arange(len(windows))[:, None, None]
        for _ in range(DEPTH):
            nodes = self.children[nodes, (windows[rows, self.features[nodes]] > self.thresholds[nodes]).astype(int)]
        return self.shares[nodes].mean(2)


def train_detectors(windows: Sequence[Window], concepts: Sequence[str], kind: str) -> Linear | Forests:
    vectors = np.array([window.vector for window in windows])
    targets = np.array([[concept in window.concepts for window in windows] for concept in concepts])
    return _train_forests(vectors, targets) if kind == "forest" else _train_linear(vectors, targets)


def _train_linear(vectors: np.ndarray, targets: np.ndarray) -> Linear:
    from sklearn.linear_model import LogisticRegression

    space = principal_space(vectors, spread(vectors), COMPONENTS, SPREAD_POWER)
    placed = space.place(vectors)
    weights = np.zeros((placed.shape[1] + 1, len(targets)), np.float32)
    for column, target in zip(weights.T, targets, strict=True):
        if target.all() or not target.any():  # nothing to tell it from
            column[-1] = 5 if target.any() else -5
        else:
            # Halfway to balanced classes, so that a rare concept still reaches 0.5.
            balance = {True: np.sqrt((~target).sum() / target.sum()), False: 1}
            model = LogisticRegression(C=SOFTNESS, class_weight=balance, max_iter=200).fit(placed, target)
            column[:] = [*model.coef_[0], *model.intercept_]
    return Linear(*space, weights)


def _train_forests(vectors: np.ndarray, targets: np.ndarray) -> Forests:
    from sklearn.ensemble import RandomForestClassifier

    roots, parts = [0], []
    for target in targets:
        forest = RandomForestClassifier(TREES, max_depth=DEPTH, min_samples_leaf=2, n_jobs=-1, random_state=0)
        for tree in (member.tree_ for member in forest.fit(vectors, target).estimators_):
            own = np.arange(tree.node_count)[:, None]
            children = np.c_[tree.children_left, tree.children_right]
            shares = tree.value[:, 0] @ forest.classes_.astype(float)
            parts.append(
                (tree.feature.clip(0), tree.threshold, np.where(children < 0, own, children) + roots[-1], shares)
            )
            roots.append(roots[-1] + tree.node_count)
    return Forests(np.reshape(roots[:-1], (-1, TREES)), *map(np.concatenate, zip(*parts, strict=True)))
