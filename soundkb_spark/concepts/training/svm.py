"""The paper's classifier: averaged (AWV) or concatenated (CWV) word vectors into a linear SVM."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import LinearSVC

from soundkb_spark.concepts.classifier import bigram
from soundkb_spark.concepts.training.labels import Labelled
from soundkb_spark.errors import UsageError
from soundkb_spark.models.vectors import Vectors

KINDS = ("awv", "cwv")
FOLDS = 4


def clear_bigrams(labels: Sequence[Labelled]) -> list[Labelled]:
    return [label for label in labels if label.is_sound is not None and len(label.phrase.split()) == 2]


def train_svm(kind: str, labels: Sequence[Labelled], vectors: Vectors, folder: Path) -> None:
    svm = LinearSVC(random_state=0).fit(*_examples(kind, labels, vectors))
    sides = svm.coef_.reshape(2, -1) if kind == "cwv" else np.repeat(svm.coef_ / 2, 2, axis=0)
    weights = (vectors.matrix @ sides.T).astype(np.float16)
    np.savez_compressed(folder / f"{kind}.npz", words="\n".join(vectors.words), weights=weights, bias=svm.intercept_[0])


def fold_accuracies(kind: str, labels: Sequence[Labelled], vectors: Vectors) -> list[float]:
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    return cross_val_score(LinearSVC(random_state=0), *_examples(kind, labels, vectors), cv=folds).tolist()


def _examples(kind: str, labels: Sequence[Labelled], vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
    bigrams = clear_bigrams(labels)
    if len({label.is_sound for label in bigrams}) < 2:
        raise UsageError("The SVMs need phrases of two words, both sounds and not")
    row_of = {word: row for row, word in enumerate(vectors.words)}
    rows = np.array([[row_of.get(word, -1) for word in bigram(label.phrase)] for label in bigrams])
    pairs = vectors.matrix[rows] * (rows >= 0)[..., None]
    features = pairs.mean(1) if kind == "awv" else pairs.reshape(len(pairs), -1)
    return features, np.array([label.is_sound for label in bigrams])
