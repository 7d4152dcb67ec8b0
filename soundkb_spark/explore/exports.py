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
    query = f"""SELECT flatten(list(forms ORDER BY concept != sound, c.mentions DESC, concept)) AS forms
        FROM (FROM sounds {_best_attested(top)}) s JOIN concepts c USING (sound)
        GROUP BY sound, s.support ORDER BY s.support DESC, sound"""
    groups = [row["forms"] for row in kb.reader.rows(query, "sounds", "concepts")]
    # An other name that is a scene of its own is a part of the place, and no synonym.
    groups += [[scene, *(name for name in others if name not in kb.scenes)] for scene, others in kb.scenes.items()]
    for names in (group for group in groups if len(group) > 1):
        print(*(re.sub(r"[\\,=#]", r"\\\g<0>", name) for name in names), sep=", ", file=file)


def prompts(kb: KnowledgeBase, file: IO[str], top: int | None) -> None:
    """CSV of labels and prompts, for zero-shot audio models such as CLAP."""
    query = f"""SELECT sound AS label, 'This is the sound of ' || sound || '.' AS prompt, support
        FROM sounds {_best_attested(top)}"""
    write_csv(file, ["label", "prompt", "support"], kb.reader.stream(query, "sounds"))


def triples(kb: KnowledgeBase, file: IO[str], top: int | None) -> None:
    """CSV of every fact, with its best sentence or passage."""
    query = f"""SELECT concept AS subject, relation, object, r.score, support, coalesce(passage, text) AS evidence,
        coalesce(url, page_id) AS source, r.basis FROM relations r JOIN evidence e USING (concept, relation, object)
        WHERE e.rank = 1 AND r.rank <= {top or "r.rank"} ORDER BY relation, object, r.rank"""
    columns = ["subject", "relation", "object", "score", "support", "evidence", "source", "basis"]
    write_csv(file, columns, kb.reader.stream(query, "relations", "evidence"))


def _best_attested(top: int | None) -> str:
    return f"ORDER BY support DESC, sound LIMIT {top or 'NULL'}"


EXPORTS: dict[str, Callable[[KnowledgeBase, IO[str], int | None], None]] = {
    export.__name__: export for export in (scaper, synonyms, prompts, triples)
}
