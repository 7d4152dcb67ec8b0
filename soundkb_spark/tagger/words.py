"""A token as the tagger's network sees it: a word, an ending and a shape."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from soundkb_spark.models.spelling import SHAPES, STAND_IN, spell

PAD, UNKNOWN, START = SPECIAL = range(3)
ENDINGS = 2048
ENDING_LETTERS = 3
SHAPE_COUNT = len(SHAPES) + 1


class WordIds:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._ids = {word: number for number, word in enumerate(words, len(SPECIAL))}
        self._encode = lru_cache(maxsize=1 << 17)(self._encode_token)

    def encode(self, tokens: Sequence[str]) -> list[tuple[int, int, int]]:
        """A row for the start of the sentence, and one for each token."""
        return [(START, 0, 0), *map(self._encode, tokens)]

    def _encode_token(self, token: str) -> tuple[int, int, int]:
        spelling = spell(token)
        shape = SHAPES.index(spelling[0]) + 1 if spelling[0] in SHAPES else 0
        word = spelling[1:] if shape else spelling
        ending = spelling if spelling[0] == STAND_IN else word[-ENDING_LETTERS:]
        return self._ids.get(word, UNKNOWN), crc32(ending.encode()) % ENDINGS, shape
