"""The sentences of a passage, besides its own, that may name a scene."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from soundkb_spark.corpus.cues import Cues, Scanner, words_of
from soundkb_spark.corpus.passages import Passage
from soundkb_spark.corpus.sentences import sentence_id, spans_around, tidy

PARTS = HEADING, BEFORE, AFTER = ("heading", "before", "after")
# Those nearest to the passage's own sentence. Further ones seldom set its scene, and each must be tagged.
MOST = {HEADING: 3, BEFORE: 3, AFTER: 1}
MAX_CHARS = 500


class Neighbour(NamedTuple):
    neighbour_id: int
    part: str
    start: int  # in that part of the passage
    end: int
    text: str


class NeighbourFinder:
    def __init__(self, names: tuple[str, ...]) -> None:
        self._names = Cues(names)
        self._scanner = Scanner(self._names.patterns)

    def find(self, passage: Passage) -> Iterator[Neighbour]:
        for part in PARTS:
            if text := getattr(passage, part):
                found = list(self._naming_sentences(part, text))
                yield from found[-MOST[part] :] if part == BEFORE else found[: MOST[part]]

    def _naming_sentences(self, part: str, text: str) -> Iterator[Neighbour]:
        for start, end in spans_around(text, self._scanner.word_ends(text)):
            sentence = tidy(text[start:end])
            if len(sentence) <= MAX_CHARS and self._names.are_in(words_of(sentence)):
                yield Neighbour(sentence_id(sentence), part, start, end, sentence)


@lru_cache(maxsize=1)
def load_finder(names: tuple[str, ...]) -> NeighbourFinder:
    return NeighbourFinder(names)
