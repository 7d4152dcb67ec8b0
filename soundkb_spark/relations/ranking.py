"""From scored paths to ranked facts and their evidence."""

from collections.abc import Iterator

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.corpus.support import count_support
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.relations.variety import Gists, vary
from soundkb_spark.settings import RelationSettings
from soundkb_spark.store.frames import Row, conform, flat_map
from soundkb_spark.store.tables import SCHEMAS

FACT = ("concept", "relation", "object")
# Facts for one object. Spark cuts each task's share to this before it shuffles, so a huge scene sinks no task.
MAX_FACTS = 1000
# A fact's score falls with how common its concept is anywhere, so "voices" does not top every list.
COMMON_POWER, COMMON_FLOOR = 0.62, 30
SUPPORT_POWER = 0.8
# What is left to the commonest concept. Among facts with one sentence each, a rare phrase is more often garbled.
LONE_WEIGHT = 0.7
CONFIDENCE_POWER = 4
# Of two sentences that are about as sure, the shorter is the better evidence.
COST_A_CHARACTER = 0.0002


def count_facts(paths: DataFrame, sightings: DataFrame) -> DataFrame:
    """The paper's recipe: by support alone."""
    facts = count_support(paths.where("score >= 0.5"), sightings, *FACT)
    return _ranked(facts.withColumns({"score": F.col("support"), "similar": F.array()}))


def weigh_facts(paths: DataFrame, sightings: DataFrame, concepts: DataFrame, settings: RelationSettings) -> DataFrame:
    """A fact needs one sure sentence. It gains by its support, and by being characteristic of its object."""
    stated = paths.where("score >= 0.5")
    common = concepts.select("concept", (1 + F.col("support") / COMMON_FLOOR).alias("common"))
    attested = concepts.select("concept", (F.col("support") / (F.col("support") + 1)).alias("attested"))
    of_object = common.toDF("object", "object_common")
    commonness = (
        F.when(F.col("relation") == "found_in", F.col("common"))
        .when(F.col("relation") == "co_occurs_with", F.cbrt(F.col("common") * F.col("object_common")))
        .otherwise(1)
    )
    weight = LONE_WEIGHT + (F.pow("support", SUPPORT_POWER) - LONE_WEIGHT) / F.pow(commonness, COMMON_POWER)
    score = weight * F.pow("best", CONFIDENCE_POWER) * F.coalesce("attested", F.lit(1))
    return (
        count_support(stated, sightings, *FACT)
        .join(stated.groupBy(*FACT).agg(F.max("score").alias("best")), list(FACT))
        .where(F.col("best") >= settings.min_score)
        .join(common, "concept", "left")
        .join(attested, "concept", "left")
        .join(of_object, "object", "left")
        .select(*FACT, "support", F.round(score, 4).alias("score"), F.array().alias("similar"))
    )


def vary_facts(facts: DataFrame, scenes: Scenes, gists: Gists) -> DataFrame:
    def varied(row: Row) -> Iterator[Row]:
        in_order = sorted(row["facts"], key=lambda fact: fact["rank"])
        if row["relation"] != "found_in":
            return iter(in_order)
        return vary(in_order, gists, " ".join([row["object"], *scenes.other_names[row["object"]]]).split())

    ranked = conform(_ranked(facts), "relations")
    grouped = ranked.groupBy("relation", "object").agg(F.collect_list(F.struct("*")).alias("facts"))
    return _ranked(flat_map(grouped, varied, SCHEMAS["relations"]))


def _ranked(facts: DataFrame) -> DataFrame:
    order = Window.partitionBy("relation", "object").orderBy(F.desc("score"), "concept")
    return facts.withColumn("rank", F.row_number().over(order)).where(F.col("rank") <= MAX_FACTS)


def pick_evidence(
    paths: DataFrame, facts: DataFrame, sentences: DataFrame, parses: DataFrame, settings: RelationSettings
) -> DataFrame:
    in_sentence = Window.partitionBy(*FACT, "sentence_id").orderBy(F.desc("score"), "concept_start", "object_start")
    in_fact = Window.partitionBy(*FACT).orderBy(COST_A_CHARACTER * F.length("text") - F.col("score"), "sentence_id")
    return (
        paths.where("score >= 0.5")
        .drop("context")
        .join(facts, list(FACT), "semi")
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
