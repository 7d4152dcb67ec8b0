"""Which shards a knowledge base should hold, which of them are already read, and their account."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from soundkb_spark.corpus.inputs import Input, NoMatch, Shard, list_shards
from soundkb_spark.corpus.sightings import TABLES, Reading
from soundkb_spark.store.storage import Folder

STATUSES = ("ok", "truncated", "failed")


def still_there(inputs: Sequence[Input]) -> list[Shard]:
    """What earlier inputs name today. One that is gone is no error: only --prune drops its rows."""
    shards = []
    for name in inputs:
        with suppress(NoMatch):
            shards += list_shards([name])
    return shards


def read_receipts(
    folder: Folder, work: str, wanted: Mapping[str, Shard], retry: bool = False
) -> tuple[dict[str, list[str]], list[Reading]]:
    """Each table's files that finished tasks left in `work`, with what they read.

    Outdated receipts are deleted, and with `retry` those of a failed read too.
    """
    held = set(folder.names(work))
    receipts = [f"{work}/{name}" for name in sorted(held) if name.endswith(".json")]
    # A run that died while it published has moved some.
    places = {name: table for table in TABLES for name in folder.names(table)} | dict.fromkeys(held, work)
    files: dict[str, list[str]] = {table: [] for table in TABLES}
    done: dict[tuple[str, int], Reading] = {}
    with ThreadPoolExecutor(16) as pool:
        for name, receipt in zip(receipts, map(json.loads, pool.map(folder.read, receipts)), strict=True):
            readings = {(fields["path"], fields["start"]): Reading(**fields) for fields in receipt["readings"]}
            current = all(
                r.path in wanted and wanted[r.path].version == r.version and not (retry and r.status == "failed")
                for r in readings.values()
            )
            if current and done.keys().isdisjoint(readings) and places.keys() >= set(receipt["files"].values()):
                for table, name in receipt["files"].items():
                    files[table].append(f"{places[name]}/{name}")
                done |= readings
            else:
                folder.delete(name)
    return files, [done[split] for split in sorted(done)]


def account(readings: Iterable[Reading], shards: Mapping[str, Shard]) -> list[dict[str, Any]]:
    """Rows of `shards`: the sum of each shard's splits, with the worst status among them."""
    by_path = defaultdict(list)
    for reading in readings:
        by_path[reading.path].append(reading)
    rows = []
    for path, splits in by_path.items():
        worst = max(splits, key=lambda reading: STATUSES.index(reading.status))
        tallies = [reading.tally for reading in splits if reading.tally]
        rows.append(
            {"path": path, "status": worst.status, "error": worst.error}
            | {name: sum(tally[name] for tally in tallies) for name in ("records", "pages", "bytes")}
            | {"skipped": sorted(sum((Counter(tally["skipped"]) for tally in tallies), Counter[str]()).items())}
            | {"sightings": sum(reading.sightings for reading in splits)}
            | {"size": shards[path].size, "version": shards[path].version}
        )
    return rows
