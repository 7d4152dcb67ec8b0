"""The audio tables that follow from a cut. They come from stored descriptors, a file at a time, without Spark."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from soundkb_spark.audio.detection import Stretch, Vocabulary, detections, occurrences
from soundkb_spark.audio.hierarchy import EXEMPLARS, Tree, assign_leaves, distances_to
from soundkb_spark.audio.labels import Segment
from soundkb_spark.audio.naming import read_names, suggest
from soundkb_spark.audio.page import PAGE_FILE, audio_page
from soundkb_spark.errors import UsageError
from soundkb_spark.settings import AudioSettings
from soundkb_spark.store.frames import Row
from soundkb_spark.store.writer import Writer

STAGE = "audio"
KEPT_TABLES = ("recordings", "segments", "trees", "audio_model", "stretches")

Files = dict[str, list[str]]


def published(kb: Writer) -> tuple[dict[str, Any], Files]:
    """The stage's record, and the files of the tables that a cut starts from."""
    if STAGE not in kb.manifest.stages:
        raise UsageError(f"{kb.folder.location} has not been through `soundkb audio discover` yet")
    return kb.manifest.stages[STAGE], {table: kb.manifest.files(table) for table in KEPT_TABLES}


def load_trees(kb: Writer, files: Files) -> list[Tree]:
    leaves, merges = defaultdict(dict), defaultdict(list)  # type: ignore[var-annotated]
    for row in kb.rows(files["segments"]):
        if row["leaf"] is not None:
            leaves[row["concept"]][row["leaf"]] = _segment(row).key, np.float32(row["descriptor"])
    for row in kb.rows(files["trees"]):
        merges[row["concept"]].append((row["left"], row["right"], row["distance"], row["size"]))
    trees = []
    for concept, own in sorted(leaves.items()):
        keys, descriptors = zip(*map(own.get, range(len(own))), strict=True)
        trees.append(Tree(concept, np.array(descriptors), keys, np.array(merges[concept], float).reshape(-1, 4)))
    return trees


def stored_stretches(kb: Writer, files: Files) -> Iterator[tuple[str, list[Stretch]]]:
    for file, rows in groupby(kb.rows(files["stretches"]), lambda row: row["file"]):
        yield file, [Stretch(*map(row.__getitem__, Stretch._fields)) for row in rows]


def publish_cut(kb: Writer, record: dict[str, Any], files: Files, trees: Sequence[Tree]) -> None:
    """`record["cuts"]` has each concept's share."""
    settings = AudioSettings(**record["settings"])
    is_soft = settings.occurrences == "soft"
    vocabulary = {tree.concept: tree.cut(record["cuts"][tree.concept], settings.min_share) for tree in trees}
    census = _Census(trees, vocabulary)
    segments = kb.save_rows(map(census.assign, kb.rows(files["segments"])), "segments")
    detected = {row["file"] for row in kb.rows(files["recordings"]) if row["detected"]}

    def occurring() -> Iterator[Row]:
        """A recording that the detectors have not heard goes by its labels."""
        weights = ((file, occurrences(own, vocabulary, is_soft)) for file, own in stored_stretches(kb, files))
        for source in (weights, (item for item in census.lengths.items() if item[0] not in detected)):
            for file, own in source:
                total = sum(own.values())
                yield from ({"file": file, "subconcept": name, "weight": own[name] / total} for name in own)

    found = (
        {"file": file} | detection._asdict()
        for file, own in stored_stretches(kb, files)
        for detection in detections(own, vocabulary, is_soft)
    )
    derived = {
        "segments": segments,
        "subconcepts": kb.save_rows(census.subconcepts(record["cuts"]), "subconcepts"),
        "detections": kb.save_rows(found, "detections"),
        "occurrences": kb.save_rows(occurring(), "occurrences"),
    }
    is_new_cut = record != kb.manifest.stages.get(STAGE) or not kb.folder.exists(PAGE_FILE)
    kb.publish(STAGE, record, files | derived)
    if is_new_cut:
        write_page(kb, trees)


def write_page(kb: Writer, trees: Sequence[Tree]) -> None:
    subconcepts = list(kb.rows(kb.manifest.files("subconcepts")))
    kb.folder.write(PAGE_FILE, audio_page(kb.folder.location, trees, subconcepts, read_names(kb.folder)).encode())


class _Census:
    """Gives segments their sub-concepts, and counts them as they pass."""

    def __init__(self, trees: Iterable[Tree], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._of_leaves = {tree.concept: assign_leaves(tree, vocabulary[tree.concept]) for tree in trees}
        self._leaves: dict[tuple[str, int], Row] = {}
        self._sizes: Counter[str] = Counter()
        self._sounds: dict[str, Counter[str]] = defaultdict(Counter)
        self.lengths: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def assign(self, row: Row) -> Row:
        parts = self._vocabulary[row["concept"]]
        if row["leaf"] is None:
            name = parts[int(distances_to(parts, np.array([row["descriptor"]])).argmin())].name
        else:
            name = parts[self._of_leaves[row["concept"]][row["leaf"]]].name
            self._leaves[row["concept"], row["leaf"]] = {column: row[column] for column in ("file", "onset", "offset")}
        self._sizes[name] += 1
        self._sounds[name].update(row["sounds"])
        self.lengths[row["file"]][name] += max(row["offset"] - row["onset"], 0.1)
        return row | {"subconcept": name}

    def subconcepts(self, cuts: Mapping[str, float]) -> Iterator[Row]:
        for concept, parts in self._vocabulary.items():
            concept_wide = sum((self._sounds[part.name] for part in parts), Counter[str]())
            for part in parts:
                yield {
                    "subconcept": part.name,
                    "concept": concept,
                    "size": self._sizes[part.name],
                    "centroid": part.centroid,
                    "exemplars": [self._leaves[concept, leaf] for leaf in part.leaves[:EXEMPLARS].tolist()],
                    "suggestion": suggest(self._sounds[part.name], self._sizes[part.name], concept_wide),
                    "cut": cuts[concept],
                }


def _segment(row: Row) -> Segment:
    return Segment(row["file"], row["onset"], row["offset"], row["concept"])
