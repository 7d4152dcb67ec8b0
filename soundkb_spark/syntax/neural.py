"""Our parser, run by Spark NLP's BertEmbeddings, whose "embedding" of a word is the network's guess."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyspark.ml import PipelineModel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.models.spelling import spell
from soundkb_spark.syntax.guesses import MAX_PIECES, WIDTH, Analysis, Decoder


class NeuralParser:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._decoder = Decoder(folder)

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
            yield self._decoder.decode(output.values.to_numpy().reshape(-1, WIDTH), size)


def spaced_tokens() -> list:
    """The first stages of a pipeline whose `text` is already tokens with spaces between."""
    from sparknlp.annotator import RegexTokenizer
    from sparknlp.base import DocumentAssembler

    return [
        DocumentAssembler().setInputCol("text").setOutputCol("document"),
        RegexTokenizer().setInputCols("document").setOutputCol("token").setPattern(" "),
    ]
