"""Our tagger-parser, run by Spark NLP's BertEmbeddings, whose "embedding" of a word is the network's guess."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.ml import PipelineModel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.models.spelling import spell
from soundkb_spark.syntax.trees import make_tree

CANDIDATES = 4
WIDTH = 2 + CANDIDATES  # see Network.guess; Spark NLP boxes every number, so they are few
MAX_PIECES = 512
NAMES_FILE = "names.json"

Analysis = tuple[list[str], list[int], list[str]]  # tags, heads, labels


class NeuralParser:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        names = json.loads((folder / NAMES_FILE).read_text())
        self._tags, self._labels = np.array(names["tags"], object), np.array(names["labels"], object)

    def write(self, tokens: list[str]) -> str:
        return " ".join(map(spell, tokens))

    def transform(self, frame: DataFrame) -> DataFrame:
        from sparknlp.annotator import BertEmbeddings

        # One sentence a batch needs no padding or sorting, and no sentence can sway another's parse.
        network = (
            BertEmbeddings.loadSavedModel(str(self._folder), frame.sparkSession)
            .setInputCols("document", "token")
            .setOutputCol("guess")
            .setDimension(WIDTH)
            .setCaseSensitive(True)
            .setMaxSentenceLength(MAX_PIECES)
            .setBatchSize(1)
        )
        guessed = PipelineModel([*spaced_tokens(), network]).transform(frame)
        return guessed.select(*frame.columns, F.flatten("guess.embeddings").alias("output"))

    def read(self, batch: pa.RecordBatch) -> Iterator[Analysis]:
        for size, output in zip(batch["tokens"].value_lengths().to_pylist(), batch["output"], strict=True):
            guess = output.values.to_numpy().reshape(-1, WIDTH)
            tags = self._tags[guess[:, 0].astype(int)].tolist()
            surest_first = guess[:, 1].argsort(kind="stable").tolist()
            heads, labels = np.divmod(guess[:, 2:].astype(int), len(self._labels))
            choices = map(zip, heads.tolist(), self._labels[labels].tolist())
            unseen = size - len(guess)  # past MAX_PIECES
            yield tags + ["XX"] * unseen, *make_tree([*choices, *[()] * unseen], surest_first)


def spaced_tokens() -> list:
    """The first stages of a pipeline whose `text` is already tokens with spaces between."""
    from sparknlp.annotator import RegexTokenizer
    from sparknlp.base import DocumentAssembler

    return [
        DocumentAssembler().setInputCol("text").setOutputCol("document"),
        RegexTokenizer().setInputCols("document").setOutputCol("token").setPattern(" "),
    ]
