"""From parses and concepts to scored paths."""

from collections.abc import Callable, Iterator

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.models.files import ModelFolder
from soundkb_spark.relations import pairs
from soundkb_spark.relations.labels import FOLDER, read_paths
from soundkb_spark.relations.lstm import bare_context, load_lstm
from soundkb_spark.relations.pairs import Mention
from soundkb_spark.relations.paths import Graph
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.store.frames import Row, conform, flat_map, map_batches
from soundkb_spark.store.tables import INT, LONG, SCHEMAS, TEXT, columns
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.tagger.marks import Marked

GRAMS = columns(sentence_id=LONG, concept=TEXT, start=INT, end=INT)
# Further down, paths are nearly all seen once, and ranking them all would be one task's work.
RANKED_PATHS = 10_000
# Two sounds are heard together if so few tokens part them.
MAX_GAP = 3
# A noisy event that is told with no word of sound ("she flushed the toilet") is weaker evidence that it was heard.
IMPLIED_SHARE = 0.85
# So is a mention that leaves its sound's source to be guessed: "a yelp" for a dog's bark.
UNNAMED_SOURCE_SHARE = 0.8

PairFinder = Callable[[Graph, Row, list[Mention]], Iterator[Row]]


def sound_mentions(mentions: DataFrame, concepts: DataFrame, sounds: DataFrame) -> DataFrame:
    """The mentions of sounds. `made_by` and `doing` are the source and the action that the concept's words name."""
    named = concepts.selectExpr("concept", "sound", "source AS made_by", "action AS doing")
    named = named.join(sounds.select("sound", "source"), "sound")
    by_telling = F.when(F.col("implied"), IMPLIED_SHARE).otherwise(1)
    by_source = F.when(F.col("made_by").isNull() & F.col("source").isNotNull(), UNNAMED_SOURCE_SHARE).otherwise(1)
    sureness = F.round(F.col("score") * by_telling * by_source, 3)
    return mentions.join(named, "concept").withColumn("sureness", sureness).drop("source")


def mention_paths(
    parses: DataFrame, marks: DataFrame, mentions: DataFrame, scenes: Scenes, model: ModelFolder
) -> DataFrame:
    """The default recipe: all three relations, between the `sound_mentions`."""

    def find(graph: Graph, row: Row, found: list[Mention]) -> Iterator[Row]:
        return pairs.found_in(graph, Marked.from_row(row), found, scenes)

    sentences = parses.join(marks.select("sentence_id", "sounds", "places"), "sentence_id")
    found_in = _scored_paths(sentences, mentions.select("sentence_id", *Mention._fields), find, model, "context")
    no_path = {"path": F.lit(None), "context": F.lit(None), "wording": F.lit(None), "score": F.lit(1.0)}
    others = _produced_by(mentions).unionByName(_co_occurs_with(mentions)).withColumns(no_path)
    return conform(found_in, "paths").union(conform(others, "paths"))


def _produced_by(mentions: DataFrame) -> DataFrame:
    """From "cars honking" or "the honk of a car"."""
    return mentions.where("maker IS NOT NULL AND made_by IS NOT NULL AND doing IS NOT NULL").selectExpr(
        "sentence_id", "doing AS concept", "'produced_by' AS relation", "made_by AS object", "action AS concept_start",
        "action + 1 AS concept_end", "maker AS object_start", "maker + 1 AS object_end", "sureness",
    )  # fmt: skip


def _co_occurs_with(mentions: DataFrame) -> DataFrame:
    """Different sounds side by side, both ways round: "laughter and music", "wheels rattled and whips cracked"."""
    mention = F.struct("sound", "start", "end", "sureness")
    following = F.lead(mention).over(Window.partitionBy("sentence_id").orderBy("start", "end", "sound"))
    return (
        mentions.select("sentence_id", mention.alias("one"), following.alias("other"))
        .where(f"one.sound != other.sound AND other.start - one.end BETWEEN 1 AND {MAX_GAP}")
        .selectExpr("sentence_id", "stack(2, one, other, other, one) AS (one, other)")
        .selectExpr(
            "sentence_id", "one.sound AS concept", "'co_occurs_with' AS relation", "other.sound AS object",
            "one.start AS concept_start", "one.end AS concept_end", "other.start AS object_start",
            "other.end AS object_end", "least(one.sureness, other.sureness) AS sureness",
        )
    )  # fmt: skip


def word_paths(parses: DataFrame, concepts: DataFrame, scenes: Scenes, model: ModelFolder) -> DataFrame:
    """The paper's recipe: any mined concept of one or two words, matched anywhere in a scene's sentence."""

    def grams(row: Row) -> Iterator[Row]:
        words = [token.lower() for token in row["tokens"]]
        if any(scenes.find(words)):
            for start in range(len(words)):
                for end in range(start + 1, min(start + 2, len(words)) + 1):
                    concept = " ".join(words[start:end])
                    yield {"sentence_id": row["sentence_id"], "concept": concept, "start": start, "end": end}

    def find(graph: Graph, row: Row, matches: list[Mention]) -> Iterator[Row]:
        longest: list[Mention] = []
        for match in sorted(matches, key=lambda match: (match.start, -match.end)):
            if not longest or match.start >= longest[-1].end:
                longest.append(match)
        return pairs.every_pair(graph, longest, scenes)

    matches = flat_map(parses.select("sentence_id", "tokens"), grams, GRAMS).join(concepts, "concept", "semi")
    return _scored_paths(parses, matches.withColumnRenamed("concept", "sound"), find, model, "paper")


def _scored_paths(
    parses: DataFrame, mentions: DataFrame, find: PairFinder, model: ModelFolder, recipe: str
) -> DataFrame:
    def paths(rows: list[Row]) -> list[Row]:
        found = []
        for row in rows:
            graph = Graph(Parse(row["tokens"], row["tags"], row["heads"], row["labels"]))
            in_order = sorted((Mention(**mention) for mention in row["mentions"]), key=str)
            found += [pair | {"sentence_id": row["sentence_id"]} for pair in find(graph, row, in_order)]
        bare = [bare_context(pair["path"], pair["object_start"] <= pair["concept_start"]) for pair in found]
        contexts = [pair.get("context", path) for pair, path in zip(found, bare, strict=True)]
        for pair, score in zip(found, load_lstm(model.path(), recipe).judge(bare, contexts), strict=True):
            pair["score"] = score
        return found

    fields = F.struct(*mentions.drop("sentence_id").columns)
    by_sentence = mentions.groupBy("sentence_id").agg(F.collect_list(fields).alias("mentions"))
    return map_batches(parses.join(by_sentence, "sentence_id"), paths, SCHEMAS["paths"])


def count_paths(paths: DataFrame) -> DataFrame:
    """The most frequent paths to a scene, by the number of different pairs that they join, with the paper's labels."""
    order = (F.desc("pairs"), F.desc("sentences"), "path")
    examples = read_paths(FOLDER / "paper_paths.tsv")
    labels = F.create_map(*(F.lit(item) for example in examples for item in (example.path, example.label)))
    return (
        paths.where("relation = 'found_in'")
        .groupBy("relation", "path")
        .agg(F.countDistinct("concept", "object").alias("pairs"), F.countDistinct("sentence_id").alias("sentences"))
        .orderBy(*order)
        .limit(RANKED_PATHS)
        .withColumn("rank", F.row_number().over(Window.partitionBy("relation").orderBy(*order)))
        .withColumn("label", labels[F.col("path")])
    )
