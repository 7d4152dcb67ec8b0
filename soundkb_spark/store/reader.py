"""Reading a knowledge base without Spark."""

import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from soundkb_spark.errors import SoundKBError, UsageError
from soundkb_spark.store import migrations
from soundkb_spark.store.locations import absolute
from soundkb_spark.store.manifest import Manifest

Row = dict[str, Any]
Result = TypeVar("Result")


class Reader:
    """The tables that the manifest names, as DuckDB views. A local one loads no Arrow, which is slow to import."""

    def __init__(self, location: str) -> None:
        self.location = absolute(location).rstrip("/")
        self.manifest = self._read_manifest()
        self._views: set[str] = set()
        spill = f"{tempfile.gettempdir()}/soundkb-duckdb-{uuid.uuid4().hex}"
        # By default DuckDB downloads extensions from its own host, and spills into the working folder.
        self._connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": spill})

    def rows(self, query: str, *tables: str) -> list[Row]:
        return self.result(query, *tables)[1]

    def result(self, query: str, *tables: str) -> tuple[list[str], list[Row]]:
        def fetch(result: Any) -> tuple[list[str], list[Row]]:
            names = _distinct_names(result)
            return names, [dict(zip(names, row, strict=True)) for row in result.fetchall()]

        return self.run(query, tables, fetch)

    def stream(self, query: str, *tables: str) -> Iterator[Row]:
        """For a long result. The reader can run nothing else meanwhile."""
        result = self.run(query, tables, lambda result: result)
        names = _distinct_names(result)
        while rows := result.fetchmany(10_000):
            yield from (dict(zip(names, row, strict=True)) for row in rows)

    def tables_in(self, query: str) -> list[str]:
        """The tables that a user's query may need: those that it names, or else all."""
        tables = migrations.tables_of(self.manifest)
        return [table for table in tables if table in query.lower()] or tables

    def run(self, query: str, tables: Sequence[str], fetch: Callable[[Any], Result]) -> Result:
        """If a run publishes meanwhile and removes the old files, the query starts again on the new ones."""
        while True:
            try:
                for table in set(tables) - self._views:
                    self._make_view(table)
                return fetch(self._connection.execute(query))
            except (duckdb.Error, OSError) as error:
                earlier, self.manifest, self._views = self.manifest, self._read_manifest(), set()
                if earlier == self.manifest:
                    raise (SoundKBError if isinstance(error, OSError) else UsageError)(str(error)) from error

    def _make_view(self, table: str) -> None:
        if table not in migrations.tables_of(self.manifest):
            raise UsageError(f"{self.location} has no `{table}` table yet")
        if table in self.manifest.tables:
            query = f"SELECT {migrations.columns_of(table, self.manifest)} FROM {self._stored(table)}"
        else:
            self._make_view("concepts")
            query = migrations.SOUNDS
        self._connection.execute(f"CREATE OR REPLACE VIEW {table} AS {query}")
        self._views.add(table)

    def _stored(self, table: str) -> str:
        """The table's files, as SQL names them."""
        names = self.manifest.files(table)
        if "://" in self.location:
            from pyarrow.dataset import dataset

            from soundkb_spark.store.storage import Folder

            folder = Folder(self.location)
            stored = dataset(list(map(folder.path, names)), filesystem=folder.filesystem)
            self._connection.register(f"stored_{table}", stored)
            return f"stored_{table}"
        root = "".join(f"[{char}]" if char in "[*?" else char for char in self.location)  # DuckDB reads globs
        files = ", ".join(literal(f"{root}/{name}") for name in names)
        return f"read_parquet([{files}], hive_partitioning = false)"

    def _read_manifest(self) -> Manifest:
        if "://" not in self.location:
            return Manifest.parse(self.location, lambda name: Path(self.location, name).read_bytes())
        from soundkb_spark.store.storage import Folder

        return Manifest.read(Folder(self.location))


def _distinct_names(result: Any) -> list[str]:
    """A join can give two columns one name."""
    names = [column[0] for column in result.description or ()]
    return [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]


def literal(value: str | Sequence[str]) -> str:
    """Text, or a list of texts, in SQL. Binding a parameter would make DuckDB import pandas, which takes too long."""
    if isinstance(value, str):
        return "'" + value.replace("\0", "").replace("'", "''").encode(errors="replace").decode() + "'"
    return f"({', '.join(map(literal, value)) or 'NULL'})"
