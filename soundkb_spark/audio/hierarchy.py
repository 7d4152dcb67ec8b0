"""A concept's tree of segments, and the sub-concepts that a cut of it gives."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

# A tree takes memory as the square of its leaves. A concept's other segments join the nearest centroid.
MAX_LEAVES = 2000
MAX_CLUSTERS = 40
MIN_SIZE = 2
EXEMPLARS = 3
# The silhouette keeps rising slowly as clusters shatter, so the coarsest cut that is nearly the best is taken.
NEARLY = 0.9
BROAD = 1.0


class Subconcept(NamedTuple):
    name: str
    centroid: np.ndarray
    leaves: np.ndarray  # the most central first


class Tree(NamedTuple):
    concept: str
    leaves: np.ndarray  # descriptors
    keys: Sequence[str]  # of the leaves' segments
    merges: np.ndarray  # as SciPy's linkage gives them

    def clusters(self, share: float) -> np.ndarray:
        """Cut at a share of the highest merge, which under complete linkage is the largest distance."""
        if len(self.leaves) < 2:
            return np.ones(len(self.leaves), int)
        return hierarchy.fcluster(self.merges, share * self.merges[-1, 2], "distance")

    def share_for(self, count: int) -> float:
        """The cut that leaves `count` clusters."""
        heights = np.r_[0, self.merges[:, 2]]
        if count < 2 or not heights[-1]:
            return BROAD
        count = min(count, len(self.leaves))
        return float((heights[-count] + heights[-count + 1]) / 2 / heights[-1])

    def natural_cut(self) -> float:
        from sklearn.metrics import silhouette_score

        distances = cdist(self.leaves, self.leaves)
        shares = [self.share_for(count) for count in range(2, min(MAX_CLUSTERS, len(self.leaves) // 3) + 1)]
        cuts = {share: labels for share in shares if (labels := self.clusters(share)).max() > 1}
        scores = {share: silhouette_score(distances, labels, metric="precomputed") for share, labels in cuts.items()}
        return max((share for share in scores if scores[share] >= NEARLY * max(scores.values())), default=BROAD)

    def cut(self, share: float, min_share: float) -> list[Subconcept]:
        """Rare clusters are dropped. Where fewer than two are left, the broad concept stays."""
        labels = self.clusters(share)
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        kept = sorted(
            (g for g in groups if len(g) >= max(MIN_SIZE, min_share * len(labels))), key=lambda g: (-len(g), g[0])
        )
        if len(kept) < 2:
            return [self._subconcept(self.concept, np.arange(len(labels)))]
        # Named by their members, so a name that a person gave can never pass to other sounds.
        digests = (
            hashlib.sha256("".join(sorted(self.keys[leaf] for leaf in g.tolist())).encode()).hexdigest() for g in kept
        )
        return [self._subconcept(f"{self.concept}-{digest[:5]}", g) for digest, g in zip(digests, kept, strict=True)]

    def _subconcept(self, name: str, leaves: np.ndarray) -> Subconcept:
        centroid = self.leaves[leaves].mean(0)
        order = np.linalg.norm(self.leaves[leaves] - centroid, axis=1).argsort(kind="stable")
        return Subconcept(name, centroid, leaves[order])


def grow(concept: str, leaves: np.ndarray, keys: Sequence[str], linkage: str) -> Tree:
    return Tree(concept, leaves, keys, hierarchy.linkage(leaves, linkage) if len(leaves) > 1 else np.zeros((0, 4)))


def distances_to(subconcepts: Sequence[Subconcept], descriptors: np.ndarray) -> np.ndarray:
    return cdist(descriptors, [subconcept.centroid for subconcept in subconcepts], "sqeuclidean")


def assign_leaves(tree: Tree, subconcepts: Sequence[Subconcept]) -> np.ndarray:
    """Each leaf's sub-concept: its own cluster, or the nearest if that was dropped."""
    numbers = distances_to(subconcepts, tree.leaves).argmin(1)
    for number, subconcept in enumerate(subconcepts):
        numbers[subconcept.leaves] = number
    return numbers
