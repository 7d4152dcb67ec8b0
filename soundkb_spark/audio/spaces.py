"""The space in which one concept's segments are compared."""

from typing import NamedTuple

import numpy as np

# Chosen on the ESC-10 clips outside fold 4: few components, each weighed by less than its full spread.
COMPONENTS, SPREAD_POWER = 24, 0.6


class Space(NamedTuple):
    mean: np.ndarray
    axes: np.ndarray  # empty for descriptors that are compared as they are

    def place(self, vectors: np.ndarray) -> np.ndarray:
        if not self.axes.size:
            return vectors
        placed = (vectors - self.mean).astype(float) @ self.axes
        return (placed / np.linalg.norm(placed, axis=-1, keepdims=True).clip(1e-9)).astype(np.float32)


AS_THEY_ARE = Space(np.zeros(0, np.float32), np.zeros(0, np.float32))


def principal_space(
    vectors: np.ndarray, scale: np.ndarray, components: int = COMPONENTS, power: float = SPREAD_POWER
) -> Space:
    """`scale` is each value's spread over all concepts. With `power` 0 the components are whitened."""
    from sklearn.utils.extmath import randomized_svd

    mean = vectors.mean(0)
    count = max(1, min(components, len(vectors) // 3, vectors.shape[1]))
    _, spreads, axes = randomized_svd((vectors - mean) / scale, count, n_iter=4, random_state=0)
    weights = (spreads / max(spreads[0], 1e-9)).clip(1e-3) ** (power - 1)
    return Space(mean, (axes.T * weights / scale[:, None]).astype(np.float32))


def spread(vectors: np.ndarray) -> np.ndarray:
    deviation = vectors.std(0)
    return deviation + 0.01 * deviation.mean() + 1e-6
