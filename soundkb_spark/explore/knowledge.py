"""The questions that people ask of a knowledge base."""

import difflib
import os
import shlex
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from soundkb_spark.concepts.keys import concept_key, stems_key
from soundkb_spark.errors import SoundKBError, UsageError
from soundkb_spark.relations.scene_list import read_scenes, spellings
from soundkb_spark.store.reader import Reader, literal

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]

SCENE_COLUMNS = {"rank": "int64", "sound": "string", "score": "double", "support": "int64"}
SOUND_COLUMNS = {"relation": "string", "name": "string", "score": "double", "support": "int64", "sound": "string"}
EVIDENCE_COLUMNS = {"evidence": "string", "source": "string", "basis": "string"}
_BEST_FIRST = "ORDER BY score DESC, concept, object"


class NotFound(SoundKBError):
    """No such scene or sound. The message suggests near names."""


class KnowledgeBase:
    """A built knowledge base, local or on S3. Case, plurals and variants of a name don't matter."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.reader = Reader(os.fspath(location))

    def scene(self, name: str, top: int = 10) -> "pa.Table":
        """The scene's sounds, the best first, each with its sentence or passage and the source of that."""
        return _table(self.scene_rows(name, top), SCENE_COLUMNS)

    def sound(self, phrase: str, top: int = 10) -> "pa.Table":
        """By `relation`: the sound's scenes, sources, what it makes, companions, forms and similar sounds.

        Each row's `sound` is the one that its score and evidence belong to: the phrase's, by the name of its group.
        """
        return _table(self.sound_rows(phrase, top), SOUND_COLUMNS)

    def sql(self, query: str) -> "pa.Table":
        """DuckDB's SQL, over every table by name."""
        return self.reader.run(query, self.reader.tables_in(query), lambda result: result.to_arrow_table())

    @cached_property
    def scenes(self) -> dict[str, list[str]]:
        """The run's scenes, with their other names."""
        if not (stage := self.reader.manifest.stages.get("relations")):
            raise UsageError(f"{self.reader.location} has not been through `soundkb relations` yet")
        return read_scenes([*stage["settings"]["scenes"], *stage["settings"]["more_scenes"]])

    def scene_rows(self, name: str, top: int) -> list[Row]:
        facts = self._facts("found_in", f"object = {literal(self.find_scene(name))}", top)
        return [{"rank": fact["rank"], "sound": fact["concept"]} | _details(fact) for fact in facts]

    def sound_rows(self, phrase: str, top: int) -> list[Row]:
        typed, stems = " ".join(phrase.lower().split()), stems_key(phrase)
        known = self._find_concept(phrase, typed)
        sound = known.get("sound") or known.get("concept", typed)
        name = literal(sound)
        actions, makers = self._made(stems.split())
        is_pair = actions and makers and " " in stems
        sources = f"concept IN {literal(actions)}" + (f" AND object IN {literal(makers)}" if " " in stems else "")
        # The title of the rows, their relation, the columns that give `name` and `sound`, and which facts.
        questions = [
            ("scene", "found_in", "object", "concept", f"concept = {name}"),
            ("source", "produced_by", "object", "concept", sources if is_pair or " " not in stems else "false"),
            (
                "makes",
                "produced_by",
                "concept",
                "concept",
                f"object IN {literal(makers)}" if " " not in stems else "false",
            ),
            ("companion", "co_occurs_with", "concept", "object", f"object = {name}"),
        ]
        rows = [
            {"relation": title, "name": fact[named]} | _details(fact) | {"sound": fact[owner]}
            for title, relation, named, owner, condition in questions
            for fact in self._facts(relation, condition, top)
        ]
        if not known and not rows:
            near = self._near_sounds(typed, stems)
            raise NotFound(f"No sound {phrase!r} in {self.reader.location}.{_did_you_mean(near)}")
        blank = dict.fromkeys([*SOUND_COLUMNS, *EVIDENCE_COLUMNS])
        groups = self.reader.rows(f"SELECT concepts FROM sounds WHERE sound = {name}", "sounds")
        forms = list(
            dict.fromkeys([*(form for group in groups for form in group["concepts"]), *known.get("forms", ())])
        )
        rows += [{"relation": "form", "name": form, "sound": sound} for form in forms[:top]]
        rows += [{"relation": "similar", "sound": row["name"]} | row for row in self._similar(stems, name, top)]
        return [blank | row for row in rows]

    def _find_concept(self, phrase: str, typed: str) -> Row:
        """By its own key if there is one: "firing" before "fire". The paper's recipe keeps each wording as a key."""
        keys = [concept_key(phrase), typed, stems_key(phrase)]
        query = f"SELECT concept, forms, sound, key FROM concepts WHERE key IN {literal(keys)}"
        return min(self.reader.rows(query, "concepts"), key=lambda row: keys.index(row["key"]), default={})

    def find_scene(self, name: str) -> str:
        """The run's name for a scene."""
        # Of the scenes that share an other name, the one with the fewest is likely the narrowest.
        broadest_first = sorted(self.scenes.items(), key=lambda scene: -len(scene[1]))
        by_key = {_scene_key(other): scene for scene, others in broadest_first for other in others}
        by_key |= {_scene_key(scene): scene for scene in self.scenes}
        typed = " ".join(name.lower().split())
        if scene := typed if typed in self.scenes else by_key.get(_scene_key(name)):
            return scene
        near = [by_key[key] for key in difflib.get_close_matches(_scene_key(name), by_key, cutoff=0.7)]
        command = add_scene_command(self.reader.location, typed)
        raise NotFound(f"{name!r} is not among this run's scenes.{_did_you_mean(near)}\nTo add it: {command}")

    def _facts(self, relation: str, condition: str, top: int) -> list[Row]:
        """Two queries, so that the second names its rows and can skip nearly all of `evidence`."""
        if condition == "false":
            return []
        where = f"WHERE relation = '{relation}' AND"
        query = f"SELECT concept, object, score, support, rank FROM relations {where} {condition} {_BEST_FIRST}"
        if not (facts := self.reader.rows(f"{query} LIMIT {int(top)}", "relations")):
            return []
        concepts, objects = (literal(sorted({fact[column] for fact in facts})) for column in ("concept", "object"))
        query = f"""SELECT concept, object, coalesce(passage, text) AS evidence, coalesce(url, page_id) AS source, basis
            FROM evidence {where} object IN {objects} AND concept IN {concepts} AND rank = 1"""
        evidence = {(row["concept"], row["object"]): row for row in self.reader.rows(query, "evidence")}
        return [fact | evidence.get((fact["concept"], fact["object"]), {}) for fact in facts]

    def _made(self, stems: Sequence[str]) -> tuple[list[str], list[str]]:
        """The sounds and the makers, in `produced_by`, that the stems name."""
        starts = literal([stem[:2] for stem in stems])
        query = f"""SELECT list(DISTINCT concept) FILTER (left(concept, 2) IN {starts}) AS actions,
            list(DISTINCT object) FILTER (left(object, 2) IN {starts}) AS makers
            FROM relations WHERE relation = 'produced_by'"""
        (found,) = self.reader.rows(query, "relations")
        actions, makers = ([word for word in words or () if stems_key(word) in stems] for words in found.values())
        return actions, makers

    def _similar(self, key: str, name: str, top: int) -> list[Row]:
        """Sounds that share the most words, and then the best attested."""
        stems = key.split()[:8]
        holds = " OR ".join(f"contains(key, {literal(stem)})" for stem in stems) or "false"
        shared = " + ".join(f"contains(' ' || key || ' ', {literal(f' {stem} ')})::INT" for stem in stems) or "0"
        query = f"""SELECT concept AS name, support FROM concepts
            WHERE ({holds}) AND sound = concept AND sound != {name} AND {shared} > 0
            ORDER BY {shared} + 0 DESC, support DESC, concept LIMIT {int(top)}"""
        return self.reader.rows(query, "concepts")

    def _near_sounds(self, typed: str, key: str) -> list[str]:
        likeness = f"jaro_winkler_similarity(concept, {literal(typed[:100])})"
        query = f"""SELECT concept AS name FROM concepts WHERE starts_with(concept, {literal(typed[:1])}) AND is_sound
            AND {likeness} > 0.9 ORDER BY {likeness} DESC, support DESC, concept LIMIT 3"""
        return [row["name"] for row in self.reader.rows(query, "concepts") or self._similar(key, "''", 3)]


def add_scene_command(location: str, line: str) -> str:
    return shlex.join(["soundkb", "relations", location, "--add-scene", line])


def _details(fact: Row) -> Row:
    return {"score": round(fact["score"], 2), "support": fact["support"]} | {n: fact.get(n) for n in EVIDENCE_COLUMNS}


def _scene_key(name: str) -> str:
    """The same for any of its spellings."""
    return min(map(concept_key, spellings(name.lower())[1:]))


def _did_you_mean(names: Sequence[str]) -> str:
    return f" Did you mean {' or '.join(map(repr, dict.fromkeys(names)))}?" if names else ""


def _table(rows: list[Row], columns: dict[str, str]) -> "pa.Table":
    import pyarrow as pa

    return pa.Table.from_pylist(rows, pa.schema((columns | EVIDENCE_COLUMNS).items()))
