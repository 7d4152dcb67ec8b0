"""Publishing tables. Files are made in KB/_work/ and moved; then the manifest is written; then old files go."""

import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.fs import FileType
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import lit
from pyspark.sql.pandas.types import from_arrow_schema

from soundkb_spark.errors import UsageError
from soundkb_spark.store.frames import Row, conform
from soundkb_spark.store.locations import is_http
from soundkb_spark.store.lock import lock
from soundkb_spark.store.manifest import FORMAT_VERSION, NAME, Manifest
from soundkb_spark.store.storage import Folder
from soundkb_spark.store.tables import SCHEMAS

SCRATCH = "_work/scratch"
# Small row groups let a reader of a sorted table skip to one scene or sound.
ROW_GROUP_BYTES = 4 * 2**20
THREADS = 16
BATCH_ROWS = 20_000


class Writer:
    """A knowledge base that this process has locked. File names are relative to its folder."""

    def __init__(self, folder: Folder, manifest: Manifest, check_lock: Callable[[], None]) -> None:
        self.folder = folder
        self.manifest = manifest
        self._check_lock = check_lock

    def load(self, spark: SparkSession, table: str, files: Sequence[str] | None = None) -> DataFrame:
        """The published table, or other files with its columns."""
        schema = from_arrow_schema(SCHEMAS[table])
        names = self.manifest.files(table) if files is None else files
        if not names:
            return spark.range(0).select(*(lit(None).cast(column.dataType).alias(column.name) for column in schema))
        return spark.read.schema(schema).parquet(*map(self._pattern, names))

    def load_arrow(self, table: str) -> pa.Table:
        """For tables that do not grow with the corpus's text."""
        paths = [self.folder.path(name) for name in self.manifest.files(table)]
        parts = [pq.read_table(path, filesystem=self.folder.filesystem, partitioning=None) for path in paths]
        return pa.concat_tables(parts) if parts else SCHEMAS[table].empty_table()

    def save(self, frame: DataFrame, table: str) -> list[str]:
        """Write a table's new files, unpublished."""
        return self._write(conform(frame, table))

    def save_and_load(self, frame: DataFrame, table: str) -> tuple[list[str], DataFrame]:
        files = self.save(frame, table)
        return files, self.load(frame.sparkSession, table, files)

    def save_rows(self, rows: Iterable[Row], table: str) -> list[str]:
        """Write rows that stream through the driver."""
        self.folder.make(SCRATCH)
        name, schema, stream = f"{SCRATCH}/part-{uuid.uuid4().hex}.parquet", SCHEMAS[table], iter(rows)
        with pq.ParquetWriter(self.folder.path(name), schema, self.folder.filesystem, compression="zstd") as writer:
            while batch := list(islice(stream, BATCH_ROWS)):
                writer.write_table(pa.Table.from_pylist(batch, schema))
        return [name]

    def rows(self, files: Sequence[str]) -> Iterator[Row]:
        for name in files:
            with pq.ParquetFile(self.folder.path(name), filesystem=self.folder.filesystem) as file:
                for batch in file.iter_batches(BATCH_ROWS):
                    yield from batch.to_pylist()

    def checkpoint(self, frame: DataFrame) -> DataFrame:
        """Compute a frame once. Unlike a cache, this survives a lost executor and tells the planner its size."""
        return frame.sparkSession.read.schema(frame.schema).parquet(*map(self._pattern, self._write(frame)))

    def keep(self, files: Sequence[str], work: str) -> list[str]:
        """Move finished files to where the next run finds them, should this one die."""
        self.folder.make(work)
        targets = [f"{work}/{_base_name(file)}" for file in files]
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(self.folder.move, files, targets))
        return targets

    def kept(self, work: str) -> list[str]:
        return [f"{work}/{name}" for name in self.folder.names(work) if name.startswith("part-")]

    def publish(self, stage: str, record: dict[str, Any], tables: Mapping[str, Sequence[str]]) -> None:
        """Make `tables` the whole output of a stage."""
        published = {name: table for name, table in self.manifest.tables.items() if table["stage"] != stage}
        with ThreadPoolExecutor(THREADS) as pool:
            for table, files in tables.items():
                self.folder.make(table)
                rows = sum(pool.map(self._place, files, [table] * len(files)))
                names = sorted(map(_base_name, files))
                published[table] = {"stage": stage, "format": FORMAT_VERSION, "rows": rows, "files": names}
        self.manifest.tables = published
        self.manifest.stages[stage] = record
        self._commit()

    def finish(self) -> None:
        """Record the run's settings, and clear its work."""
        self._commit()
        for name in self.folder.names("_work"):
            if not name.endswith((".lease", ".draft")):  # the lock's
                self.folder.delete(f"_work/{name}")

    def _commit(self) -> None:
        """Write the manifest, and delete the table files that it does not name."""
        self._check_lock()
        self.manifest.write(self.folder)
        for table in SCHEMAS:
            for name in set(self.kept(table)).difference(self.manifest.files(table)):
                self.folder.delete(name)
        self.folder.delete(SCRATCH)

    def _write(self, frame: DataFrame) -> list[str]:
        target = f"{SCRATCH}/{uuid.uuid4().hex}"
        frame.write.option("parquet.block.size", ROW_GROUP_BYTES).parquet(self.folder.uri(target))
        return self.kept(target)

    def _place(self, file: str, table: str) -> int:
        target = f"{table}/{_base_name(file)}"
        if file != target:
            self.folder.move(file, target)
        return pq.read_metadata(self.folder.path(target), filesystem=self.folder.filesystem).num_rows

    def _pattern(self, name: str) -> str:
        """Spark reads every path as a glob."""
        return re.sub(r"[\[\]{}*?\\]", r"\\\g<0>", self.folder.uri(name))


@contextmanager
def open_for_writing(location: str, create: bool) -> Iterator[Writer]:
    """Lock a knowledge base. With `create`, a missing or empty folder becomes one; any other folder is refused."""
    if is_http(location):
        raise UsageError("A knowledge base can be local, on S3 or on HDFS, but not at an HTTP address")
    folder = Folder(location)
    if folder.kind("") == FileType.File:
        raise UsageError(f"{folder.location} is a file, not a folder")
    if not create or folder.exists(NAME):
        Manifest.read(folder)
    elif _holds_other_files(folder):
        raise UsageError(f"{folder.location} holds files that are not a knowledge base. Name a new or empty folder.")
    folder.make("")
    with lock(folder) as check_lock:
        if not folder.exists(NAME):
            Manifest().write(folder)
        yield Writer(folder, Manifest.read(folder), check_lock)


def _holds_other_files(folder: Folder) -> bool:
    """A run that is killed before its first manifest leaves only that manifest's draft."""
    names = folder.names()
    if names == ["_work"] and folder.kind("_work") == FileType.Directory:
        return any(not name.endswith((".draft", ".lease")) for name in folder.names("_work"))
    return bool(names)


def _base_name(file: str) -> str:
    return file.rpartition("/")[2]
