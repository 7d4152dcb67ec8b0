"""Any saved Spark NLP pipeline with the standard annotations, and the training of one from the stock annotators."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from soundkb_spark.errors import UsageError
from soundkb_spark.store.frames import Row
from soundkb_spark.syntax.guesses import Analysis
from soundkb_spark.syntax.neural import spaced_tokens
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.treebank import write_treebank
from soundkb_spark.syntax.trees import Arc, make_tree

ANNOTATIONS = ("pos", "dependency", "labeled_dependency")
# The typed parser takes half a second a sentence to train, and never saves what it learns.
TYPED_SENTENCES = 300


class StockParser:
    def __init__(self, location: str) -> None:
        self._location = location

    def write(self, tokens: list[str]) -> str:
        return " ".join(tokens)

    def transform(self, frame: DataFrame) -> DataFrame:
        try:
            annotated = PipelineModel.load(self._location).transform(frame)
        except (Py4JJavaError, ValueError) as error:
            raise UsageError(f"{self._location} is neither a saved Spark NLP pipeline nor a trained parser") from error
        columns = {column.metadata.get("annotatorType"): column.name for column in annotated.schema}
        if missing := [kind for kind in ANNOTATIONS if kind not in columns]:
            raise UsageError(f"The pipeline {self._location} gives no {' or '.join(missing)} annotations")
        pos, arcs, labels = (F.col(columns[kind]) for kind in ANNOTATIONS)
        output = F.struct(
            pos["begin"].alias("begins"),
            pos["result"].alias("tags"),
            F.transform(arcs, lambda arc: arc["metadata"]["head.begin"].cast("int")).alias("head_begins"),
            labels["result"].alias("labels"),
        )
        return annotated.select(*frame.columns, output.alias("output"))

    def read(self, batch: pa.RecordBatch) -> Iterator[Analysis]:
        return map(_align, batch["tokens"].to_pylist(), batch["output"].to_pylist())


def _align(tokens: list[str], output: Row) -> Analysis:
    """The pipeline may split our tokens further; each of ours takes the tag and the arcs of its parts."""
    starts = list(accumulate((len(token.encode("utf-16-le")) // 2 + 1 for token in tokens), initial=0))
    tags = ["XX"] * len(tokens)
    choices: list[list[Arc]] = [[] for _ in tokens]
    for begin, tag, head_begin, label in zip(*output.values(), strict=False):
        word = bisect_right(starts, begin) - 1
        tags[word] = tags[word] if choices[word] else tag
        choices[word].append((bisect_right(starts, -1 if head_begin is None else head_begin), label))
    return tags, *make_tree(choices, range(len(tokens)))


def train_stock(spark: SparkSession, parses: Sequence[Parse], epochs: int, output: Path) -> None:
    from sparknlp.annotator import DependencyParserApproach, PerceptronApproach, TypedDependencyParserApproach
    from sparknlp.training import CoNLLU

    with tempfile.TemporaryDirectory() as folder:
        whole, sample = Path(folder, "whole.conllu"), Path(folder, "sample.conllu")
        write_treebank(parses, whole)
        write_treebank(parses[:: max(1, len(parses) // TYPED_SENTENCES)], sample)
        # The tagger learns the first column of tags that it finds.
        tagged = CoNLLU().readDataset(spark, whole.as_uri()).select("sentence", "form", "xpos")
        tagger = PerceptronApproach().setInputCols("sentence", "form").setOutputCol("pos").setPosColumn("xpos")
        stages = [
            *spaced_tokens(),
            tagger.setIterations(epochs).fit(tagged).setInputCols("document", "token"),
            DependencyParserApproach()
            .setInputCols("document", "pos", "token")
            .setOutputCol("arcs")
            .setConllU(str(whole))
            .setNumberOfIterations(epochs),
            TypedDependencyParserApproach()
            .setInputCols("token", "pos", "arcs")
            .setOutputCol("labels")
            .setConllU(str(sample))
            .setNumberOfIterations(1),
        ]
        Pipeline(stages=stages).fit(spark.createDataFrame([("",)], "text string")).save(output.absolute().as_uri())
