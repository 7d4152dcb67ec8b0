"""From parses to mentions, concepts and the counts of tag patterns."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.concepts.classifier import ShippedClassifier
from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.concepts.patterns import match_patterns
from soundkb_spark.concepts.triggers import follow_triggers
from soundkb_spark.corpus.support import count_support
from soundkb_spark.settings import ConceptSettings
from soundkb_spark.store.frames import Row, flat_map, map_batches
from soundkb_spark.store.tables import SCHEMAS, TEXT
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.words import any_of

CANDIDATES = pa.schema([*SCHEMAS["mentions"], ("key", TEXT), ("name", TEXT), ("tags", TEXT)])
MAX_FORMS = 20
# In so few mentions, every phrase is rare. The more there are, the more it counts against one to be seen only once.
SMALL_CORPUS = 1000


def trigger_pattern(settings: ConceptSettings) -> str:
    """Matches the text of the sentences to parse for their mentions."""
    if settings.extraction == "patterns":
        return any_of(["sound of", "sounds of"])
    return Lexicon(settings.triggers).selection()


def find_candidates(parses: DataFrame, settings: ConceptSettings) -> DataFrame:
    whole = settings.extraction == "phrases"
    find = partial(follow_triggers, lexicon=Lexicon(settings.triggers)) if whole else match_patterns

    def candidates(row: Row) -> Iterator[Row]:
        parse = Parse(row["tokens"], row["tags"], row["heads"], row["labels"])
        for found in find(parse):
            yield found._asdict() | found.span._asdict() | {
                "sentence_id": row["sentence_id"],
                "surface": " ".join(parse.tokens[slice(*found.span)]),
                "key": concept_key(found.name) if whole else found.name,
            }  # fmt: skip

    return flat_map(parses.drop("offsets"), candidates, CANDIDATES)


def name_concepts(candidates: DataFrame, settings: ConceptSettings, classifier: ShippedClassifier) -> DataFrame:
    """One row a key, scored, and named by its commonest form."""

    lone_score = max(0.5, min(settings.lone_score, 1 - SMALL_CORPUS / 2 / max(candidates.count(), 1)))

    def score(rows: list[Row]) -> Iterator[Row]:
        scores = classifier.load().score([row["concept"] for row in rows])
        for row, score in zip(rows, scores, strict=True):
            may_be_garbled = row["mentions"] == 1 and " " in row["concept"]
            yield row | {"score": score, "is_sound": score >= (lone_score if may_be_garbled else 0.5)}

    # As a label, "voices" reads better than "voice".
    weight = F.when(F.col("name").rlike("^[a-z]+s$"), 4).otherwise(1)
    form = F.struct((-F.col("count") * weight).alias("rarity"), F.length("name"), "name", "pattern")
    named = (
        candidates.where(F.col("pattern").isNotNull())
        .groupBy("key", "name", "pattern")
        .count()
        .groupBy("key")
        .agg(F.array_sort(F.collect_list(form)).alias("forms"), F.sum("count").alias("mentions"))
        .where(F.col("mentions") >= settings.min_mentions)
        .select(
            "key",
            "mentions",
            F.col("forms")[0]["name"].alias("concept"),
            F.col("forms")[0]["pattern"].alias("pattern"),
            F.slice(F.array_distinct("forms.name"), 1, MAX_FORMS).alias("forms"),
        )
        # Spark would merge these small partitions, and scoring them is the slow part.
        .repartition(candidates.sparkSession.sparkContext.defaultParallelism, "key")
    )
    return map_batches(named, score, pa.schema(field for field in SCHEMAS["concepts"] if field.name != "support"))


def name_mentions(candidates: DataFrame, names: DataFrame) -> DataFrame:
    return candidates.where(F.col("pattern").isNotNull()).drop("concept").join(names.select("key", "concept"), "key")


def add_support(names: DataFrame, mentions: DataFrame, sightings: DataFrame) -> DataFrame:
    return names.join(count_support(mentions, sightings, "concept"), "concept").orderBy("key")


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
