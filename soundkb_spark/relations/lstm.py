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
            self._weights = {
                name: arrays[name].astype(float) for name in ("learned", "project", "gates", "bias", "out")
            }
            self._words, self._vectors = _numbered(arrays["words"]), arrays["vectors"]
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
            inputs = np.array([[self._embed(step) for step in steps_of(context)] for context in group])
            scores.update(zip(group, self._run(inputs.transpose(1, 2, 0, 3)).round(3).tolist(), strict=True))
        return [scores[context] for context in contexts]

    def _embed(self, step: list[str]) -> np.ndarray:
        learned = self._weights["learned"][[self._features[name] for name in step if name in self._features]].sum(0)
        if words := [self._words[name] for name in step if name in self._words]:
            return learned + self._vectors[words].sum(0) @ self._weights["project"]
        return learned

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


@lru_cache(maxsize=2)
def load_lstm(folder: Path, recipe: str) -> PathClassifier:
    if not (file := folder / f"{recipe}.npz").is_file():
        raise UsageError(f"{folder} holds no `{recipe}` model. `soundkb train relations` makes one.")
    return PathClassifier(file)


def _numbered(names: np.ndarray) -> dict[str, int]:
    return {name: number for number, name in enumerate(str(names).split("\n"))}


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)
