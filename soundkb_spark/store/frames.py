"""Between Spark's DataFrames and plain Python rows."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from soundkb_spark.store.tables import SCHEMAS

Row = dict[str, Any]


def conform(frame: DataFrame, table: str) -> DataFrame:
    """Exactly the table's columns, in its order and types."""
    schema = from_arrow_schema(SCHEMAS[table])
    return frame.select(*(F.col(column.name).cast(column.dataType) for column in schema))


def map_batches(frame: DataFrame, function: Callable[[list[Row]], Iterable[Row]], schema: pa.Schema) -> DataFrame:
    """Run a plain function over batches of rows, in the executors' Python workers."""

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield pa.RecordBatch.from_pylist(list(function(batch.to_pylist())), schema)

    return frame.mapInArrow(run, from_arrow_schema(schema))


def flat_map(frame: DataFrame, function: Callable[[Row], Iterable[Row]], schema: pa.Schema) -> DataFrame:
    return map_batches(frame, lambda rows: (result for row in rows for result in function(row)), schema)


def matching(frame: DataFrame, pattern: str, keep: bool = True) -> DataFrame:
    """The rows whose `text` matches, or else the others. Unlike `rlike`, RE2 is as fast for 400 words as for one."""

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import pyarrow.compute as pc

        for batch in batches:
            yield batch.filter(pc.equal(pc.match_substring_regex(batch["text"], pattern), keep))

    return frame.mapInArrow(run, frame.schema)
