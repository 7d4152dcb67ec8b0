"""Finding clips by text, through the names of the (sub)concepts that occur in them."""

from typing import Any

from soundkb_spark.audio.naming import read_names
from soundkb_spark.concepts.classifier import PhraseEncoder
from soundkb_spark.errors import SoundKBError
from soundkb_spark.explore.knowledge import KnowledgeBase, NotFound
from soundkb_spark.store.reader import Reader, literal
from soundkb_spark.store.storage import Folder

# Cosines of names: the least that counts as close, and how far under the closest another may be.
CLOSE, MARGIN = 0.55, 0.12
SCENE_SOUNDS = 15


def search(kb: Reader, text: str, text_kb: KnowledgeBase | None, top: int) -> list[dict[str, Any]]:
    given = read_names(Folder(kb.location))
    names = [
        (row["subconcept"], name.replace("_", " "))
        for row in kb.rows("SELECT subconcept, concept, suggestion FROM subconcepts", "subconcepts")
        for name in (given.get(row["subconcept"]) or row["suggestion"], row["concept"])
        if name
    ]
    encoder = PhraseEncoder()
    cosines = encoder.embed([text, *_scene_sounds(text, text_kb)]) @ encoder.embed([name for _, name in names]).T
    closeness = (cosines * (cosines >= (cosines.max(1, keepdims=True) - MARGIN).clip(CLOSE))).max(0).tolist()
    matches = {part: (score, name) for score, (part, name) in sorted(zip(closeness, names, strict=True)) if score}
    if not matches:
        raise SoundKBError(f"No concept is close to {text!r}. The nearest is {names[cosines[0].argmax()][1]!r}.")
    values = ", ".join(
        f"({literal(part)}, {score}::DOUBLE, {literal(name)})" for part, (score, name) in matches.items()
    )
    query = f"""SELECT file, round(sum(weight * closeness), 3) AS score, arg_max(name, weight * closeness) AS matched
        FROM occurrences JOIN (VALUES {values}) AS close(subconcept, closeness, name) USING (subconcept)
        GROUP BY file HAVING score >= 0.01 ORDER BY score DESC, file LIMIT {top}"""
    return kb.rows(query, "occurrences")


def _scene_sounds(text: str, text_kb: KnowledgeBase | None) -> list[str]:
    try:
        return [row["sound"] for row in text_kb.scene_rows(text, SCENE_SOUNDS)] if text_kb else []
    except NotFound:
        return []
