"""Reading a knowledge base without Spark."""

from collections.abc import Sequence
from typing import Any

import duckdb

from soundkb_spark.errors import UsageError
from soundkb_spark.store.manifest import Manifest
from soundkb_spark.store.storage import Folder


class Reader:
    """The tables that the manifest names, as DuckDB views."""

    def __init__(self, location: str) -> None:
        self.folder = Folder(location)
        self.manifest = Manifest.read(self.folder)
        # By default DuckDB downloads extensions from its own host.
        self.connection = duckdb.connect(config={"autoinstall_known_extensions": False})

    def use(self, *tables: str) -> duckdb.DuckDBPyConnection:
        for table in tables:
            if table not in self.manifest.tables:
                raise UsageError(f"{self.folder.location} has no `{table}` table yet. Run `soundkb run -o KB`.")
            files = [self.folder.path(name) for name in self.manifest.files(table)]
            self.connection.read_parquet(files, hive_partitioning=False).create_view(table)
        return self.connection

    def rows(self, query: str, *tables: str) -> list[dict[str, Any]]:
        result = self.use(*tables).execute(query)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def literal(value: str | Sequence[str]) -> str:
    """Text, or a list of texts, in SQL. Binding a parameter would make DuckDB import pandas, which takes too long."""
    if isinstance(value, str):
        return "'" + value.replace("\0", "").replace("'", "''") + "'"
    return f"({', '.join(map(literal, value)) or 'NULL'})"
