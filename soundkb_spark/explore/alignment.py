"""Mapping sounds to the classes of the user's ontology."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from soundkb_spark.concepts.classifier import PhraseEncoder
from soundkb_spark.concepts.keys import stems_key
from soundkb_spark.concepts.thesaurus import EMPTY, IS_ACTION, NO_SOUND, load_thesaurus
from soundkb_spark.explore.knowledge import KnowledgeBase, Row
from soundkb_spark.ontologies import SoundClass

CONFIDENT, LACKING = 0.85, 0.6
# Meaning alone sends "roar of the sea" to the roar of lions, so a class must also account for the concept's words.
MEANING_SHARE, MAKER_WEIGHT, KEYWORD_CREDIT = 0.55, 2, 0.8
CANDIDATES, BATCH = 40, 5000


def align(kb: KnowledgeBase, classes: Sequence[SoundClass], min_support: int) -> Iterator[Row]:
    """Each sound's best class, with a score from 0 to 1; the best attested first."""
    encoder = PhraseEncoder()
    named = [(known, name) for known in classes if not known.is_abstract for name in known.names]
    meanings = encoder.embed([name for _, name in named])
    words = [(_stems(name), _stems(" ".join([*known.names, *known.keywords]))) for known, name in named]
    spoken_of = _with_synonyms(_stems(" ".join(" ".join([*c.names, *c.keywords, c.description]) for c in classes)))
    query = f"SELECT sound AS concept, support FROM sounds WHERE support >= {min_support} ORDER BY 2 DESC, 1"
    rows = kb.reader.stream(query, "sounds")
    while batch := list(islice(rows, BATCH)):
        for row, cosines in zip(batch, encoder.embed([row["concept"] for row in batch]) @ meanings.T, strict=True):
            weights = _weights(row["concept"])
            score, best = max(
                (MEANING_SHARE * float(cosines[at]) + (1 - MEANING_SHARE) * _fit(weights, *words[at]), at)
                for at in np.argsort(-cosines)[:CANDIDATES].tolist()
            )
            known = named[best][0]
            core = [stem for stem in weights if weights[stem] == max(weights.values())]
            lacking = score < LACKING and spoken_of.isdisjoint(_with_synonyms(set(core)))
            verdicts = {"confident": score >= CONFIDENT, "lacking": lacking}
            yield row | {"class": known.name, "id": known.id, "score": round(score, 2)} | verdicts


def _stems(text: str) -> set[str]:
    return set(stems_key(text).split())


@cache
def _meanings() -> dict[str, tuple[str, int]]:
    """For the stem of each labelled word: the word that stands for its synonyms, and its weight in a name."""
    thesaurus = load_thesaurus()
    meanings: dict[str, tuple[str, int]] = {}
    for table, weight in ((thesaurus.actions, 1), (thesaurus.sources, MAKER_WEIGHT)):
        for word, entry in table.items():
            if entry.same_as in (EMPTY, NO_SOUND):
                meanings.setdefault(stems_key(word), (word, 0))
            elif not meanings.get(stems_key(word), ("", 0))[1]:
                meanings[stems_key(word)] = (
                    entry.same_as.removeprefix(IS_ACTION),
                    1 if IS_ACTION in entry.same_as else weight,
                )
    return meanings


def _weights(sound: str) -> dict[str, int]:
    weights = {one: _meanings().get(one, (one, MAKER_WEIGHT))[1] for one in _stems(sound)}
    return {one: weight for one, weight in weights.items() if weight} or dict.fromkeys(weights or [sound], 1)


def _with_synonyms(stems: set[str]) -> set[str]:
    return stems | {f"#{_meanings()[one][0]}" for one in stems if one in _meanings()}


def _fit(weights: dict[str, int], name: set[str], keywords: set[str]) -> float:
    """How much of the concept the class accounts for, lessened by the words of its name that the concept lacks."""
    akin = _with_synonyms(name)
    credits = {
        stem: 1 if stem in name else KEYWORD_CREDIT * (stem in keywords or not akin.isdisjoint(_with_synonyms({stem})))
        for stem in weights
    }
    own = _with_synonyms(set(weights))
    extra = sum(own.isdisjoint(_with_synonyms({stem})) for stem in name if _meanings().get(stem, (stem, 1))[1])
    return sum(weights[stem] * credits[stem] for stem in weights) / sum(weights.values()) * 0.8**extra
