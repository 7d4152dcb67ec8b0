"""A table of format 1 as format 2 has it, in DuckDB's SQL. The files stay as they are until a run replaces them."""

from soundkb_spark.store.manifest import Manifest

_ADDED_COLUMNS = {
    "mentions": "false AS implied, 1.0::DOUBLE AS score",
    "concepts": "if(is_sound, concept, NULL) AS sound, NULL::TEXT AS source, NULL::TEXT AS action",
    "paths": "1.0::DOUBLE AS sureness, concept AS wording",
    "relations": "'sentence' AS basis",
    "evidence": "'sentence' AS basis, NULL::TEXT AS passage",
}
# Format 1 grouped no concepts, so each is a sound of its own.
SOUNDS = """SELECT sound, [concept] AS concepts, source, action, NULL::TEXT[] AS category, NULL::TEXT AS kind, support,
    mentions FROM concepts WHERE is_sound"""


def columns_of(table: str, manifest: Manifest) -> str:
    is_old = manifest.tables[table].get("format", 1) == 1
    return f"*, {_ADDED_COLUMNS[table]}" if is_old and table in _ADDED_COLUMNS else "*"


def tables_of(manifest: Manifest) -> list[str]:
    return list(dict.fromkeys([*manifest.tables, *["sounds"] * ("concepts" in manifest.tables)]))
