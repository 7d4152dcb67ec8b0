"""From contexts to the scenes that their passages are set in."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.corpus.passages import Passage
from soundkb_spark.corpus.sentences import tidy
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.relations.links import MIN_SCORE
from soundkb_spark.relations.lstm import load_lstm
from soundkb_spark.relations.neighbours import AFTER, BEFORE, Neighbour
from soundkb_spark.relations.passage_features import Candidate, Naming, describe_passage, find_namings
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.store.frames import Row, flat_map, map_batches
from soundkb_spark.store.tables import INT, LONG, REAL, SCHEMAS, TEXT, columns, records
from soundkb_spark.tagger.marks import Marked

NAMINGS = columns(
    sentence_id=LONG, namings=records(scenes=pa.list_(TEXT), start=INT, end=INT, setting=REAL, features=TEXT)
)


def list_namings(marks: DataFrame, scenes: Scenes) -> DataFrame:
    """Once for each sentence, however many passages it stands in."""

    def namings(row: Row) -> Iterator[Row]:
        if found := list(find_namings(Marked.from_row(row), scenes)):
            yield {"sentence_id": row["sentence_id"], "namings": found}

    return flat_map(marks.where("size(places) > 0"), namings, NAMINGS)


def place_passages(contexts: DataFrame, neighbours: DataFrame, namings: DataFrame, model: ModelFolder) -> DataFrame:
    """`contexts` have their sentence's `text` and `sureness`. A scene that is named twice counts by its best."""

    def placements(rows: list[Row]) -> Iterator[Row]:
        described = [list(_describe(row)) for row in rows]
        scores = iter(load_lstm(model.path(), "passage").score([step for steps in described for _, step in steps]))
        for row, steps in zip(rows, described, strict=True):
            best: dict[str, tuple[float, Candidate]] = {}
            for (candidate, _), score in zip(steps, scores, strict=False):
                for scene in candidate.naming.scenes:
                    if score >= MIN_SCORE and (scene not in best or score > best[scene][0]):
                        best[scene] = score, candidate
            for scene, (score, candidate) in best.items():
                yield row | {"scene": scene, "score": score} | _cite(_passage(row), candidate)

    around = (
        neighbours.join(namings.withColumnRenamed("sentence_id", "neighbour_id"), "neighbour_id")
        .groupBy("context_id")
        .agg(F.collect_list(F.struct("neighbour_id", "part", "start", "end", "namings")).alias("neighbours"))
    )
    passages = contexts.join(namings, "sentence_id", "left").join(around, "context_id")
    return map_batches(passages, placements, SCHEMAS["placements"])


def _passage(row: Row) -> Passage:
    return Passage(*(row[part] for part in Passage._fields))


def _describe(row: Row) -> Iterator[tuple[Candidate, str]]:
    candidates = [
        Candidate(Neighbour(one["neighbour_id"], one["part"], one["start"], one["end"], ""), Naming(**naming))
        for one in sorted(row["neighbours"], key=lambda one: (one["part"], one["start"]))
        for naming in one["namings"]
    ]
    own = [Naming(**naming) for naming in row["namings"] or ()]
    return zip(candidates, describe_passage(_passage(row), row["sureness"], own, candidates), strict=True)


def _cite(passage: Passage, candidate: Candidate) -> Row:
    """The part of the passage that runs from the scene's sentence to the sound's, and where the scene is in it."""
    neighbour, naming = candidate
    part = getattr(passage, neighbour.part)
    if neighbour.part == BEFORE:
        opening, rest = "", f"{tidy(part[neighbour.start :])} {passage.text}"
    elif neighbour.part == AFTER:
        opening, rest = tidy(f"{passage.text} {part[: neighbour.start]}"), tidy(part[neighbour.start : neighbour.end])
    else:
        opening, rest = tidy(part[: neighbour.start]), f"{tidy(part[neighbour.start :])} … {passage.text}"
    opening += " " if opening else ""
    return {
        "passage": opening + rest,
        "scene_chars": [len(opening) + naming.start, len(opening) + naming.end],
        "neighbour_id": neighbour.neighbour_id,
        "neighbour_chars": [naming.start, naming.end],
    }
