"""Which sentences need more annotation, given the scenes: those to tag for their places, and those to parse."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.corpus.passages import Passage
from soundkb_spark.relations.neighbours import load_finder
from soundkb_spark.relations.pairs import candidate_scenes
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.store.frames import Row, flat_map
from soundkb_spark.store.tables import LONG, SCHEMAS, TEXT, columns
from soundkb_spark.tagger.marks import Marked


def find_neighbours(contexts: DataFrame, heard: DataFrame, scenes: Scenes) -> DataFrame:
    """Rows of `neighbours`, with their text, for the passages of the sentences in `heard`."""
    names = tuple(scenes.phrases)

    def neighbours(row: Row) -> Iterator[Row]:
        for neighbour in load_finder(names).find(Passage("", row["heading"], row["before"], row["after"])):
            yield neighbour._asdict() | {"context_id": row["context_id"]}

    passages = contexts.join(heard.select("sentence_id"), "sentence_id", "semi").dropDuplicates(["context_id"])
    schema = pa.schema([*SCHEMAS["neighbours"], ("text", TEXT)])
    return flat_map(passages.select("context_id", "heading", "before", "after"), neighbours, schema)


def naming_a_scene(heard: DataFrame, scenes: Scenes) -> DataFrame:
    """The ids of the marked sentences in which a sound and a scene could have a path between them."""

    def ids(row: Row) -> Iterator[Row]:
        if any(candidate_scenes(Marked.from_row(row), scenes)):
            yield {"sentence_id": row["sentence_id"]}

    has_compound = F.exists("sounds", lambda sound: sound.end - sound.start > 1) | F.exists(
        "sounds", lambda sound: sound.source_end - sound.source_start > 1
    )
    return flat_map(heard.where((F.size("places") > 0) | has_compound), ids, columns(sentence_id=LONG))
