"""Word vectors: ours as plain arrays, and any file that gensim loads."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from os import cpu_count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from soundkb_spark.errors import UsageError
from soundkb_spark.models.files import MODELS

SHIPPED = MODELS / "vectors.npz"
WORDS, WIDTH, EPOCHS = 40_000, 100, 3
# The Google News file is sorted by frequency, and its other 2.5 million entries are mostly names.
LOADED_WORDS = 500_000
LINE_WORDS = 1000


class Vectors(NamedTuple):
    words: list[str]
    matrix: np.ndarray  # a unit vector a word


def load_vectors(file: Path | None) -> Vectors:
    file = file or SHIPPED
    try:
        if file.suffix == ".npz":
            with np.load(file) as arrays:
                words, matrix = str(arrays["words"]).split("\n"), arrays["matrix"].astype(np.float32)
        else:
            from gensim.models import KeyedVectors

            loaded = KeyedVectors.load_word2vec_format(file, binary=".bin" in file.suffixes, limit=LOADED_WORDS)
            words, matrix = loaded.index_to_key, loaded.vectors
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise UsageError(
            f"Cannot read {file} as word vectors (word2vec's .bin or text, or our .npz): {error}"
        ) from error
    return Vectors(words, matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9))


def train_vectors(inputs: Sequence[str], output: Path) -> int:
    """word2vec on all the text of the inputs. Gives the number of words."""
    from gensim.models import Word2Vec

    with tempfile.NamedTemporaryFile("w") as corpus:
        corpus.writelines(_lines(inputs))
        corpus.flush()
        model = Word2Vec(vector_size=WIDTH, min_count=3, max_final_vocab=WORDS, sample=1e-4, workers=cpu_count())
        model.build_vocab(corpus_file=corpus.name)
        if not len(model.wv):
            raise UsageError("The inputs hold too little text for word vectors")
        model.train(corpus_file=corpus.name, total_words=model.corpus_total_words, epochs=EPOCHS)
    matrix = model.wv.vectors - model.wv.vectors.mean(0)
    whole = (127 * matrix / np.abs(matrix).max(1, keepdims=True).clip(1e-9)).round().astype(np.int8)
    with output.open("wb") as file:
        np.savez_compressed(file, words="\n".join(model.wv.index_to_key), matrix=whole)
    return len(model.wv)


def _lines(inputs: Sequence[str]) -> Iterator[str]:
    from soundkb_spark.corpus.lookup import pages_of, whole_text

    for text in map(whole_text, pages_of(inputs)):
        words = re.findall(r"[^\W_]+", text.lower())
        for start in range(0, len(words), LINE_WORDS):
            yield " ".join(words[start : start + LINE_WORDS]) + "\n"
