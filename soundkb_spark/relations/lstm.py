"""The LSTM of section 3.2, run with NumPy. Training is in `training`; this needs no torch."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from soundkb_spark.errors import UsageError
from soundkb_spark.models.files import MODELS

SHIPPED = MODELS / "relations"
SCENE, SOUND = "is:scene", "is:sound"
BATCH = 64


def bare_context(path: str, scene_first: bool) -> str:
    """All that the paper's recipe sees. A path runs in sentence order, so it must be told which end is the scene."""
    return f"{SCENE} {path} {SOUND}" if scene_first else f"{SOUND} {path} {SCENE}"


def steps_of(context: str) -> list[list[str]]:
    return [step.split("|") for step in context.split()]


class PathClassifier:
    """One or more LSTMs side by side. A step's input is the sum of its features' vectors."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            self._labelled: dict[str, bool] = json.loads(str(arrays["labelled"]))
            # Double precision, so that how a batch is summed cannot show in a rounded score.
            self._weights = {name: arrays[name].astype(float) for name in ("project", "gates", "bias", "out")}
            self._learned = arrays["learned"].astype(np.float32)
            self._words, self._vectors = _numbered(arrays["words"]), arrays["vectors"].astype(np.float32)
            self._pooled = bool(arrays["pooled"])
            self._features = _numbered(arrays["features"])

    def judge(self, paths: Sequence[str], contexts: Sequence[str]) -> list[float]:
        """Scores of `contexts`, except where a bare path has a label of its own."""
        return [float(self._labelled.get(path, score)) for path, score in zip(paths, self.score(contexts), strict=True)]

    def score(self, contexts: Sequence[str]) -> list[float]:
        by_length = defaultdict(list)
        for context in dict.fromkeys(contexts):
            by_length[context.count(" ")].append(context)
        scores: dict[str, float] = {}
        for group in by_length.values():
            for start in range(0, len(group), BATCH):
                batch = group[start : start + BATCH]
                steps = self._embed([step for context in batch for step in steps_of(context)])
                inputs = steps.reshape(len(batch), -1, *steps.shape[1:]).transpose(1, 2, 0, 3)
                scores.update(zip(batch, self._run(inputs).round(3).tolist(), strict=True))
        return [scores[context] for context in contexts]

    def _embed(self, steps: list[list[str]]) -> np.ndarray:
        """By step and member."""
        words = _sum_rows(self._vectors, self._words, steps) @ self._weights["project"]
        return _sum_rows(self._learned, self._features, steps) + words.transpose(1, 0, 2)

    def _run(self, inputs: np.ndarray) -> np.ndarray:
        """`inputs` are by step, member and context."""
        state = cell = np.zeros_like(inputs[0])
        highest = state - 1
        for step in inputs:
            gates = np.concatenate([step, state], -1) @ self._weights["gates"] + self._weights["bias"][:, None]
            enter, forget, update, leave = np.split(gates, 4, -1)
            cell = _sigmoid(forget) * cell + _sigmoid(enter) * np.tanh(update)
            state = _sigmoid(leave) * np.tanh(cell)
            highest = np.maximum(highest, state)
        # A softmax over two classes is the sigmoid of their difference.
        return _sigmoid((highest if self._pooled else state) @ self._weights["out"]).mean(0)[:, 0]


@lru_cache(maxsize=3)
def load_lstm(folder: Path, recipe: str) -> PathClassifier:
    return PathClassifier(model_file(folder, recipe))


def model_file(folder: Path, name: str) -> Path:
    """A folder of the user's needs only the models that they trained. The others are the shipped ones."""
    if not any((folder / shipped.name).is_file() for shipped in SHIPPED.glob("*.npz")):
        raise UsageError(f"{folder} holds no model of relations. `soundkb train relations` makes one.")
    own = folder / f"{name}.npz"
    return own if own.is_file() else SHIPPED / own.name


def _sum_rows(table: np.ndarray, row_of: dict[str, int], steps: list[list[str]]) -> np.ndarray:
    """For each step, the sum of the rows that its features have in the table."""
    return np.array([table[[row_of[name] for name in step if name in row_of]].sum(0) for step in steps], float)


def _numbered(names: np.ndarray) -> dict[str, int]:
    return {name: number for number, name in enumerate(str(names).split("\n"))}


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)
