"""From parses and concepts to the paths between a concept and a scene."""

import csv
from collections.abc import Iterator

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.relations.paths import Graph
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.settings import RESOURCES, RelationSettings
from soundkb_spark.store.frames import Row, flat_map
from soundkb_spark.store.tables import INT, LONG, SCHEMAS, TEXT, columns
from soundkb_spark.syntax.parse import Parse, Span

GRAMS = columns(sentence_id=LONG, form=TEXT, start=INT, end=INT)
# Further down, paths are nearly all seen once, and ranking them all would be one task's work.
RANKED_PATHS = 10_000


def paper_labels() -> dict[str, bool]:
    """Tables 3 and 4."""
    with (RESOURCES / "labels/paper_paths.tsv").open() as file:
        return {row["path"]: row["label"] == "yes" for row in csv.DictReader(file, delimiter="\t")}


def find_paths(parses: DataFrame, concepts: DataFrame, settings: RelationSettings) -> DataFrame:
    scenes, labels = Scenes(settings), paper_labels()

    def grams(row: Row) -> Iterator[Row]:
        words = [token.lower() for token in row["tokens"]]
        if any(scenes.find(words)):
            for start in range(len(words)):
                for end in range(start + 1, min(start + 2, len(words)) + 1):
                    form = " ".join(words[start:end])
                    yield {"sentence_id": row["sentence_id"], "form": form, "start": start, "end": end}

    def paths(row: Row) -> Iterator[Row]:
        graph = Graph(Parse(row["tokens"], row["tags"], row["heads"], row["labels"]))
        for scene, place in scenes.find(graph.parse.words):
            for concept, span in _longest_matches(row["matches"]):
                if path := graph.path(span, place):
                    yield {
                        "sentence_id": row["sentence_id"],
                        "concept": concept,
                        "relation": "found_in",
                        "object": scene,
                        "concept_start": span.start,
                        "concept_end": span.end,
                        "object_start": place.start,
                        "object_end": place.end,
                        "path": path,
                        "score": float(labels.get(path, False)),
                    }

    forms = concepts.where("is_sound").select("concept", F.explode("forms").alias("form"))
    matches = (
        flat_map(parses.select("sentence_id", "tokens"), grams, GRAMS)
        .join(forms, "form")
        .groupBy("sentence_id")
        .agg(F.collect_list(F.struct("start", "end", "concept")).alias("matches"))
    )
    return flat_map(parses.join(matches, "sentence_id"), paths, SCHEMAS["paths"])


def _longest_matches(matches: list[Row]) -> Iterator[tuple[str, Span]]:
    end = 0
    for match in sorted(matches, key=lambda match: (match["start"], -match["end"], match["concept"])):
        if match["start"] >= end:
            end = match["end"]
            yield match["concept"], Span(match["start"], end)


def count_paths(paths: DataFrame) -> DataFrame:
    """The most frequent paths, by the number of different pairs that they join, with the paper's labels."""
    order = (F.desc("pairs"), F.desc("sentences"), "relation", "path")
    labels = F.create_map(*(F.lit(item) for pair in paper_labels().items() for item in pair))
    return (
        paths.groupBy("relation", "path")
        .agg(F.countDistinct("concept", "object").alias("pairs"), F.countDistinct("sentence_id").alias("sentences"))
        .orderBy(*order)
        .limit(RANKED_PATHS)
        .withColumn("rank", F.row_number().over(Window.partitionBy("relation").orderBy(*order)))
        .withColumn("label", labels[F.col("path")])
    )
