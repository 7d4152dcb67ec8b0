"""What the tagger marks in a sentence: its sounds, each with a source and an action, and the words that name places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from soundkb_spark.syntax.parse import Span, plain_words

# A word's part in a sound. In "church bells rang" they are a modifier, a source and an action; "laughter" is alone.
NO_ROLE, MODIFIER, SOURCE, ACTION, ALONE = ROLES = range(5)
NO_PLACE, NAMED_PLACE, SETTING = PLACE_KINDS = range(3)

# The least probability at which a word is part of a sound. A word that a marked one points to needs less.
MIN_SCORE, MIN_PARTNER_SCORE = 0.55, 0.25
MIN_PLACE_SCORE = 0.05


class WordGuess(NamedTuple):
    """What the network says of a word's part in a sound."""

    score: float  # the probability that it has a role
    role: float  # the likeliest, if it has one
    implied: float
    partner: float  # a source's action or an action's source, counted from 1; 0 for none


class SoundMark(NamedTuple):
    """Tokens `start` to `end` name the sound: the action, or else a noun or compound that stands alone."""

    start: int
    end: int
    source_start: int | None = None
    source_end: int | None = None
    implied: bool = False  # a noisy event that is told with no word of sound: "she flushed the toilet"
    score: float = 1.0

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def source(self) -> Span | None:
        if self.source_start is None or self.source_end is None:
            return None
        return Span(self.source_start, self.source_end)

    @property
    def head_words(self) -> set[int]:
        return {span.end - 1 for span in (self.span, self.source) if span}


class PlaceMark(NamedTuple):
    token: int
    place: float  # the probability that it names a place
    setting: float  # and that the sentence is set there


class Marks(NamedTuple):
    tags: list[str]
    sounds: list[SoundMark]
    places: list[PlaceMark]


@dataclass(frozen=True)
class Marked:
    """A row of the `marks` table, as later stages see it."""

    tokens: list[str]
    offsets: list[int]
    tags: list[str]
    sounds: list[SoundMark]
    places: list[PlaceMark]

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Marked":
        sounds, places = [SoundMark(**mark) for mark in row["sounds"]], [PlaceMark(**mark) for mark in row["places"]]
        return cls(row["tokens"], row["offsets"], row["tags"], sounds, places)

    @cached_property
    def words(self) -> list[str]:
        return plain_words(self.tokens)

    def place_at(self, span: Span) -> PlaceMark:
        """The mark on the last word of a name."""
        return next((mark for mark in self.places if mark.token == span.end - 1), PlaceMark(span.end - 1, 0, 0))

    def characters(self, span: Span) -> tuple[int, int]:
        return self.offsets[span.start], self.offsets[span.end - 1] + len(self.tokens[span.end - 1])


def read_places(guess: np.ndarray) -> list[PlaceMark]:
    """From each word's probabilities of being a place and a setting."""
    tokens = np.flatnonzero(guess[:, 0] >= MIN_PLACE_SCORE).tolist()
    return [PlaceMark(token, *(round(score, 2) for score in guess[token].tolist())) for token in tokens]


def read_sounds(guess: np.ndarray) -> list[SoundMark]:
    """A source and an action are one sound if either points to the other, so "dogs and foxes barked" gives two."""
    if not (likely := np.flatnonzero(guess[:, 0] >= MIN_SCORE).tolist()):
        return []
    words = list(map(WordGuess._make, guess.tolist()))
    marked = [token for token in likely if words[token].role != MODIFIER]
    pairs = {pair for token in marked if (pair := _pair_of(token, words))}
    paired = {token for pair in pairs for token in pair}
    sounds = [_mark(words, action, source) for source, action in pairs]
    sounds += [_mark(words, token, None) for token in marked if token not in paired]
    return sorted(sounds, key=lambda sound: (sound.start, sound.source_start or 0))


def _pair_of(token: int, words: Sequence[WordGuess]) -> tuple[int, int] | None:
    """The source and the action, if the token is one of them and its partner can be the other."""
    role, partner = words[token].role, int(words[token].partner) - 1
    if role == ALONE or not 0 <= partner < len(words):
        return None
    if words[partner].score < MIN_PARTNER_SCORE or words[partner].role in (role, MODIFIER):
        return None
    return (token, partner) if role == SOURCE else (partner, token)


def _mark(words: Sequence[WordGuess], head: int, source: int | None) -> SoundMark:
    implied = words[head].implied >= 0.5
    if source is None:
        return SoundMark(*_compound(words, head), None, None, implied, round(words[head].score, 2))
    score = (words[head].score + words[source].score) / 2
    return SoundMark(head, head + 1, *_compound(words, source), implied, round(score, 2))


def _compound(words: Sequence[WordGuess], head: int) -> Span:
    start = head
    while start and words[start - 1].role == MODIFIER and words[start - 1].score >= MIN_SCORE:
        start -= 1
    return Span(start, head + 1)
