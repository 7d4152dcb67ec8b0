"""A linear model that drops most of the sentences whose cue has another sense, before they are stored or tagged."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise, repeat
from pathlib import Path

import numpy as np

from soundkb_spark.errors import UsageError
from soundkb_spark.models.files import MODELS

SHIPPED = MODELS / "sieve"
WEIGHTS_FILE = "sieve.npz"


def features_of(words: list[bytes]) -> Iterator[bytes]:
    """Each word, and each pair of neighbours, of a sentence as `words_of` gives it."""
    return chain(words, map(b" ".join, pairwise([b"^", *words, b"$"])))


class Sieve:
    def __init__(self, folder: Path) -> None:
        if not (folder / WEIGHTS_FILE).is_file():
            raise UsageError(f"{folder} holds no sieve. `soundkb train sieve` makes one.")
        with np.load(folder / WEIGHTS_FILE) as arrays:
            features = arrays["features"].tobytes().split(b"\n")
            self._weights = dict(zip(features, arrays["weights"].tolist(), strict=True))
            self._threshold = float(arrays["threshold"])

    def passes(self, words: list[bytes]) -> bool:
        return sum(map(self._weights.get, features_of(words), repeat(0))) >= self._threshold


@lru_cache(maxsize=1)
def load_sieve(folder: Path) -> Sieve:
    return Sieve(folder)
