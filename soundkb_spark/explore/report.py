"""One HTML page that works offline. It holds the head of each list, so its size doesn't grow with the corpus."""

import base64
import hashlib
import json
from typing import Any

from soundkb_spark.explore.knowledge import KnowledgeBase
from soundkb_spark.settings import RESOURCES
from soundkb_spark.store.migrations import tables_of
from soundkb_spark.store.storage import Folder

REPORT_FILE = "report.html"
MAX_SOUNDS, MAX_FACTS, FACTS_AN_OBJECT, SENTENCES_A_FACT, MAX_DAMAGED = 5000, 10_000, 30, 2, 200

_FACTS = f"""(FROM relations WHERE rank <= {FACTS_AN_OBJECT} QUALIFY row_number() OVER (
    PARTITION BY relation ORDER BY if(relation = 'found_in', rank, 0), score DESC, concept, object) <= {MAX_FACTS})"""
_QUERIES = {
    "facts": f"""SELECT concept, relation, object, r.score, support, r."similar"[:5] AS "similar", list({{
            text: text, passage: passage, source: coalesce(url, page_id), path: path,
            sound: concept_chars, other: object_chars
        }} ORDER BY e.rank) AS evidence
        FROM {_FACTS} r JOIN evidence e USING (concept, relation, object)
        WHERE e.rank <= if(relation = 'found_in', {SENTENCES_A_FACT}, 1)
        GROUP BY ALL ORDER BY r.score DESC, concept, object""",
    "sounds": f"""SELECT sound AS concept, concepts[:8] AS forms, support, mentions FROM sounds
        WHERE sound IN (SELECT concept FROM {_FACTS})
        OR sound IN (SELECT sound FROM sounds ORDER BY support DESC, sound LIMIT {MAX_SOUNDS})
        ORDER BY support DESC, sound""",
    "patterns": """SELECT pattern, concepts, sounds, list_count(list_filter(top, lambda c: c.is_sound))
            AS "sounds in the top 100", array_to_string(list_transform(top[:4], lambda c: c.concept), ', ') AS commonest
        FROM (SELECT pattern, count(*) AS concepts, count_if(is_sound) AS sounds,
            max_by({concept: concept, is_sound: is_sound}, mentions, 100) AS top FROM concepts GROUP BY pattern)
        ORDER BY pattern""",
    "read": """SELECT status, count(*) AS shards, sum(records) AS records, sum(pages) AS pages,
        round(sum(bytes) / 1e6, 1) AS MB FROM shards GROUP BY status ORDER BY status""",
    "skipped": """SELECT entry.key AS reason, sum(entry.value) AS count
        FROM (SELECT unnest(map_entries(skipped)) AS entry FROM shards) GROUP BY ALL ORDER BY 2 DESC, 1""",
    "damaged": f"SELECT path, status, error FROM shards WHERE status != 'ok' ORDER BY path LIMIT {MAX_DAMAGED}",
}


def write_report(kb: KnowledgeBase) -> str:
    reader, folder = kb.reader, Folder(kb.reader.location)
    tables = reader.manifest.tables
    content: dict[str, Any] = {
        name: reader.rows(query, *needed) if set(tables_of(reader.manifest)) >= set(needed := _needed(query)) else []
        for name, query in _QUERIES.items()
    }
    content["scenes"] = list(kb.scenes.items()) if "relations" in tables else []
    content["tables"] = [{"table": name, "rows": table["rows"]} for name, table in tables.items()]
    content["audio"] = (
        folder.read("audio.html").decode() if "segments" in tables and folder.exists("audio.html") else None
    )
    folder.write(REPORT_FILE, _page(content).encode())
    return f"{folder.location}/{REPORT_FILE}"


def _needed(query: str) -> list[str]:
    return [
        table
        for table in ("relations", "evidence", "concepts", "sounds", "shards")
        if f"FROM {table}" in query or f"JOIN {table}" in query
    ]


def _page(content: dict[str, Any]) -> str:
    """The data cannot close its element, the script adds it as text only, and no other script or request is allowed."""
    style, script = ((RESOURCES / "report" / name).read_text("utf-8") for name in ("page.css", "report.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; media-src data:"
    )
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">
<meta http-equiv=Content-Security-Policy content="{policy}"><title>soundkb</title><style>{style}</style>
<header><nav></nav><input type=search placeholder="Search scenes and sounds" aria-label=Search></header><main></main>
<script type=application/json id=data>{data}</script><script>{script}</script></html>"""
