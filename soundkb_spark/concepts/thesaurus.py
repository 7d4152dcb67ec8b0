"""Which distinct sound a phrase names: "gun shots", "shots" and "gunfire" are one, and so are planes and aircraft.

It goes by two tables of labelled words, which docs/labelling.md explains. A word that they lack takes after the
labelled word whose vector is nearest.
"""

import csv
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from soundkb_spark.models.vectors import load_vectors
from soundkb_spark.settings import RESOURCES
from soundkb_spark.words import singular, verb_lemma

# In `same_as`: a word that adds nothing ("man", "echo"); one that is never part of a real sound ("heart");
# and the sign before the action of a noun that is itself a sound ("laughter").
EMPTY, NO_SOUND, IS_ACTION = "-", "x", "="
UNKNOWN_CATEGORY = "other/other"
MIN_COSINE = 0.5
FILES = [RESOURCES / "labels" / f"{table}.tsv" for table in ("sources", "actions")]


class Entry(NamedTuple):
    same_as: str
    category: str = UNKNOWN_CATEGORY
    kind: str = ""  # "bed" or "event"; an action that can be either has none
    usual: str = ""  # a source's usual actions, the chief first; or the source that an action implies
    others: str = ""  # a source's other sounds, with commas between: each the actions that name it, the chief first
    never: str = ""  # the actions that, with this source, are mistakes


class Sense(NamedTuple):
    """Phrases with the same `source` and `action` name one sound."""

    source: str | None
    action: str | None
    category: list[str]
    kind: str
    names_source: bool  # whether the phrase says so itself: "barking" only implies a dog
    names_action: bool
    is_familiar: bool  # whether the labels vouch for this source with this action


class Thesaurus:
    def __init__(self) -> None:
        self.sources, self.actions = map(_read, FILES)
        self.sense = lru_cache(maxsize=100_000)(self._sense)

    def sense_of_name(self, name: str) -> Sense | None:
        """For a phrase with no sentence: "dogs barking", "chopping wood", "roar of the sea", "church bells"."""
        words = [word for word in name.lower().replace("-", " ").split() if word not in ("a", "an", "the")]
        if not words:
            return None
        if "of" in words[1:-1]:
            return self.sense(" ".join(words[words.index("of") + 1 :]), words[words.index("of") - 1], True)
        verbs = [at for at, word in enumerate(words) if word.endswith("ing") and self._action_word(word)]
        if not verbs or _lemma(" ".join(words)) in self.sources:
            return self.sense(None, " ".join(words), False)
        source = words[: verbs[-1]] or words[verbs[-1] + 1 :]
        return self.sense(" ".join(source) or None, words[verbs[-1]], True)

    def _sense(self, source: str | None, named: str, is_verb: bool) -> Sense | None:
        """None if it is no sound. `named` is the action or what stands alone; before "of" it counts as a verb."""
        action: str | None = named.rpartition(" ")[2]
        if source is None and not is_verb and not self._is_action(named):
            source, action = named, None
        elif source is None:
            source = named.rpartition(" ")[0] or None
            source = source if source and self._source_word(source) else None
        thing = self._source(source) if source else Entry(EMPTY)
        doing = self._action(action) if action else Entry(EMPTY)
        if NO_SOUND in (thing.same_as, doing.same_as):
            return None
        # A source that "runs" or "plays" makes its usual sound, but such a noun after it names something else.
        if action and doing.same_as == EMPTY and not is_verb and not thing.same_as.startswith(IS_ACTION):
            return None
        if thing.same_as.startswith(IS_ACTION):
            thing, doing = Entry(EMPTY), self.actions[thing.same_as[1:]]
        return self._combine(thing, doing)

    def _combine(self, thing: Entry, doing: Entry) -> Sense | None:
        named = thing.same_as != EMPTY, doing.same_as != EMPTY
        if not named[0] and (not named[1] or doing.usual == NO_SOUND):
            return None
        if not named[0] and not doing.usual:
            category, is_familiar = doing.category.split("/"), doing.same_as in self.actions
            return Sense(None, doing.same_as, category, doing.kind or "event", *named, is_familiar)
        thing = thing if named[0] else self.sources[doing.usual]
        usual, category, kind = thing.usual.split(), thing.category.split("/"), thing.kind or "event"
        if doing.same_as in thing.never.split():
            return None
        if not named[0] or not named[1] or doing.same_as in usual:
            action = doing.same_as if named[1] and doing.same_as not in usual else next(iter(usual), None)
            return Sense(thing.same_as, action, category, kind, *named, thing.same_as in self.sources)
        group = next((group for group in map(str.split, thing.others.split(",")) if doing.same_as in group), None)
        doing = self.actions[group[0]] if group else doing
        return Sense(thing.same_as, doing.same_as, category, doing.kind or kind, *named, group is not None)

    def _is_action(self, noun: str) -> bool:
        """Whether a noun or compound that stands alone names an action ("door slam") or a source ("car horn")."""
        head = noun.rpartition(" ")[2]
        if _lemma(noun) in self.sources or (_lemma(head) in self.sources and not head.endswith("ing")):
            return False
        return head.endswith("ing") or self._action_word(head) is not None

    def _source_word(self, noun: str) -> str | None:
        """The longest ending of a compound that is labelled: a "kitchen door" is a door."""
        return next((ending for ending in _endings(_lemma(noun)) if ending in self.sources), None)

    def _action_word(self, word: str) -> str | None:
        return next((form for form in (word, verb_lemma(word), singular(word)) if form in self.actions), None)

    def _source(self, noun: str) -> Entry:
        if word := self._source_word(noun):
            entry = self.sources[word]
            return self.sources.get(entry.same_as, entry)
        head = noun.rpartition(" ")[2]
        like = self._nearest(head, "sources")
        if like and (like.same_as in (EMPTY, NO_SOUND)):
            return like
        chief = like and self.sources.get(like.same_as)
        return Entry(singular(head), chief.category, chief.kind) if chief else Entry(singular(head))

    def _action(self, word: str) -> Entry:
        known = self._action_word(word)
        entry = self.actions[known] if known else self._nearest(word, "actions") or Entry(verb_lemma(word))
        return self.actions.get(entry.same_as, entry)

    def _nearest(self, word: str, table: str) -> Entry | None:
        rows, matrix = self._vectors
        if word not in rows:
            return None
        entries, vectors = self._labelled_vectors[table]
        cosines = vectors @ matrix[rows[word]]
        return entries[cosines.argmax()] if cosines.max() >= MIN_COSINE else None

    @cached_property
    def _vectors(self) -> tuple[dict[str, int], np.ndarray]:
        words, matrix = load_vectors(None)
        return {word: row for row, word in enumerate(words)}, matrix

    @cached_property
    def _labelled_vectors(self) -> dict[str, tuple[list[Entry], np.ndarray]]:
        rows, matrix = self._vectors

        def with_vectors(table: Mapping[str, Entry]) -> tuple[list[Entry], np.ndarray]:
            words = [word for word in table if word in rows]
            return [table[word] for word in words], matrix[[rows[word] for word in words]]

        return {"sources": with_vectors(self.sources), "actions": with_vectors(self.actions)}


@cache
def load_thesaurus() -> Thesaurus:
    return Thesaurus()


def _read(path: Path) -> dict[str, Entry]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row.pop("word"): Entry(**row) for row in csv.DictReader(file, delimiter="\t")}


def _lemma(noun: str) -> str:
    *rest, head = noun.split()
    return " ".join([*rest, singular(head)])


def _endings(compound: str) -> Iterator[str]:
    words = compound.split()
    return (" ".join(words[start:]) for start in range(len(words)))
