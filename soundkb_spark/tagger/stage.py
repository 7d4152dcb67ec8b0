"""From sentences to marks, in the executors' Python workers."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from soundkb_spark.models.files import ModelFolder
from soundkb_spark.store.tables import SCHEMAS
from soundkb_spark.syntax.tokens import tokenise
from soundkb_spark.tagger.model import load_tagger

MARKS = SCHEMAS["marks"]


def mark(sentences: DataFrame, model: ModelFolder) -> DataFrame:
    """A sentence with nothing marked keeps only its id, which saves it from being tagged again."""

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        tagger = load_tagger(model.path())
        for batch in filter(len, batches):
            tokenised = list(map(tokenise, batch["text"].to_pylist()))
            found = tagger.mark([tokens for tokens, _ in tokenised])
            rows = [
                (*words, *marks) if marks.sounds or marks.places else ([], [], [], [], [])
                for words, marks in zip(tokenised, found, strict=True)
            ]
            yield pa.record_batch([batch["sentence_id"], *map(list, zip(*rows, strict=True))], schema=MARKS)

    return sentences.select("sentence_id", "text").mapInArrow(run, from_arrow_schema(MARKS))
