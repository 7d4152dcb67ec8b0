"""From scored paths to ranked facts and their evidence."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.corpus.support import count_support
from soundkb_spark.settings import RelationSettings

FACT = ("concept", "relation", "object")


def rank_facts(paths: DataFrame, sightings: DataFrame) -> DataFrame:
    order = Window.partitionBy("relation", "object").orderBy(F.desc("score"), "concept")
    return (
        count_support(paths.where("score >= 0.5"), sightings, *FACT)
        .withColumn("score", F.col("support"))
        .withColumn("rank", F.row_number().over(order))
        .orderBy("relation", "object", "rank")
    )


def pick_evidence(paths: DataFrame, sentences: DataFrame, parses: DataFrame, settings: RelationSettings) -> DataFrame:
    in_sentence = Window.partitionBy(*FACT, "sentence_id").orderBy(F.desc("score"), "concept_start", "object_start")
    in_fact = Window.partitionBy(*FACT).orderBy(F.desc("score"), F.length("text"), "sentence_id")
    return (
        paths.where("score >= 0.5")
        .withColumn("rank", F.row_number().over(in_sentence))
        .where("rank = 1")
        .join(sentences, "sentence_id")
        .withColumn("rank", F.row_number().over(in_fact))
        .where(F.col("rank") <= settings.evidence)
        .join(parses.select("sentence_id", "tokens", "offsets"), "sentence_id")
        .withColumns({"concept_chars": _characters("concept"), "object_chars": _characters("object")})
        .orderBy("relation", "object", "concept", "rank")
    )


def _characters(mention: str) -> Column:
    """A span of tokens as a span of the sentence's text."""
    last = F.col(f"{mention}_end") - 1
    return F.array(
        F.col("offsets")[F.col(f"{mention}_start")], F.col("offsets")[last] + F.length(F.col("tokens")[last])
    )
