"""Reading a knowledge base without Spark."""

import tempfile
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from soundkb_spark.errors import SoundKBError, UsageError
from soundkb_spark.store.locations import absolute
from soundkb_spark.store.manifest import Manifest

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

    def rows(self, query: str, *tables: str) -> list[dict[str, Any]]:
        def fetch(result: Any) -> list[dict[str, Any]]:
            names = [column[0] for column in result.description or ()]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

        return self.run(query, tables, fetch)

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
        if table not in self.manifest.tables:
            raise UsageError(f"{self.location} has no `{table}` table yet")
        names = self.manifest.files(table)
        if "://" in self.location:
            from pyarrow.dataset import dataset

            from soundkb_spark.store.storage import Folder

            folder = Folder(self.location)
            self._connection.register(table, dataset(list(map(folder.path, names)), filesystem=folder.filesystem))
        else:
            root = "".join(f"[{char}]" if char in "[*?" else char for char in self.location)  # DuckDB reads globs
            files = ", ".join(literal(f"{root}/{name}") for name in names)
            view = f"CREATE OR REPLACE VIEW {table} AS FROM read_parquet([{files}], hive_partitioning = false)"
            self._connection.execute(view)
        self._views.add(table)

    def _read_manifest(self) -> Manifest:
        if "://" not in self.location:
            return Manifest.parse(self.location, lambda name: Path(self.location, name).read_bytes())
        from soundkb_spark.store.storage import Folder

        return Manifest.read(Folder(self.location))


def literal(value: str | Sequence[str]) -> str:
    """Text, or a list of texts, in SQL. Binding a parameter would make DuckDB import pandas, which takes too long."""
    if isinstance(value, str):
        return "'" + value.replace("\0", "").replace("'", "''").encode(errors="replace").decode() + "'"
    return f"({', '.join(map(literal, value)) or 'NULL'})"
