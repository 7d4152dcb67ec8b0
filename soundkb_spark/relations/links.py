"""Links: each a mention, in one source, that speaks for a fact. Facts are counted from them and cite them."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.settings import RelationSettings

FACT = ["concept", "relation", "object"]
# A link between these two adds to a fact's weight, but is neither its support nor its evidence.
MIN_SCORE, STATED = 0.3, 0.5
# Of two passages that are about as sure, the better evidence is shorter, and names the sound as its row does.
COST_A_CHARACTER, COST_OF_OTHER_WORDING = 0.0003, 0.05


def sentence_links(paths: DataFrame, sightings: DataFrame) -> DataFrame:
    """A sentence links its pair on every site that has it."""
    pages = sightings.groupBy("sentence_id", "source").agg(F.min(F.struct("page_id", "url")).alias("page"))
    no_passage = {"passage": F.lit(None).cast("string"), "scene_chars": F.lit(None).cast("array<int>")}
    linked = (
        paths.where(F.col("score") >= MIN_SCORE)
        .drop("context")
        .join(pages.select("sentence_id", "source", "page.*"), "sentence_id")
    )
    return linked.withColumns({"basis": F.lit("sentence"), "passage_id": F.col("sentence_id"), **no_passage})


def context_links(placements: DataFrame, mentions: DataFrame) -> DataFrame:
    sounds = mentions.select(
        "sentence_id",
        F.col("concept").alias("wording"),
        F.col("sound").alias("concept"),
        F.col("start").alias("concept_start"),
        F.col("end").alias("concept_end"),
        "sureness",
    )
    return (
        placements.drop("neighbour_id", "neighbour_chars")
        .withColumnsRenamed({"scene": "object", "context_id": "passage_id"})
        .join(sounds, "sentence_id")
        .withColumns({"relation": F.lit("found_in"), "basis": F.lit("context")})
    )


def count_links(links: DataFrame) -> DataFrame:
    """Each fact's `support`, its `best` link, and its `weight`: its links' likelihoods, summed with two discounts.

    A passage that several sites carry counts once, and what one source repeats counts by the square root.
    """
    is_stated = F.col("score") >= STATED
    support = links.groupBy(*FACT).agg(
        F.least(*(F.countDistinct(F.when(is_stated, F.col(key))) for key in ("sentence_id", "source"))).alias(
            "support"
        ),
        F.max("score").alias("best"),
        F.max(F.when(is_stated, _likelihood())).alias("sureness"),
    )
    by_passage = links.groupBy(*FACT, "passage_id").agg(
        F.min("source").alias("source"), F.max(_likelihood()).alias("link")
    )
    by_source = by_passage.groupBy(*FACT, "source").agg(F.sqrt(exact_sum(F.pow("link", 2))).alias("link"))
    return by_source.groupBy(*FACT).agg(exact_sum(F.col("link")).alias("weight")).join(support, FACT)


def exact_sum(values: Column) -> Column:
    """In whole millionths, so that the order of the rows cannot show in the result."""
    return F.sum((values * 1e6).cast("long")) / 1e6


def pick_evidence(links: DataFrame, sentences: DataFrame, tokens: DataFrame, settings: RelationSettings) -> DataFrame:
    """A fact's best sentences, each from its best page. `tokens` has the tokens and offsets of each sentence."""
    length = F.length(F.coalesce("passage", "text"))
    cost = COST_A_CHARACTER * length + F.when(F.col("wording") != F.col("concept"), COST_OF_OTHER_WORDING).otherwise(0)
    ties = ("sentence_id", "source", "page_id", "url", "passage_id", "concept_start", "object_start", "basis")
    order = [cost - _likelihood(), *map(F.col, ties)]
    return (
        links.where(F.col("score") >= STATED)
        .join(sentences.select("sentence_id", "text"), "sentence_id")
        .withColumn("rank", F.row_number().over(Window.partitionBy(*FACT, "sentence_id").orderBy(*order)))
        .where("rank = 1")
        .withColumn("rank", F.row_number().over(Window.partitionBy(*FACT).orderBy(*order)))
        .where(F.col("rank") <= settings.evidence)
        .join(tokens.select("sentence_id", "tokens", "offsets"), "sentence_id")
        .withColumn("concept_chars", _characters("concept"))
        .withColumn("object_chars", F.coalesce("scene_chars", _characters("object")))
        .drop("tokens", "offsets")
    )


def _likelihood() -> Column:
    """That the mention is a sound, and that it is linked."""
    return F.col("score") * F.col("sureness")


def _characters(mention: str) -> Column:
    """A span of tokens as a span of the sentence's text."""
    last = F.col(f"{mention}_end") - 1
    return F.array(
        F.col("offsets")[F.col(f"{mention}_start")], F.col("offsets")[last] + F.length(F.col("tokens")[last])
    )
