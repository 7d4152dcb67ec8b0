"""Bringing `shards`, `sightings`, `contexts` and `sentences` up to date, reading only the shards that need it."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pyspark.sql import functions as F

from soundkb_spark.corpus import sieve
from soundkb_spark.corpus.inputs import Input, Shard, list_shards, split_shard
from soundkb_spark.corpus.sightings import TABLES, ScanTask
from soundkb_spark.corpus.stage import distinct_sentences, scan_splits
from soundkb_spark.errors import UsageError
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.pipeline.run import Run
from soundkb_spark.pipeline.shards import account, read_receipts, still_there
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.settings import ScanSettings, Settings, split_words
from soundkb_spark.store.frames import matching
from soundkb_spark.store.manifest import digest, digest_files
from soundkb_spark.words import all_forms, any_of

SPLIT_BYTES = 16 * 2**20

Files = dict[str, list[str]]  # by table


def scan_words(settings: Settings) -> list[str]:
    scenes = Scenes(settings.relations).phrases if settings.scan.keep_scenes else []
    if not (words := sorted({*all_forms(split_words(settings.scan.cues)), *scenes})):
        raise UsageError("The list of cues is empty")
    return words


def sieve_folder(settings: ScanSettings) -> Path | None:
    """The shipped sieve knows only the bundled cues. A user's own words keep every sentence that holds one."""
    if settings.sieve:
        return Path(settings.sieve)
    return sieve.SHIPPED if settings.cues == ScanSettings().cues and not settings.keep_scenes else None


def scan(run: Run, named: Sequence[Shard], prune: bool) -> None:
    manifest = run.kb.manifest
    words, model = scan_words(run.settings), sieve_folder(run.settings.scan)
    method = {"limits": asdict(run.settings.limits), "sieve": model and digest_files(model)}
    settings = {"words": words, "contexts": run.settings.scan.contexts, **method}
    record = manifest.stages.get("scan", {})
    earlier = record.get("settings", settings)
    known = {row["path"]: row for row in run.kb.load_arrow("shards").to_pylist()}
    # Format 1 kept no contexts. Its shards are read again as soon as they are found, and keep their rows until then.
    outdated = set(record.get("outdated", ()) if "contexts" in earlier else known)
    reusable = earlier | {"words": words} == settings and set(words) <= set(earlier["words"])
    wanted = {shard.path: shard for shard in named}
    if not prune:
        found = still_there([Input(path) for path in sorted(outdated - wanted.keys())])
        found += [] if reusable else _find_again(known.keys() - wanted.keys() - outdated)
        wanted = {shard.path: shard for shard in found} | wanted

    def is_current(row: dict[str, Any]) -> bool:
        if row["path"] not in wanted:
            return not prune
        is_whole = row["status"] != "failed" and row["path"] not in outdated
        return reusable and is_whole and wanted[row["path"]].version in (row["version"], None)

    kept = {path: row for path, row in known.items() if is_current(row)}
    unread = {path: shard for path, shard in wanted.items() if path not in kept}
    if record and not unread and len(kept) == len(known) and settings == earlier:
        return

    with run.watch("scan"):
        # A receipt is good for one published state: its shards are not yet among that state's.
        work = f"_work/scan-{digest([settings, manifest.files('shards')])}"
        sent = None
        if model:
            sieve.load_sieve(model)  # a wrong folder fails here, with its message, and not in a task
            sent = ModelFolder.send(run.spark, model)
        task = ScanTask(tuple(words), run.settings.limits, sent, run.settings.scan.contexts, run.kb.folder, work)
        files, rows = _read(run, unread, task)
        if kept:
            dropped = [path for path, row in known.items() if path not in kept and row["sightings"]]
            is_narrower = reusable and words != earlier["words"]
            rest = _narrow(run, kept, words) if is_narrower else {table: _drop(run, table, dropped) for table in TABLES}
            files = {table: files[table] + rest[table] for table in TABLES}
        shards = sorted([*kept.values(), *rows], key=lambda row: row["path"])
        still_outdated = sorted(outdated & kept.keys())
        key = digest([settings, still_outdated, [(row["path"], row["version"], row["sightings"]) for row in shards]])
        sentences = manifest.files("sentences")
        if key != manifest.key("scan"):
            sightings = run.kb.load(run.spark, "sightings", files["sightings"])
            sentences = run.kb.save(distinct_sentences(sightings), "sentences")
        tables = {table: files[table] or run.kb.save_rows([], table) for table in TABLES}
        tables |= {"shards": run.kb.save_rows(shards, "shards"), "sentences": sentences}
        run.kb.publish("scan", {"key": key, "settings": settings, "outdated": still_outdated}, tables)


def _find_again(paths: Collection[str]) -> list[Shard]:
    try:
        return list_shards(sorted(paths)) if paths else []
    except UsageError as error:
        raise UsageError(
            f"The new settings need every shard read again, but: {error}\n"
            "Put it back, or name the inputs to keep and add --prune."
        ) from error


def _read(run: Run, shards: dict[str, Shard], task: ScanTask) -> tuple[Files, list[dict[str, Any]]]:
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


def _drop(run: Run, table: str, shards: list[str]) -> list[str]:
    """A published table without the rows of some shards. Only the files that hold them are rewritten."""
    files = run.kb.manifest.files(table)
    if not shards or not files:
        return files
    dropped = F.broadcast(run.spark.createDataFrame([(path,) for path in shards], "shard string"))
    holders = run.load(table).select("shard", "_metadata.file_name").join(dropped, "shard", "semi")
    touched = {f"{table}/{row.file_name}" for row in holders.select("file_name").distinct().collect()}
    rest = run.kb.load(run.spark, table, sorted(touched)).join(dropped, "shard", "anti")
    return [file for file in files if file not in touched] + run.kb.save(rest, table)


def _narrow(run: Run, kept: dict[str, dict[str, Any]], words: list[str]) -> Files:
    """A shorter word list needs no reading: filter what the longer one found, and correct the counts in `kept`."""
    shards = F.broadcast(run.spark.createDataFrame([(path,) for path in kept], "shard string"))
    wanted = matching(run.load("sightings").join(shards, "shard", "semi"), any_of(words))
    files, sightings = run.kb.save_and_load(wanted, "sightings")
    contexts = run.load("contexts").join(sightings, ["shard", "sentence_id"], "semi")
    counted = sightings.groupBy("shard").count().collect()
    counts = {row["shard"]: row["count"] for row in counted}
    for path, row in kept.items():
        row["sightings"] = counts.get(path, 0)
    return {"sightings": files, "contexts": run.kb.save(contexts, "contexts")}
