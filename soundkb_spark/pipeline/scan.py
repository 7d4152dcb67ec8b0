"""Bringing `shards`, `sightings` and `sentences` up to date, reading only the shards that need it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from pyspark.sql import functions as F

from soundkb_spark.corpus.inputs import Shard, list_shards, split_shard
from soundkb_spark.corpus.sightings import ScanTask
from soundkb_spark.corpus.stage import distinct_sentences, scan_splits
from soundkb_spark.errors import UsageError
from soundkb_spark.pipeline.run import Run
from soundkb_spark.pipeline.shards import account, read_receipts
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.settings import Settings
from soundkb_spark.store.frames import matching
from soundkb_spark.store.manifest import digest
from soundkb_spark.words import all_forms, any_of

SPLIT_BYTES = 16 * 2**20


def scan_words(settings: Settings) -> list[str]:
    cues = [cue for line in settings.scan.cues for part in re.split("[,;]", line) if (cue := part.strip(' "'))]
    scenes = Scenes(settings.relations).phrases if settings.scan.keep_scenes else []
    if not (words := sorted({*all_forms(cues), *scenes})):
        raise UsageError("The list of cues is empty")
    return words


def scan(run: Run, named: Sequence[Shard], prune: bool) -> None:
    manifest = run.kb.manifest
    words, limits = scan_words(run.settings), asdict(run.settings.limits)
    earlier = manifest.stages.get("scan", {}).get("settings", {"words": [], "limits": None})
    reusable = limits == earlier["limits"] and set(words) <= set(earlier["words"])
    known = {row["path"]: row for row in run.kb.load_arrow("shards").to_pylist()}
    wanted = {shard.path: shard for shard in named}
    if not prune and not reusable:
        wanted = {shard.path: shard for shard in _find_again(known.keys() - wanted.keys())} | wanted

    def is_current(row: dict[str, Any]) -> bool:
        if row["path"] not in wanted:
            return not prune
        return reusable and row["status"] != "failed" and wanted[row["path"]].version in (row["version"], None)

    kept = {path: row for path, row in known.items() if is_current(row)}
    unread = {path: shard for path, shard in wanted.items() if path not in kept}
    if not unread and len(kept) == len(known) and words == earlier["words"]:
        return

    with run.watch("scan"):
        # A receipt is good for one published state: its shards are not yet among that state's.
        work = f"_work/scan-{digest([words, limits, manifest.files('shards')])}"
        files, rows = _read(run, unread, ScanTask(tuple(words), run.settings.limits, run.kb.folder, work))
        if kept and words != earlier["words"]:
            files += _narrow(run, kept, words)
        elif kept:
            files += _drop(run, [path for path, row in known.items() if path not in kept and row["sightings"]])
        shards = sorted([*kept.values(), *rows], key=lambda row: row["path"])
        settings = {"words": words, "limits": limits}
        key = digest([settings, [(row["path"], row["version"], row["sightings"]) for row in shards]])
        sentences = manifest.files("sentences")
        if key != manifest.key("scan"):
            sentences = run.kb.save(distinct_sentences(run.kb.load(run.spark, "sightings", files)), "sentences")
        tables = {"shards": run.kb.save_rows(shards, "shards"), "sightings": files, "sentences": sentences}
        run.kb.publish("scan", {"key": key, "settings": settings}, tables)


def _find_again(paths: Collection[str]) -> list[Shard]:
    try:
        return list_shards(sorted(paths)) if paths else []
    except UsageError as error:
        raise UsageError(
            f"The new settings need every shard read again, but: {error}\n"
            "Put it back, or name the inputs to keep and add --prune."
        ) from error


def _read(run: Run, shards: dict[str, Shard], task: ScanTask) -> tuple[list[str], list[dict[str, Any]]]:
    """Scan the splits that have no receipt yet."""
    task.folder.make(task.work)
    _, readings = read_receipts(task.folder, task.work, shards, retry=True)
    done = {(reading.path, reading.start) for reading in readings}
    splits = [split for shard in shards.values() for split in split_shard(shard, SPLIT_BYTES)]
    scan_splits(run.spark, [split for split in splits if (split.shard.path, split.start) not in done], task)
    files, readings = read_receipts(task.folder, task.work, shards)
    if len(readings) != len(splits):
        raise UsageError(
            f"The executors' output did not reach {task.folder.location}. "
            "On a cluster, the knowledge base must be on storage that the driver and every executor share."
        )
    return files, account(readings, shards)


def _drop(run: Run, shards: list[str]) -> list[str]:
    """The published sightings without those of some shards. Only the files that hold them are rewritten."""
    files = run.kb.manifest.files("sightings")
    if not shards:
        return files
    dropped = F.broadcast(run.spark.createDataFrame([(path,) for path in shards], "shard string"))
    holders = run.load("sightings").select("shard", "_metadata.file_name").join(dropped, "shard", "semi")
    touched = {f"sightings/{row.file_name}" for row in holders.select("file_name").distinct().collect()}
    rest = run.kb.load(run.spark, "sightings", sorted(touched)).join(dropped, "shard", "anti")
    return [file for file in files if file not in touched] + run.kb.save(rest, "sightings")


def _narrow(run: Run, kept: dict[str, dict[str, Any]], words: list[str]) -> list[str]:
    """A shorter word list needs no reading: filter what the longer one found, and correct the counts in `kept`."""
    shards = F.broadcast(run.spark.createDataFrame([(path,) for path in kept], "shard string"))
    files = run.kb.save(matching(run.load("sightings").join(shards, "shard", "semi"), any_of(words)), "sightings")
    counted = run.kb.load(run.spark, "sightings", files).groupBy("shard").count().collect()
    counts = {row["shard"]: row["count"] for row in counted}
    for path, row in kept.items():
        row["sightings"] = counts.get(path, 0)
    return files
