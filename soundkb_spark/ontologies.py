"""Other people's lists of sound classes: the AudioSet ontology, the Universal Category System, VGGSound's labels."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from soundkb_spark.errors import UsageError
from soundkb_spark.settings import read_text
from soundkb_spark.sheets import find_sheet, split_rows

_UCS_COLUMNS = {"CatID": ("catid",), "Category": ("category",), "SubCategory": ("subcategory",)}
_WIDE_CATEGORIES = {"animals", "aircraft", "communications", "human", "musical", "voices", "weapons", "weather"}


class SoundClass(NamedTuple):
    id: str
    name: str
    names: list[str]  # each way to say the whole name
    keywords: list[str]
    description: str = ""
    is_abstract: bool = False


def read_classes(file: Path) -> list[SoundClass]:
    """AudioSet's JSON, the UCS as JSON or CSV, or any CSV with a label in its first column."""
    text = read_text(file)
    try:
        if text.lstrip().startswith(("[", "{")):
            classes = list(map(_ucs, entries)) if "CatID" in (entries := json.loads(text))[0] else _audioset(entries)
        elif rows := find_sheet(file, text, _UCS_COLUMNS, {"Synonyms": ("synonyms", "synonymscommaseparated")}):
            classes = [_ucs(row.cells | {"Synonyms": row.cells["Synonyms"].split(",")}) for row in rows]
        else:
            classes = [SoundClass(cells[0], cells[0], [cells[0]], []) for _, cells in split_rows(file, text, ",")]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{file} is neither the AudioSet ontology nor the Universal Category System") from error
    if not classes:
        raise UsageError(f"{file} lists no class")
    return classes


def _audioset(entries: list[dict[str, Any]]) -> list[SoundClass]:
    """A class's keywords are its parents' names: "Bark" is a dog's."""
    parents = defaultdict(list)
    for entry in entries:
        for child in entry.get("child_ids", ()):
            parents[child].append(entry["name"])
    return [
        SoundClass(
            entry["id"],
            entry["name"],
            [entry["name"]] if "(" in entry["name"] else entry["name"].split(", "),
            parents[entry["id"]],
            entry.get("description", ""),
            "abstract" in entry.get("restrictions", ()),
        )
        for entry in entries
    ]


def _ucs(entry: dict[str, Any]) -> SoundClass:
    category, subcategory = entry["Category"].lower(), entry["SubCategory"].lower()
    name = category if subcategory in ("misc", "general") else f"{category} {subcategory}"
    keywords = [word.strip().lower() for word in entry.get("Synonyms") or ()]
    # "Animals" adds nothing to "dog", but "creak" needs its "doors".
    names = [name, subcategory] if category in _WIDE_CATEGORIES and subcategory not in ("misc", "bells") else [name]
    return SoundClass(entry["CatID"], name, names, keywords, entry.get("Explanations", ""))
