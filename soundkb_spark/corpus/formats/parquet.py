"""Parquet: one document a row. A split's share of the bytes stands for the same share of the rows."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from soundkb_spark.corpus.formats.documents import find_fields, no_text_field, position_id, row_outcome
from soundkb_spark.corpus.formats.shard import Outcome, Split, TruncatedShard, UnreadableShard
from soundkb_spark.corpus.page import Tally
from soundkb_spark.settings import Limits

_BATCH_BYTES = 2**22
_BATCH_ROWS = 256
_CORRUPT = (pa.ArrowException, OSError, UnicodeDecodeError)


def read_parquet(file: IO[bytes], split: Split, limits: Limits, tally: Tally) -> Iterator[Outcome]:
    """Reads every row group, even after a damaged one, and then reports the damage."""
    table = _open(file)
    fields = find_fields(table.schema_arrow.names)
    if not fields.text:
        raise no_text_field(table.schema_arrow.names)
    if not _holds_text(text_type := table.schema_arrow.field(fields.text).type):
        raise UnreadableShard(f"the column {fields.text!r} holds {text_type}, not text")
    damage = None
    for group, first_row in _row_groups(table.metadata, split):
        try:
            for number, row in enumerate(_rows(table, group, [name for name in fields if name]), first_row):
                text = row[fields.text]
                tally.bytes += len(text) if isinstance(text, bytes) else 0
                yield row_outcome(row, fields, position_id(split.shard.path, number), limits)
        except _CORRUPT as error:
            damage = damage or TruncatedShard(f"row group {group} is corrupt ({error})")
    if damage:
        raise damage


def _open(file: IO[bytes]) -> pq.ParquetFile:
    try:
        # Without a buffer size, a whole column of a row group is read at once.
        return pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
    except _CORRUPT as error:
        raise UnreadableShard(f"a Parquet file that is cut off or corrupt ({error})") from error


def _holds_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _holds_text(kind.value_type)
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view())


def _row_groups(metadata: pq.FileMetaData, split: Split) -> Iterator[tuple[int, int]]:
    """The index of each row group in the split, and the number of its first row."""
    first_row = 0
    for index in range(metadata.num_row_groups):
        group = metadata.row_group(index)
        # Not by the group's real offset: asking for a column's metadata aborts the process if that is corrupt.
        position = (split.shard.size or 0) * first_row // max(metadata.num_rows, first_row + 1)
        if group.num_rows > 0 and split.start <= position < split.end:
            yield index, first_row
        first_row += group.num_rows


def _rows(table: pq.ParquetFile, index: int, columns: list[str]) -> Iterator[dict[str, object]]:
    group = table.metadata.row_group(index)
    batch_size = min(_BATCH_ROWS, 1 + _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1))
    for batch in table.iter_batches(batch_size, row_groups=[index], columns=columns, use_threads=False):
        # As bytes, so that one row of invalid UTF-8 doesn't fail its batch.
        values = [column.cast(pa.large_binary()) if _holds_text(column.type) else column for column in batch.columns]
        yield from pa.record_batch(values, names=batch.schema.names).to_pylist()
