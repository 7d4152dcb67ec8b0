"""From marks, or the paper's patterns, to mentions, concepts and the counts of tag patterns."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.concepts.classifier import ShippedClassifier
from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.concepts.patterns import match_patterns
from soundkb_spark.concepts.phrases import marked_phrases
from soundkb_spark.concepts.thesaurus import Sense, load_thesaurus
from soundkb_spark.settings import ConceptSettings
from soundkb_spark.store.frames import Row, flat_map, map_batches
from soundkb_spark.store.tables import LONG, REAL, SCHEMAS, TEXT, columns
from soundkb_spark.syntax.parse import plain_words
from soundkb_spark.tagger.marks import Marked

FLAG = pa.bool_()
CANDIDATES = pa.schema(
    [*SCHEMAS["mentions"], *columns(key=TEXT, name=TEXT, tags=TEXT, source=TEXT, named=TEXT, is_verb=FLAG)]
)
# A row of `concepts`, with its Sense and without the columns that need other rows.
NAMES = columns(
    concept=TEXT, key=TEXT, forms=pa.list_(TEXT), pattern=TEXT, mentions=LONG, score=REAL, is_sound=FLAG, source=TEXT,
    action=TEXT, category=pa.list_(TEXT), kind=TEXT, names_source=FLAG, names_action=FLAG, is_familiar=FLAG,
)  # fmt: skip
MAX_FORMS = 20
_NO_SENSE = Sense(None, None, ["other", "other"], "event", False, False, False)


def find_candidates(sentences: DataFrame, settings: ConceptSettings) -> DataFrame:
    """`sentences` are rows of `marks`, or of `parses` for the paper's patterns."""
    is_marked = settings.extraction == "phrases"

    def candidates(row: Row) -> Iterator[Row]:
        tokens = row["tokens"]
        phrases = (
            marked_phrases(Marked.from_row(row)) if is_marked else match_patterns(plain_words(tokens), row["tags"])
        )
        for found in phrases:
            yield found._asdict() | found.span._asdict() | {
                "sentence_id": row["sentence_id"],
                "surface": " ".join(tokens[slice(*found.span)]),
                "key": concept_key(found.name) if is_marked else found.name,
            }  # fmt: skip

    return flat_map(sentences, candidates, CANDIDATES)


def name_concepts(candidates: DataFrame, settings: ConceptSettings, classifier: ShippedClassifier | None) -> DataFrame:
    """One row a key, named by its commonest form. With no `classifier`, its score is the tagger's best."""

    def judge(rows: list[Row]) -> Iterator[Row]:
        names = [row["concept"] for row in rows]
        scores = classifier.load().score(names) if classifier else [row["score"] for row in rows]
        for row, score in zip(rows, scores, strict=True):
            if row["named"]:
                sense = load_thesaurus().sense(row["source"], row["named"], row["is_verb"])
            else:
                sense = load_thesaurus().sense_of_name(row["concept"]) or _NO_SENSE
            is_sound = sense is not None and score >= 0.5
            yield row | (sense or _NO_SENSE)._asdict() | {"score": score, "is_sound": is_sound}

    # As a label, "voices" reads better than "voice", and "door slamming" than "slamming door".
    weight = F.when(F.col("name").rlike("^[a-z]+s$| [a-z]+ing$"), 4).otherwise(1)
    parts = ("name", "pattern", "source", "named", "is_verb")
    form = F.struct((-F.col("count") * weight).alias("rarity"), F.length("name"), *parts)
    named = (
        candidates.where(F.col("pattern").isNotNull())
        .groupBy("key", *parts)
        .agg(F.count("*").alias("count"), F.max("score").alias("score"))
        .groupBy("key")
        .agg(
            F.array_sort(F.collect_list(form)).alias("forms"),
            F.sum("count").alias("mentions"),
            F.max("score").alias("score"),
        )
        .where(F.col("mentions") >= settings.min_mentions)
        .select(
            "key",
            "mentions",
            "score",
            F.col("forms")[0]["name"].alias("concept"),
            *(F.col("forms")[0][part].alias(part) for part in parts[1:]),
            F.slice(F.array_distinct("forms.name"), 1, MAX_FORMS).alias("forms"),
        )
        # Spark would merge these small partitions, and scoring them is the slow part.
        .repartition(candidates.sparkSession.sparkContext.defaultParallelism, "key")
    )
    return map_batches(named, judge, NAMES)


def name_mentions(candidates: DataFrame, names: DataFrame) -> DataFrame:
    return candidates.where(F.col("pattern").isNotNull()).drop("concept").join(names.select("key", "concept"), "key")


def count_patterns(candidates: DataFrame) -> DataFrame:
    """Every tag pattern of a phrase, kept or not, with its commonest phrase."""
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
