"""The knowledge base in the forms that other tools take."""

import json
import re
from collections.abc import Callable
from typing import IO

from soundkb_spark.cells import write_csv
from soundkb_spark.explore.knowledge import KnowledgeBase

SCENE_SOUNDS = 20


def scaper(kb: KnowledgeBase, file: IO[str], top: int | None) -> None:
    """JSON: for each scene, a `choose_weighted` distribution."""
    query = f"""SELECT object, list(concept ORDER BY rank) AS labels, list(score ORDER BY rank) AS scores FROM relations
        WHERE relation = 'found_in' AND rank <= {top or SCENE_SOUNDS} GROUP BY object ORDER BY object"""
    lists = {
        row["object"]: ["choose_weighted", row["labels"], [score / sum(row["scores"]) for score in row["scores"]]]
        for row in kb.reader.rows(query, "relations")
    }
    json.dump(lists, file, ensure_ascii=False, indent=1)


def synonyms(kb: KnowledgeBase, file: IO[str], top: int | None) -> None:
    """Solr's format, which Elasticsearch reads too: each sound's forms, and each scene's names."""
    query = f"SELECT forms FROM concepts WHERE is_sound AND len(forms) > 1 {_best_attested(top)}"
    groups = [row["forms"] for row in kb.reader.rows(query, "concepts")]
    for names in groups + [[scene, *others] for scene, others in kb.scenes.items() if others]:
        print(*(re.sub(r"[\\,=#]", r"\\\g<0>", name) for name in names), sep=", ", file=file)


def prompts(kb: KnowledgeBase, file: IO[str], top: int | None) -> None:
    """CSV of labels and prompts, for zero-shot audio models such as CLAP."""
    query = f"""SELECT concept AS label, 'This is the sound of ' || concept || '.' AS prompt, support
        FROM concepts WHERE is_sound {_best_attested(top)}"""
    write_csv(file, ["label", "prompt", "support"], kb.reader.stream(query, "concepts"))


def triples(kb: KnowledgeBase, file: IO[str], top: int | None) -> None:
    """CSV of every fact, with its best sentence."""
    query = f"""SELECT concept AS subject, relation, object, r.score, support, text AS evidence,
        coalesce(url, page_id) AS source FROM relations r JOIN evidence e USING (concept, relation, object)
        WHERE e.rank = 1 AND r.rank <= {top or "r.rank"} ORDER BY relation, object, r.rank"""
    columns = ["subject", "relation", "object", "score", "support", "evidence", "source"]
    write_csv(file, columns, kb.reader.stream(query, "relations", "evidence"))


def _best_attested(top: int | None) -> str:
    return f"ORDER BY support DESC, concept LIMIT {top or 'NULL'}"


EXPORTS: dict[str, Callable[[KnowledgeBase, IO[str], int | None], None]] = {
    export.__name__: export for export in (scaper, synonyms, prompts, triples)
}
