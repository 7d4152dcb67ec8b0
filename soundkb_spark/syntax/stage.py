"""From sentences to parses, through a Spark NLP pipeline in the executors' JVMs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from soundkb_spark.store.frames import Row, flat_map
from soundkb_spark.store.tables import SCHEMAS, TEXT
from soundkb_spark.syntax.guesses import NAMES_FILE, SHIPPED
from soundkb_spark.syntax.neural import NeuralParser
from soundkb_spark.syntax.stock import StockParser
from soundkb_spark.syntax.tokens import tokenise

PARSES = SCHEMAS["parses"]
GIVEN = ("sentence_id", "tokens", "offsets")


def annotate(sentences: DataFrame, pipeline: str | None = None) -> DataFrame:
    """Parses of `sentences`: of their `tokens` and `offsets` if they have those, else of their `text`."""
    folder = Path(pipeline or SHIPPED)
    parser = NeuralParser(folder) if (folder / NAMES_FILE).exists() else StockParser(str(pipeline))

    def prepare(row: Row) -> Iterator[Row]:
        tokens, offsets = (row["tokens"], row["offsets"]) if "tokens" in row else tokenise(row["text"])
        if tokens:
            yield row | {"tokens": tokens, "offsets": offsets, "text": parser.write(tokens)}

    def finish(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in filter(len, batches):
            found = zip(*parser.read(batch), strict=True)
            yield pa.record_batch([*batch.select(GIVEN).columns, *map(list, found)], schema=PARSES)

    prepared = flat_map(sentences, prepare, pa.schema([*map(PARSES.field, GIVEN), ("text", TEXT)]))
    return parser.transform(prepared).drop("text").mapInArrow(finish, from_arrow_schema(PARSES))
