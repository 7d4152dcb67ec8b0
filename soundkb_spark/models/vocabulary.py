"""The word pieces that Spark NLP is given: the encoder's own, and each word-initial one again with every shape."""

import re
import string
from collections.abc import Sequence

from soundkb_spark.models.spelling import CAPITALISED, SHAPES, STAND_IN, STAND_INS, UPPER_CASE

# Spark NLP pads with id 0.
SPECIAL = PAD, UNKNOWN, START, END = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
CONTINUATION = "##"


class Vocabulary:
    def __init__(self, encoder_pieces: Sequence[str]) -> None:
        punctuation = set(string.punctuation)
        usable = [piece for piece in encoder_pieces if piece in punctuation or re.fullmatch("(##)?[a-z0-9]+", piece)]
        self.plain = [*SPECIAL, *usable]
        words = [piece for piece in usable if piece[0].isalpha()]
        self.pieces = [
            *self.plain,
            *(shape + word for shape in (CAPITALISED, UPPER_CASE) for word in words),
            *(STAND_IN + word for word in STAND_INS),
        ]
        self.ids = {piece: number for number, piece in enumerate(self.pieces)}

    def rows(self) -> list[int]:
        """Each piece's row in the embedding table, which all its shapes share."""
        return [self.ids[piece[1:] if piece[0] in SHAPES else piece] for piece in self.pieces]

    def shapes(self) -> list[int]:
        return [SHAPES.index(piece[0]) + 1 if piece[0] in SHAPES else 0 for piece in self.pieces]

    def word_starts(self) -> list[bool]:
        return [piece not in (PAD, START, END) and not piece.startswith(CONTINUATION) for piece in self.pieces]

    def encode(self, spelling: str) -> list[int]:
        """The longest piece first, as Spark NLP encodes it."""
        ids: list[int] = []
        while spelling:
            prefix = CONTINUATION if ids else ""
            end = next((end for end in range(len(spelling), 0, -1) if prefix + spelling[:end] in self.ids), 0)
            if not end:
                return [self.ids[UNKNOWN]]
            ids.append(self.ids[prefix + spelling[:end]])
            spelling = spelling[end:]
        return ids
