"""Labelling new recordings, and choosing the cut by how well it tells events."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from soundkb_spark.audio.detection import Stretch
from soundkb_spark.audio.discovery import cut_all
from soundkb_spark.audio.events import CUTS, MAX_CLIPS, best_cut, occurrence_matrix, score_events
from soundkb_spark.audio.hierarchy import BROAD
from soundkb_spark.audio.labels import Segment
from soundkb_spark.audio.saved import load_listener
from soundkb_spark.audio.stage import Recording, encoder_front, spread_out
from soundkb_spark.corpus.inputs import Shard
from soundkb_spark.errors import UsageError
from soundkb_spark.pipeline.audio_cuts import load_trees, publish_cut, published, stored_stretches
from soundkb_spark.pipeline.audio_discover import missing_account
from soundkb_spark.pipeline.run import Run
from soundkb_spark.settings import AudioSettings
from soundkb_spark.store.frames import Row

TEST_SPLITS = ("test", "eval", "evaluation")


def run_detect(run: Run, files: Sequence[Shard]) -> list[Row]:
    """Gives the files' rows of `recordings`. One that was heard before, and has not changed, is not heard again."""
    kb = run.kb
    record, tables = published(kb)
    settings = AudioSettings(**record["settings"])
    accounts = {row["file"]: row for row in kb.rows(tables["recordings"])}
    heard = {(row["file"], row["version"]) for row in accounts.values() if row["detected"] and row["status"] == "ok"}
    if new := {file.path: file for file in files if (file.path, file.version) not in heard}:
        with run.watch("detect"):
            model = kb.rows(tables["audio_model"])
            listener = load_listener(model, settings.occurrences == "soft", lambda: encoder_front(run.spark, settings))
            shared = run.spark.sparkContext.broadcast(listener)

            def listen(file: Shard) -> Iterator[Row]:
                recording = Recording(file)
                for stretch in shared.value.stretches(recording.steps(shared.value.front)):
                    yield stretch._asdict() | {"file": file.path}
                yield recording.account

            def stretches() -> Iterator[Row]:
                found = spread_out(run.spark, list(new.values()), sum(file.size or 0 for file in new.values())).flatMap(
                    listen
                )
                found.cache().count()  # on every core; the iterator alone would run one task at a time
                for row in found.toLocalIterator():
                    if "status" in row:
                        accounts[row["file"]] = accounts.get(row["file"], {}) | row | {"detected": True}
                    else:
                        yield row
                found.unpersist()

            earlier = (row for row in kb.rows(tables["stretches"]) if row["file"] not in new)
            tables["stretches"] = kb.save_rows(chain(earlier, stretches()), "stretches")
            tables["recordings"] = kb.save_rows(accounts.values(), "recordings")
            publish_cut(kb, record, tables, load_trees(kb, tables))
    return [accounts[file.path] for file in files]


def run_events(run: Run, labels: Sequence[Segment], files: Sequence[Shard]) -> tuple[list[Row], list[Row]]:
    """Adopts the best cut. Gives the paper's Figure 4 as rows, and the recordings' accounts."""
    events = defaultdict(set)
    for label in labels:
        events[label.file].add(label.concept)
    names = sorted({label.concept for label in labels})
    present = [file for file in files if file.path in events]
    if not 4 <= len(present) <= MAX_CLIPS or len(names) < 2:
        raise UsageError(
            f"Need two events or more in 4 to {MAX_CLIPS:,} recordings; found {len(names)} in {len(present):,}"
        )
    accounts = run_detect(run, present) + list(
        map(missing_account, sorted(events.keys() - {file.path for file in present}))
    )
    record, tables = published(run.kb)
    settings, trees = AudioSettings(**record["settings"]), load_trees(run.kb, tables)
    clips: dict[str, list[Stretch]] = {account["file"]: [] for account in accounts if account["status"] == "ok"}
    clips |= {file: own for file, own in stored_stretches(run.kb, tables) if file in clips}
    truth = np.array([[name in events[file] for name in names] for file in clips])
    is_test = np.isin(list(clips), [label.file for label in labels if label.split in TEST_SPLITS])
    if is_test.all():
        raise UsageError("No readable recording is left to train on")
    scores, rows = {}, []
    for share in CUTS[settings.linkage]:
        features = occurrence_matrix(
            list(clips.values()), cut_all(trees, share, settings), settings.occurrences == "soft"
        )
        scores[share], test = score_events(features, truth, is_test)
        row = {"cut": "broad" if share == BROAD else share, "concepts": features.shape[1]}
        row |= {"MAP": scores[share].plain, "normalised": scores[share].normalised}
        rows.append(row | ({"test MAP": test.plain, "test normalised": test.normalised} if test else {}))
    chosen = best_cut(scores)
    publish_cut(run.kb, record | {"cuts": dict.fromkeys(record["cuts"], chosen)}, tables, trees)
    return [row | {"chosen": share == chosen} for row, share in zip(rows, scores, strict=True)], accounts
