"""From the numbers that the parser's network gives for each word to a sentence's tree."""

import json
from pathlib import Path

import numpy as np

from soundkb_spark.models.files import MODELS
from soundkb_spark.syntax.trees import make_tree

SHIPPED = MODELS / "parser"
MODEL_FILE, NAMES_FILE, PIECES_FILE = "model.onnx", "names.json", "assets/vocab.txt"
CANDIDATES = 4
WIDTH = 2 + CANDIDATES  # see Network.guess; Spark NLP boxes every number, so they are few
MAX_PIECES = 512

Analysis = tuple[list[str], list[int], list[str]]  # tags, heads, labels


class Decoder:
    def __init__(self, folder: Path) -> None:
        names = json.loads((folder / NAMES_FILE).read_text())
        self.tags, self._labels = np.array(names["tags"], object), np.array(names["labels"], object)

    def decode(self, guess: np.ndarray, size: int) -> Analysis:
        """`guess` has a row for each of the sentence's `size` words, up to MAX_PIECES."""
        tags = self.tags[guess[:, 0].astype(int)].tolist()
        surest_first = guess[:, 1].argsort(kind="stable").tolist()
        heads, labels = np.divmod(guess[:, 2:].astype(int), len(self._labels))
        choices = map(zip, heads.tolist(), self._labels[labels].tolist())
        unseen = size - len(guess)
        return tags + ["XX"] * unseen, *make_tree([*choices, *[()] * unseen], surest_first)
