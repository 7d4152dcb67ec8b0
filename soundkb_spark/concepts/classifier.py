"""Scoring phrases as sounds, from 0 to 1. Training is in `training`; this needs no torch."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from soundkb_spark.errors import UsageError
from soundkb_spark.models.files import MODELS, ModelFolder, onnx_session
from soundkb_spark.models.spelling import spell
from soundkb_spark.models.vocabulary import END, START, Vocabulary
from soundkb_spark.settings import ConceptSettings
from soundkb_spark.syntax.tokens import tokenise

SHIPPED = MODELS / "phrases"
ENCODER_FILE, PIECES_FILE = "encoder.onnx", "pieces.txt"
MAX_PIECES = 64
BATCH_PIECES = 512


class PhraseEncoder:
    """A sentence encoder that was fine-tuned to tell sounds while it kept its embeddings."""

    def __init__(self, folder: Path = SHIPPED, threads: int = 0) -> None:
        self._session = onnx_session(folder / ENCODER_FILE, threads)
        self._vocabulary = Vocabulary((folder / PIECES_FILE).read_text().split())

    def score(self, phrases: Sequence[str]) -> list[float]:
        return self._run("score", phrases).astype(float).round(4).tolist() if phrases else []

    def embed(self, phrases: Sequence[str]) -> np.ndarray:
        """Unit vectors, a row a phrase, that are close where the meanings are."""
        return self._run("embedding", phrases)

    def _run(self, output: str, phrases: Sequence[str]) -> np.ndarray:
        """Phrases of one length go together, so there is no padding and none can sway another's score."""
        by_length = defaultdict(list)
        for phrase in dict.fromkeys(phrases):
            ids = piece_ids(phrase, self._vocabulary)
            by_length[len(ids)].append((phrase, ids))
        results: dict[str, np.ndarray] = {}
        for length, group in by_length.items():
            for start in range(0, len(group), size := BATCH_PIECES // length):
                names, rows = zip(*group[start : start + size], strict=True)
                results.update(zip(names, self._session.run([output], {"input_ids": np.array(rows)})[0], strict=True))
        return np.array([results[phrase] for phrase in phrases])


def piece_ids(phrase: str, vocabulary: Vocabulary) -> list[int]:
    tokens = tokenise(phrase[: 16 * MAX_PIECES].lower().replace("_", " "))[0]
    pieces = [piece for token in tokens for piece in vocabulary.encode(spell(token))]
    return [vocabulary.ids[START], *pieces[: MAX_PIECES - 2], vocabulary.ids[END]]


class WordWeights:
    """The paper's linear SVM. Being linear, it is kept as what each word adds, first in a bigram and last."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            self._weights = dict(zip(str(arrays["words"]).split("\n"), arrays["weights"].tolist(), strict=True))
            self._bias = float(arrays["bias"])

    def score(self, phrases: Sequence[str]) -> list[float]:
        ends = np.array([[self._weights.get(word, (0, 0)) for word in bigram(phrase)] for phrase in phrases])
        margins = ends[:, 0, 0] + ends[:, 1, 1] + self._bias if phrases else np.zeros(0)
        return (1 / (1 + np.exp(-2 * margins))).round(4).tolist()


def bigram(phrase: str) -> tuple[str, str]:
    """The first word and the last stand for a phrase of another length."""
    words = tokenise(phrase.lower())[0] or [""]
    return words[0], words[-1]


@lru_cache(maxsize=2)
def load_classifier(kind: str, folder: Path, threads: int = 0) -> PhraseEncoder | WordWeights:
    file = folder / (ENCODER_FILE if kind == "encoder" else f"{kind}.npz")
    if not file.is_file():
        raise UsageError(f"{folder} holds no `{kind}` classifier. `soundkb train phrases` makes one.")
    return PhraseEncoder(folder, threads) if kind == "encoder" else WordWeights(file)


@dataclass(frozen=True)
class ShippedClassifier:
    """A classifier that each executor loads for itself."""

    kind: str
    folder: ModelFolder

    def load(self) -> PhraseEncoder | WordWeights:
        return load_classifier(self.kind, self.folder.path(), threads=1)


def classifier_folder(settings: ConceptSettings) -> Path:
    return Path(settings.model or SHIPPED)
