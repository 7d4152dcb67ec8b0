"""From parses to mentions, concepts and the counts of tag patterns."""

from collections.abc import Iterator

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.concepts.patterns import match_patterns
from soundkb_spark.corpus.support import count_support
from soundkb_spark.settings import ConceptSettings
from soundkb_spark.store.frames import Row, flat_map
from soundkb_spark.store.tables import INT, LONG, TEXT, columns
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.words import any_of

CANDIDATES = columns(
    sentence_id=LONG, name=TEXT, surface=TEXT, start=INT, end=INT, tags=TEXT, pattern=TEXT, trigger=TEXT
)


def trigger_pattern(settings: ConceptSettings) -> str:
    """Matches the text of every sentence that can hold a mention."""
    return any_of(["sound of", "sounds of"])


def find_candidates(parses: DataFrame, settings: ConceptSettings) -> DataFrame:
    def candidates(row: Row) -> Iterator[Row]:
        parse = Parse(row["tokens"], row["tags"], row["heads"], row["labels"])
        for found in match_patterns(parse):
            surface = " ".join(parse.tokens[slice(*found.span)])
            yield found._asdict() | found.span._asdict() | {"sentence_id": row["sentence_id"], "surface": surface}

    return flat_map(parses, candidates, CANDIDATES)


def name_mentions(candidates: DataFrame, settings: ConceptSettings) -> DataFrame:
    kept = candidates.where(F.col("pattern").isNotNull()).withColumnRenamed("name", "concept")
    frequent = kept.groupBy("concept").count().where(F.col("count") >= settings.min_mentions)
    return kept.join(frequent, "concept", "semi")


def count_concepts(mentions: DataFrame, sightings: DataFrame) -> DataFrame:
    return (
        mentions.groupBy("concept")
        .agg(F.count("*").alias("mentions"), F.min("pattern").alias("pattern"))
        .join(count_support(mentions, sightings, "concept"), "concept")
        .withColumns({"forms": F.array("concept"), "score": F.lit(None), "is_sound": F.lit(True)})
        .orderBy("concept")
    )


def count_patterns(candidates: DataFrame) -> DataFrame:
    """Every tag pattern seen after a trigger, kept or not, with its commonest phrase."""
    return (
        candidates.groupBy("tags", "pattern", "name")
        .count()
        .groupBy("tags", "pattern")
        .agg(
            F.sum("count").alias("mentions"),
            F.count("*").alias("phrases"),
            F.min(F.struct(-F.col("count"), "name"))["name"].alias("example"),
        )
    )
