"""Names for sub-concepts: those that people gave, and those that their clips' titles suggest."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from soundkb_spark.cells import write_csv
from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.errors import UsageError
from soundkb_spark.settings import decode
from soundkb_spark.sheets import find_sheet
from soundkb_spark.store.reader import Reader, literal
from soundkb_spark.store.storage import Folder

NAMES_FILE = "names.csv"
MAX_WORDS = 4
# A suggestion must be in the titles of this share of a sub-concept's clips.
MIN_SHARE = 0.25


def read_names(folder: Folder) -> dict[str, str]:
    text = decode(folder.read(NAMES_FILE)) if folder.exists(NAMES_FILE) else ""
    rows = find_sheet(Path(NAMES_FILE), text, {"subconcept": ("subconcept",), "name": ("name",)}, {})
    if rows is None and text.strip():
        raise UsageError(f"{folder.location}/{NAMES_FILE} needs the columns `subconcept` and `name`")
    return {
        row.cells["subconcept"].lstrip("'"): row.cells["name"].lstrip("'") for row in rows or () if row.cells["name"]
    }


def write_names(folder: Folder, names: Mapping[str, str]) -> None:
    write_csv(text := io.StringIO(), ("subconcept", "name"), ({"subconcept": k, "name": v} for k, v in names.items()))
    folder.write(NAMES_FILE, text.getvalue().encode())


def sounds_in_titles(titles: Iterable[str], text_kb: Reader) -> dict[str, list[str]]:
    """The mined sounds that each title or list of tags holds."""
    keys = {title: _keys(title) for title in set(titles)}
    query = (
        f"SELECT key, concept FROM concepts WHERE is_sound AND key IN {literal(sorted(set().union(*keys.values())))}"
    )
    names = {row["key"]: row["concept"] for row in text_kb.rows(query, "concepts")}
    return {title: sorted(names[key] for key in own if key in names) for title, own in keys.items()}


def suggest(inside: Counter[str], size: int, concept_wide: Counter[str]) -> str | None:
    """The sound that is common in a sub-concept's titles and rare in its siblings'; the longer name wins a tie."""
    common = [sound for sound, count in inside.items() if count >= MIN_SHARE * size]
    return max(common, key=lambda sound: (inside[sound] ** 2 / concept_wide[sound], len(sound), sound), default=None)


def _keys(title: str) -> set[str]:
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", title))[:100]
    spans = (words[start : start + size] for start in range(len(words)) for size in range(1, MAX_WORDS + 1))
    return {concept_key(" ".join(span)) for span in spans}
