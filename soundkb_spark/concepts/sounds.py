"""From concepts to distinct sounds."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.corpus.support import count_support
from soundkb_spark.settings import ConceptSettings

MAX_CONCEPTS = 200
# In so few mentions, every sound is rare. The more there are, the more it counts against one to be seen only once.
SMALL_CORPUS = 1000
# A large corpus repeats the tagger's slips too. A sound that no label vouches for needs one mention in so many.
UNFAMILIAR_ONE_IN = 100_000


def name_sounds(names: DataFrame, all_mentions: int, settings: ConceptSettings) -> DataFrame:
    """Adds `sound`, the name of the best concept with the same sense. In the paper's recipe each concept is its own."""
    sense = ["source", "action"] if settings.extraction == "phrases" else ["concept"]
    same_sound = Window.partitionBy("is_sound", *sense)
    lone_score = min(settings.lone_score, 1 - SMALL_CORPUS / 2 / max(all_mentions, 1))
    mentions = F.sum("mentions").over(same_sound)
    is_attested = (mentions > 1) | (F.col("score") >= lone_score)
    if settings.extraction == "phrases":
        is_attested &= F.max("is_familiar").over(same_sound) | (mentions > all_mentions / UNFAMILIAR_ONE_IN)
    best = F.min(F.struct((-F.col("mentions") * _fitness()).alias("unfitness"), "concept")).over(same_sound)
    named = names.withColumn("sound", F.when(F.col("is_sound") & is_attested, best["concept"]))
    return named.withColumn("is_sound", F.col("sound").isNotNull())


def _fitness() -> Column:
    """As a sound's name, "dog barking" is better than "dog", "barking", "hound baying" or "bark of dog"."""
    has_source = F.col("source").isNotNull()
    by_parts = F.when(F.col("names_source") & F.col("names_action"), 8).when(F.col("names_source"), 2).otherwise(1)
    by_source = F.when(F.contains("concept", F.regexp_replace("source", F.lit(".$"), F.lit(""))), 4).otherwise(1)
    by_shape = F.when(F.col("concept").rlike(" [a-z]+ing( |$)"), 3).otherwise(1)
    by_action = F.when(F.col("concept") == F.col("action"), 20).when(F.col("concept").contains(" "), 0.2).otherwise(1)
    return F.when(has_source, by_parts * by_source * by_shape).otherwise(by_action)


def finish_concepts(names: DataFrame, mentions: DataFrame, sightings: DataFrame) -> DataFrame:
    """A concept's `source` and `action` are only those that its own words name."""
    return (
        names.join(count_support(mentions, sightings, "concept"), "concept")
        .withColumn("source", F.when(F.col("names_source"), F.col("source")))
        .withColumn("action", F.when(F.col("names_action"), F.col("action")))
        .orderBy("key")
    )


def list_sounds(names: DataFrame, mentions: DataFrame, sightings: DataFrame) -> DataFrame:
    sounds = names.where("is_sound")
    commonest_first = F.array_sort(
        F.collect_list(F.struct((F.col("concept") != F.col("sound")), -F.col("mentions"), "concept"))
    )
    members = sounds.groupBy("sound").agg(
        F.slice(commonest_first["concept"], 1, MAX_CONCEPTS).alias("concepts"), F.sum("mentions").alias("mentions")
    )
    support = count_support(mentions.join(sounds.select("concept", "sound"), "concept"), sightings, "sound")
    return (
        sounds.where("concept = sound")
        .select("sound", "source", "action", "category", "kind")
        .join(members, "sound")
        .join(support, "sound")
        .orderBy("sound")
    )
