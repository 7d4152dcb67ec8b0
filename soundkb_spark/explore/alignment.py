"""Mapping concepts to the classes of the user's ontology."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from soundkb_spark.concepts.classifier import PhraseEncoder
from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.explore.knowledge import KnowledgeBase, Row
from soundkb_spark.ontologies import SoundClass
from soundkb_spark.relations.variety import PEOPLE, Gists, with_synonyms
from soundkb_spark.settings import bundled

CONFIDENT, LACKING = 0.85, 0.6
# Meaning alone sends "roar of the sea" to the roar of lions, so a class must also account for the concept's words.
MEANING_SHARE, MAKER_WEIGHT, KEYWORD_CREDIT = 0.55, 2, 0.8
CANDIDATES, BATCH = 40, 5000
_PEOPLE = set(concept_key(f"{PEOPLE} voice").split())


def align(kb: KnowledgeBase, classes: Sequence[SoundClass], min_support: int) -> Iterator[Row]:
    """Each sound concept's best class, with a score from 0 to 1; the best attested first."""
    encoder, gists = PhraseEncoder(), Gists(Lexicon(bundled("triggers")))
    named = [(known, name) for known in classes if not known.is_abstract for name in known.names]
    meanings = encoder.embed([name for _, name in named])
    words = [(_stems(name), _stems(" ".join([*known.names, *known.keywords]))) for known, name in named]
    spoken_of = with_synonyms(_stems(" ".join(" ".join([*c.names, *c.keywords, c.description]) for c in classes)))
    query = f"SELECT concept, support FROM concepts WHERE is_sound AND support >= {min_support} ORDER BY 2 DESC, 1"
    rows = kb.reader.stream(query, "concepts")
    while batch := list(islice(rows, BATCH)):
        for row, cosines in zip(batch, encoder.embed([row["concept"] for row in batch]) @ meanings.T, strict=True):
            weights = _weights(row["concept"], gists)
            score, best = max(
                (MEANING_SHARE * float(cosines[at]) + (1 - MEANING_SHARE) * _fit(weights, *words[at]), at)
                for at in np.argsort(-cosines)[:CANDIDATES].tolist()
            )
            known = named[best][0]
            core = [stem for stem in weights if weights[stem] == max(weights.values())]
            lacking = score < LACKING and spoken_of.isdisjoint(with_synonyms(set(core)))
            verdicts = {"confident": score >= CONFIDENT, "lacking": lacking}
            yield row | {"class": known.name, "id": known.id, "score": round(score, 2)} | verdicts


def _stems(text: str) -> set[str]:
    stems = set(concept_key(text).split())
    return stems | ({"human"} if stems & _PEOPLE else set())


def _weights(concept: str, gists: Gists) -> dict[str, int]:
    gist, stems = gists.of(concept), set(concept_key(concept).split())
    weights = {stem: MAKER_WEIGHT if stem in gist.makers else 1 for stem in stems & (gist.makers | gist.sounds)}
    return weights | ({"human": 1} if stems & _PEOPLE - {"voic"} or not weights else {})


def _fit(weights: dict[str, int], name: set[str], keywords: set[str]) -> float:
    """How much of the concept the class accounts for, lessened by the words of its name that the concept lacks."""
    akin = with_synonyms(name)
    credits = {
        stem: 1 if stem in name else KEYWORD_CREDIT * (stem in keywords or not akin.isdisjoint(with_synonyms({stem})))
        for stem in weights
    }
    own = with_synonyms(set(weights))
    extra = sum(own.isdisjoint(with_synonyms({stem})) for stem in name - _PEOPLE)
    return sum(weights[stem] * credits[stem] for stem in weights) / sum(weights.values()) * 0.8**extra
