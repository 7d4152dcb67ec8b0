"""The pairs of a sound and a scene in one sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from soundkb_spark.relations.context import anchor, describe
from soundkb_spark.relations.paths import Graph
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.store.frames import Row
from soundkb_spark.syntax.parse import Span
from soundkb_spark.tagger.marks import Marked

# Longer paths seldom state the relation, and no model that we trained can tell when.
MAX_EDGES = 7
# Parsing is the dearest step. Further apart or less likely than this, a pair seldom turns out to be a fact.
MAX_GAP, MIN_SETTING_SCORE = 12, 0.2


class Mention(NamedTuple):
    start: int
    end: int
    sound: str
    action: int | None = None
    maker: int | None = None
    sureness: float = 1.0
    concept: str | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def head_words(self) -> list[int]:
        return [token for token in (self.action, self.maker) if token is not None] or list(range(*self.span))


def candidate_scenes(sentence: Marked, scenes: Scenes) -> Iterator[tuple[str, Span]]:
    """The scenes that a sentence names near a sound: as its setting, or as part of a sound's source: "church bells"."""
    modifiers = {
        token for mark in sentence.sounds for span in (mark.span, mark.source) if span for token in range(*span)[:-1]
    }
    for scene, span in scenes.find(sentence.words):
        is_near = any(
            span.start - MAX_GAP <= token < span.end + MAX_GAP for mark in sentence.sounds for token in mark.head_words
        )
        if is_near and (sentence.place_at(span).setting >= MIN_SETTING_SCORE or span.end - 1 in modifiers):
            yield scene, span


def every_pair(graph: Graph, mentions: Sequence[Mention], scenes: Scenes) -> Iterator[Row]:
    """The paper's recipe."""
    for scene, place in scenes.find(graph.parse.words):
        for mention in mentions:
            if path := graph.path(mention.span, place):
                yield _row(mention, scene, place, path)


def found_in(graph: Graph, sentence: Marked, mentions: Sequence[Mention], scenes: Scenes) -> Iterator[Row]:
    """Pairs with their context, for the LSTM to score. A scene is not heard in itself: "the train rumbled"."""
    for scene, place in candidate_scenes(sentence, scenes):
        for mention in mentions:
            top = anchor(graph.parse, mention.head_words)
            if place.end - 1 not in mention.head_words and 1 < len(graph.route(place, top)) <= MAX_EDGES + 1:
                context = describe(graph, sentence, place, top)
                yield _row(mention, scene, place, graph.path(top, place)) | {"context": context}


def _row(mention: Mention, scene: str, place: Span, path: str) -> Row:
    return {
        "concept": mention.sound,
        "relation": "found_in",
        "object": scene,
        "path": path,
        "concept_start": mention.start,
        "concept_end": mention.end,
        "object_start": place.start,
        "object_end": place.end,
        "sureness": mention.sureness,
        "wording": mention.concept,
    }
