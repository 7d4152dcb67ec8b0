"""A learned sense of how typical a sound is of a scene. Training is in `training`.

It is kernel ridge regression from the names of labelled scenes to their sounds, so a new scene takes after the like
ones. A logistic regression joins that with how near the scene's name is to the sound's source.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from soundkb_spark.concepts.classifier import PhraseEncoder
from soundkb_spark.models.vectors import load_vectors
from soundkb_spark.relations.lstm import model_file

SHARPNESS, RIDGE = 3.0, 0.3
OTHER_NAMES_WEIGHT, USAGE_WEIGHT = 0.6, 0.6
FLOOR = 0.02


class Sound(NamedTuple):
    source: str  # or the action of a sound that has none
    action: str | None
    category: str

    def levels(self) -> list[str]:
        """Its keys, from the narrowest to the broadest."""
        return [f"{self.source}/{self.action}", self.source, f"/{self.action}", self.category]


class Meanings:
    """Unit vectors of names, in two parts: what a name means, by the phrase encoder, and its use, by word2vec."""

    def __init__(self) -> None:
        self._encoder = PhraseEncoder(threads=1)
        words, self._matrix = load_vectors(None)
        self._rows = {word: row for row, word in enumerate(words)}
        self._known: dict[str, np.ndarray] = {}
        self.usage_width = self._matrix.shape[1]

    def of_names(self, names: Sequence[str]) -> np.ndarray:
        new = [name for name in dict.fromkeys(names) if name not in self._known]
        for name, meaning in zip(new, self._encoder.embed(new), strict=True):
            usage = self._matrix[[self._rows[word] for word in name.split() if word in self._rows]].sum(0)
            self._known[name] = np.concatenate([meaning, USAGE_WEIGHT * _unit(usage)]).astype(float)
        return np.array([self._known[name] for name in names])

    def of_scene(self, names: Sequence[str]) -> np.ndarray:
        """From its name, and then its other names."""
        first, *others = self.of_names(names)
        return _unit(first + OTHER_NAMES_WEIGHT * np.mean(others, 0) if others else first)


class Typicality:
    """`listed` says, for each labelled scene and each key of a sound, how high on its list that is, from 0 to 1."""

    def __init__(self, scenes: np.ndarray, keys: list[str], listed: np.ndarray, weights: np.ndarray) -> None:
        self.meanings = Meanings()
        self.scenes, self.weights = scenes, weights
        self._columns = {key: column for column, key in enumerate(keys)}
        self.listed = np.hstack([listed, np.zeros((len(listed), 1))])  # the last column is for an unknown key
        self._usual = self.listed.mean(0)
        self.inverse = np.linalg.inv(_kernel(scenes, scenes) + RIDGE * np.eye(len(scenes)))

    def judge(self, names: Sequence[str], sounds: Sequence[Sound]) -> list[float]:
        """For a scene with these names, the probability that a listener would list each sound."""
        scene = self.meanings.of_scene(names)
        logits = self.features(scene, self.inverse @ _kernel(self.scenes, scene), sounds) @ self.weights
        return (1 / (1 + np.exp(-logits))).round(4).tolist()

    def features(self, scene: np.ndarray, shares: np.ndarray, sounds: Sequence[Sound]) -> np.ndarray:
        """A row for each sound. `shares` says how much each labelled scene's list counts."""
        columns = np.array([[self._columns.get(key, -1) for key in sound.levels()] for sound in sounds])
        expected = self._usual + shares @ self.listed - shares.sum() * self._usual
        products = self.meanings.of_names([sound.source for sound in sounds]) * scene
        nearness = [part.sum(1) for part in np.split(products, [-self.meanings.usage_width], 1)]
        logs = [np.log(FLOOR + part[columns].clip(0)) for part in (expected, self._usual)]
        return np.column_stack([*logs, *nearness, np.ones(len(sounds))])


@lru_cache(maxsize=1)
def load_typicality(folder: Path) -> Typicality:
    with np.load(model_file(folder, "typicality")) as arrays:
        keys = str(arrays["keys"]).split("\n")
        return Typicality(arrays["scenes"].astype(float), keys, arrays["listed"] / 255, arrays["weights"])


def _kernel(many: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * (many @ other.T - 1))


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
