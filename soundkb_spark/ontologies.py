"""Other people's lists of sound classes: the AudioSet ontology, the Universal Category System, VGGSound's labels."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from soundkb_spark.errors import UsageError
from soundkb_spark.settings import read_text
from soundkb_spark.sheets import find_sheet, split_rows

_UCS_COLUMNS = {"CatID": ("catid",), "Category": ("category",), "SubCategory": ("subcategory",)}


class SoundClass(NamedTuple):
    id: str
    name: str
    names: list[str]  # each way to say the whole name
    keywords: list[str]
    is_abstract: bool = False


def read_classes(file: Path) -> list[SoundClass]:
    """AudioSet's JSON, the UCS as JSON or CSV, or any CSV with a label in its first column."""
    text = read_text(file)
    try:
        if text.lstrip().startswith(("[", "{")):
            classes = [_ucs(entry) if "CatID" in entry else _audioset(entry) for entry in json.loads(text)]
        elif rows := find_sheet(file, text, _UCS_COLUMNS, {"Synonyms": ("synonyms", "synonymscommaseparated")}):
            classes = [_ucs(row.cells | {"Synonyms": row.cells["Synonyms"].split(",")}) for row in rows]
        else:
            classes = [SoundClass(cells[0], cells[0], [cells[0]], []) for _, cells in split_rows(file, text, ",")]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{file} is neither the AudioSet ontology nor the Universal Category System") from error
    if not classes:
        raise UsageError(f"{file} lists no class")
    return classes


def _audioset(entry: dict[str, Any]) -> SoundClass:
    name = entry["name"]
    names = [name] if "(" in name else name.split(", ")
    return SoundClass(entry["id"], name, names, [], "abstract" in entry.get("restrictions", ()))


def _ucs(entry: dict[str, Any]) -> SoundClass:
    category, subcategory = entry["Category"].lower(), entry["SubCategory"].lower()
    name = category if subcategory in ("misc", "general") else f"{category} {subcategory}"
    return SoundClass(entry["CatID"], name, [name], [word.strip().lower() for word in entry.get("Synonyms") or ()])
