"""The pairs in one sentence that may be a fact: a sound and a scene, a sound and its maker, two sounds."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.relations.context import anchor, describe, is_denied
from soundkb_spark.relations.paths import Graph
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.relations.variety import Gist, Gists
from soundkb_spark.store.frames import Row
from soundkb_spark.syntax.parse import Span
from soundkb_spark.words import gerund, singular

# Longer paths seldom state the relation, and no model that we trained can tell when.
MAX_EDGES = 6
_LIST_EDGES = {"conj_and()", "prep_of()", "partmod()", "amod()", "nn()"}
_ONLY_NOUNS = {"din", "clamor", "clamour", "thunder"}
_DEVICES = ("bell", "siren", "whistle")


class Mention(NamedTuple):
    start: int
    end: int
    concept: str
    trigger: str = ""
    action: int | None = None
    maker: int | None = None
    score: float = 1.0

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def every_pair(graph: Graph, mentions: Sequence[Mention], scenes: Scenes) -> Iterator[Row]:
    """The paper's recipe."""
    for scene, place in scenes.find(graph.parse.words):
        for mention in mentions:
            if path := graph.path(mention.span, place):
                yield _row("found_in", mention.concept, mention.span, scene, place, path)


def found_in(graph: Graph, mentions: Sequence[Mention], scenes: Scenes) -> Iterator[Row]:
    """Pairs with their context, for the LSTM to score. A sound may hold its scene: "church bells"."""
    for scene, place in scenes.find(graph.parse.words):
        if graph.parse.tags[place.start] in ("VB", "VBP", "VBZ") and place.end - place.start == 1:  # "we train dogs"
            continue
        for mention in mentions:
            top = anchor(graph.parse, mention.span)
            if 1 < len(graph.route(place, Span(top, top + 1))) <= MAX_EDGES + 1:
                path = graph.path(mention.span, place) or graph.path(Span(top, top + 1), place)
                row = _row("found_in", mention.concept, mention.span, scene, place, path)
                context = describe(graph, place, mention.span, mention.trigger)
                yield row | {"context": context, "score": 0.0 if is_denied(graph.parse, mention.span) else None}


def produced_by(graph: Graph, mentions: Sequence[Mention], lexicon: Lexicon) -> Iterator[Row]:
    """From "cars honking" or "the honk of a car"."""
    words = graph.parse.words
    for _, _, _, _, action, maker, score in mentions:
        if action is not None and maker is not None:
            thing = singular(words[maker])
            is_sound = words[action] in lexicon.sound_verbs or lexicon.is_sound(words[action])
            # In "a peal of laughter", laughter makes nothing; nor is a bell what a door sounds like.
            is_maker = thing in _DEVICES or not (lexicon.is_sound(words[maker]) or thing.endswith("ing"))
            if is_sound and is_maker and singular(words[action]) not in _DEVICES[:2]:
                is_verb = words[action] in lexicon.sound_verbs and words[action] not in lexicon.plain | _ONLY_NOUNS
                name = (is_verb and gerund(words[action])) or singular(words[action])
                sound, source = Span(action, action + 1), Span(maker, maker + 1)
                row = _row("produced_by", name, sound, thing, source, graph.path(sound, source))
                yield row | {"score": score}


def co_occurs_with(graph: Graph, mentions: Sequence[Mention], lexicon: Lexicon, gists: Gists) -> Iterator[Row]:
    """Different sounds in one list: "the sound of music and laughter", "wheels rattled and whips cracked"."""
    parse = graph.parse
    tops = [(mention, anchor(parse, mention.span)) for mention in mentions if not is_denied(parse, mention.span)]
    for (one, here), (other, there) in combinations(tops, 2):
        steps = graph.steps(graph.route(Span(here, here + 1), Span(there, there + 1)))
        between = parse.words[one.end : other.start]
        is_list = "conj_and()" in steps and _LIST_EDGES.issuperset(steps[::2]) and not {"then", ";"} & set(between)
        through_sounds = all(word in lexicon.general or lexicon.is_sound(word) for word in steps[1::2])
        if is_list and through_sounds and _differ(gists.of(one.concept), gists.of(other.concept)):
            for first, second in ((one, other), (other, one)):
                row = _row("co_occurs_with", first.concept, first.span, second.concept, second.span, " ".join(steps))
                yield row | {"score": min(one.score, other.score)}


def _differ(one: Gist, other: Gist) -> bool:
    return not one.repeats(other) and not other.repeats(one)


def _row(relation: str, concept: str, sound: Span, other: str, place: Span, path: str) -> Row:
    return {"concept": concept, "relation": relation, "object": other, "path": path} | {
        "concept_start": sound.start, "concept_end": sound.end, "object_start": place.start, "object_end": place.end,
    }  # fmt: skip
