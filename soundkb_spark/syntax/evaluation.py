"""Scoring a pipeline on a treebank, with the treebank's own tokens."""

from collections.abc import Sequence

from pyspark.sql import SparkSession

from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.stage import annotate


def evaluate(spark: SparkSession, gold: Sequence[Parse], pipeline: str | None) -> dict[str, float]:
    """Percentages over all words, punctuation too. As in the CoNLL shared tasks, LAS ignores a label's subtype."""
    rows = [(number, parse.tokens, [0] * len(parse.tokens)) for number, parse in enumerate(gold)]
    sentences = spark.createDataFrame(rows, "sentence_id long, tokens array<string>, offsets array<int>")
    right = {"tags": 0, "uas": 0, "las": 0}
    for row in annotate(sentences, pipeline).collect():
        parse = gold[row.sentence_id]
        for word, head in enumerate(parse.heads):
            same_label = row.labels[word].partition(":")[0] == parse.labels[word].partition(":")[0]
            right["tags"] += row.tags[word] == parse.tags[word]
            right["uas"] += row.heads[word] == head
            right["las"] += row.heads[word] == head and same_label
    words = sum(len(parse.tokens) for parse in gold)
    return {name: round(100 * count / words, 2) for name, count in right.items()}
