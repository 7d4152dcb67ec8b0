"""Reading a built knowledge base as a user would: plain Parquet folders."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

ROOT = Path(__file__).parents[1]
PAPER = str(ROOT / "conf/paper.toml")


def rows(kb, table):
    return pq.read_table(Path(kb) / table).to_pylist()


def tables(kb):
    names = json.loads((Path(kb) / "manifest.json").read_text())["tables"]
    return {table: sorted(rows(kb, table), key=repr) for table in names}


def soundkb_process(*args, **options):
    """The command in a process of its own. Gives its stdout."""
    command = [sys.executable, "-m", "soundkb_spark", *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout
