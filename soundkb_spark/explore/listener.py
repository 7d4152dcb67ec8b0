"""The listener score: how many of the sounds that people list for a scene are among its top twenty."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from soundkb_spark.errors import UsageError
from soundkb_spark.explore.knowledge import KnowledgeBase, NotFound
from soundkb_spark.settings import bundled
from soundkb_spark.sheets import read_sheet

TOP = 20

Listed = re.Pattern[str]  # matches any name of one sound


def read_lists(file: Path) -> dict[str, list[Listed]]:
    """A row with no `match` is matched by its `sound`."""
    lists = defaultdict(list)
    for row in read_sheet(file, {"scene": ("scene",), "sound": ("sound",)}, {"match": ("match",)}):
        if not row.cells["scene"] or not (pattern := row.cells["match"] or re.escape(row.cells["sound"])):
            raise UsageError(f"{row.place} needs a scene and a sound")
        try:
            lists[row.cells["scene"].lower()].append(re.compile(pattern, re.IGNORECASE))
        except re.error as error:
            raise UsageError(f"{row.place}: `match` is not a regular expression: {error}") from error
    if not lists:
        raise UsageError(f"{file} lists no sound")
    return lists


def score_lists(lists: dict[str, list[Listed]], kb: KnowledgeBase) -> Iterator[dict[str, Any]]:
    """A row a scene, then the totals. A scene's own sounds are those that no common sound matches."""
    rows: list[dict[str, Any]] = []
    for scene, listed in lists.items():
        answers = _answers(kb, scene)
        own = [sound for sound in listed if not any(map(sound.search, bundled("common")))]
        counts = {"own found": count_matches(own, answers), "own": len(own)}
        rows.append({"scene": scene} | counts | {"all found": count_matches(listed, answers), "all": len(listed)})
    totals: dict[str, Any] = {"scene": "all scenes"}
    totals |= {name: sum(row[name] for row in rows) for name in list(rows[0])[1:]}
    for row in (*rows, totals):
        yield row | {f"% {part}": round(100 * row[f"{part} found"] / max(row[part], 1), 1) for part in ("own", "all")}


def _answers(kb: KnowledgeBase, scene: str) -> list[str]:
    try:
        return [row["sound"] for row in kb.scene_rows(scene, TOP)]
    except NotFound:
        return []


def count_matches(listed: Sequence[Listed], answers: Sequence[str]) -> int:
    """The most pairs in which no sound and no answer is used twice, by augmenting paths."""
    answer_of: dict[int, str] = {}

    def assign(answer: str, visited: set[int]) -> bool:
        for number in (number for number, sound in enumerate(listed) if sound.search(answer)):
            if number not in visited:
                visited.add(number)
                if number not in answer_of or assign(answer_of[number], visited):
                    answer_of[number] = answer
                    return True
        return False

    return sum(assign(answer, set()) for answer in answers)
