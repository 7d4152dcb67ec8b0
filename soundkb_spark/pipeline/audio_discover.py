"""From labelled recordings to segments, trees and a listener."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from pyspark import RDD, StorageLevel

from soundkb_spark.audio.discovery import discover, first_cut, priority
from soundkb_spark.audio.hierarchy import MAX_LEAVES
from soundkb_spark.audio.labels import AUDIO_SUFFIXES, Segment
from soundkb_spark.audio.saved import model_rows
from soundkb_spark.audio.stage import Recording, make_front, spread_out
from soundkb_spark.audio.survey import BACKGROUND, Described, Window, survey, window_quota
from soundkb_spark.corpus.inputs import Shard, list_shards
from soundkb_spark.errors import UsageError
from soundkb_spark.pipeline.audio_cuts import STAGE, publish_cut
from soundkb_spark.pipeline.run import Run
from soundkb_spark.store.frames import Row
from soundkb_spark.store.locations import absolute, public
from soundkb_spark.store.manifest import digest

CONCEPTS_A_PARTITION = 8


def list_recordings(inputs: Sequence[str]) -> list[Shard]:
    """A file that is named counts whatever its suffix; in a folder, only audio and video do."""
    named = {public(absolute(name)) for name in inputs}
    if not (files := [file for file in list_shards(inputs) if file.path in named or AUDIO_SUFFIXES.search(file.path)]):
        raise UsageError(f"No audio or video files in {', '.join(map(public, inputs))}")
    return files


def missing_account(file: str) -> Row:
    return {"file": file, "status": "missing", "error": "no recording of this name", "seconds": 0.0}


def run_discover(
    run: Run, segments: Sequence[Segment], files: Sequence[Shard], sounds: Mapping[str, list[str]]
) -> None:
    """`sounds` are the mined concepts in each title."""
    settings, kb = run.settings.audio, run.kb
    key = digest([asdict(settings), segments, [(file.path, file.version) for file in files], sounds])
    if key == kb.manifest.key(STAGE):
        return
    by_file = defaultdict(list)
    for segment in segments:
        by_file[segment.file].append(segment)
    work = [(file, by_file.pop(file.path)) for file in files if file.path in by_file]
    if not work:
        raise UsageError(f"None of the labelled recordings is in the audio folder; one is {segments[0].file}")
    quota, shares = window_quota(segments)

    with run.watch("discover"):
        front = make_front(run.spark, files, settings)
        shared = run.spark.sparkContext.broadcast(front)

        def listen(item: tuple[Shard, list[Segment]]) -> Iterator[Described | Window | Row]:
            recording, unheard = Recording(item[0]), len(item[1])
            for one in survey(recording.steps(shared.value), item[1], shared.value, shares):
                unheard -= isinstance(one, Described)
                yield one
            yield recording.account | {"unheard": unheard}

        found: RDD[Any] = spread_out(run.spark, work, sum(file.size or 0 for file, _ in work)).flatMap(listen)
        found.persist(StorageLevel.DISK_ONLY)
        accounts = found.filter(lambda one: isinstance(one, dict)).collect()
        described = found.filter(lambda one: isinstance(one, Described))
        all_windows = found.filter(lambda one: isinstance(one, Window))
        groups = _sample(all_windows, lambda one: min(one.concepts or [BACKGROUND], key=lambda c: -shares[c]), quota, 1)
        if not (windows := [window for _, group in groups.collect() for window in group]) or described.isEmpty():
            causes = {account["error"] or "silent, or labelled past their end" for account in accounts}
            raise UsageError(f"No labelled segment could be heard: {'; '.join(sorted(causes)[:3])}")
        leaf_of: dict[tuple[Any, ...], int] = {}

        def leaves() -> Iterator[list[Described]]:
            partitions = len(shares) // CONCEPTS_A_PARTITION + 1
            for _, group in _sample(
                described, lambda one: one.segment.concept, MAX_LEAVES, partitions
            ).toLocalIterator():
                leaf_of.update((one.segment[:4], leaf) for leaf, one in enumerate(group))
                yield group

        trees, listener = discover(leaves(), windows, front, settings)
        spaces = listener.spaces
        placed = described.map(lambda one: (one.segment, spaces[one.segment.concept].place(one.vector)))
        segment_rows = (
            segment._asdict()
            | {"descriptor": vector, "leaf": leaf_of.get(segment[:4]), "sounds": sounds.get(segment.title, [])}
            for segment, vector in placed.toLocalIterator(prefetchPartitions=True)
        )
        merges = (
            {"concept": tree.concept, "left": int(left), "right": int(right), "distance": distance, "size": int(size)}
            for tree in trees
            for left, right, distance, size in tree.merges.tolist()
        )
        rows = {"recordings": [*accounts, *map(missing_account, by_file)], "segments": segment_rows, "trees": merges}
        tables = {table: kb.save_rows(own, table) for table, own in rows.items()}
        tables |= {
            "audio_model": kb.save_rows(model_rows(listener), "audio_model"),
            "stretches": kb.save_rows([], "stretches"),
        }
        found.unpersist()
        trees.sort(key=lambda tree: tree.concept)
        record = {
            "key": key,
            "settings": asdict(settings),
            "cuts": {tree.concept: first_cut(tree, settings) for tree in trees},
        }
        publish_cut(kb, record, tables, trees)


def _sample(items: "RDD[Any]", group: Callable[[Any], str], size: int, partitions: int) -> "RDD[tuple[str, list[Any]]]":
    """At most `size` of each group, chosen by a hash of their vectors. No task ever holds more than twice that."""

    def trim(kept: list[Any]) -> list[Any]:
        return heapq.nsmallest(size, kept, key=lambda one: (priority(one.vector.tobytes()), one[0]))

    def join(kept: list[Any], more: list[Any]) -> list[Any]:
        kept += more
        return trim(kept) if len(kept) > 2 * size else kept

    return items.map(lambda one: (group(one), [one])).reduceByKey(join, partitions).mapValues(trim)
