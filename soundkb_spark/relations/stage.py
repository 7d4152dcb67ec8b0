"""From parses and concepts to scored paths."""

from collections.abc import Callable, Iterator

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.relations import pairs
from soundkb_spark.relations.labels import FOLDER, read_examples
from soundkb_spark.relations.lstm import bare_context, load_lstm
from soundkb_spark.relations.pairs import Mention
from soundkb_spark.relations.paths import Graph
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.relations.variety import Gists
from soundkb_spark.store.frames import Row, flat_map, map_batches
from soundkb_spark.store.tables import INT, LONG, SCHEMAS, TEXT, columns
from soundkb_spark.syntax.parse import Parse

GRAMS = columns(sentence_id=LONG, concept=TEXT, start=INT, end=INT)
# Further down, paths are nearly all seen once, and ranking them all would be one task's work.
RANKED_PATHS = 10_000

PairFinder = Callable[[Graph, list[Mention]], Iterator[Row]]


def mention_paths(
    parses: DataFrame, mentions: DataFrame, concepts: DataFrame, scenes: Scenes, lexicon: Lexicon, model: ModelFolder
) -> DataFrame:
    """The default recipe: mentions of sounds only, and all three relations."""
    gists = Gists(lexicon)

    def find(graph: Graph, found: list[Mention]) -> Iterator[Row]:
        yield from pairs.found_in(graph, found, scenes)
        yield from pairs.produced_by(graph, found, lexicon)
        yield from pairs.co_occurs_with(graph, found, lexicon, gists)

    sounds = concepts.where("is_sound").select("concept", "score")
    heard = mentions.join(sounds, "concept").select("sentence_id", *Mention._fields)
    return _scored_paths(parses, heard, find, model, "context")


def word_paths(parses: DataFrame, concepts: DataFrame, scenes: Scenes, model: ModelFolder) -> DataFrame:
    """The paper's recipe: any mined concept of one or two words, matched anywhere in a scene's sentence."""

    def grams(row: Row) -> Iterator[Row]:
        words = [token.lower() for token in row["tokens"]]
        if any(scenes.find(words)):
            for start in range(len(words)):
                for end in range(start + 1, min(start + 2, len(words)) + 1):
                    concept = " ".join(words[start:end])
                    yield {"sentence_id": row["sentence_id"], "concept": concept, "start": start, "end": end}

    def find(graph: Graph, matches: list[Mention]) -> Iterator[Row]:
        longest: list[Mention] = []
        for match in sorted(matches, key=lambda match: (match.start, -match.end)):
            if not longest or match.start >= longest[-1].end:
                longest.append(match)
        return pairs.every_pair(graph, longest, scenes)

    matches = flat_map(parses.select("sentence_id", "tokens"), grams, GRAMS).join(concepts, "concept", "semi")
    return _scored_paths(parses, matches, find, model, "paper")


def _scored_paths(
    parses: DataFrame, mentions: DataFrame, find: PairFinder, model: ModelFolder, recipe: str
) -> DataFrame:
    def paths(rows: list[Row]) -> list[Row]:
        found = []
        for row in rows:
            graph = Graph(Parse(row["tokens"], row["tags"], row["heads"], row["labels"]))
            in_order = sorted((Mention(**mention) for mention in row["mentions"]), key=lambda mention: mention[:3])
            found += [pair | {"sentence_id": row["sentence_id"]} for pair in find(graph, in_order)]
        unscored = [pair for pair in found if pair.get("score") is None]
        bare = [bare_context(pair["path"], pair["object_start"] <= pair["concept_start"]) for pair in unscored]
        contexts = [pair.get("context", path) for pair, path in zip(unscored, bare, strict=True)]
        for pair, score in zip(unscored, load_lstm(model.path(), recipe).judge(bare, contexts), strict=True):
            pair["score"] = score
        return found

    fields = F.struct(*mentions.drop("sentence_id").columns)
    by_sentence = mentions.groupBy("sentence_id").agg(F.collect_list(fields).alias("mentions"))
    return map_batches(parses.drop("offsets").join(by_sentence, "sentence_id"), paths, SCHEMAS["paths"])


def count_paths(paths: DataFrame) -> DataFrame:
    """The most frequent paths to a scene, by the number of different pairs that they join, with the paper's labels."""
    order = (F.desc("pairs"), F.desc("sentences"), "path")
    examples = read_examples(FOLDER / "paper_paths.tsv")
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
