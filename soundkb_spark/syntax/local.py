"""The same parser as in Spark NLP, run by ONNX Runtime in this process, for the trainers."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from soundkb_spark.models.files import onnx_session
from soundkb_spark.models.spelling import spell
from soundkb_spark.models.vocabulary import END, START, Vocabulary
from soundkb_spark.syntax.guesses import MAX_PIECES, MODEL_FILE, PIECES_FILE, SHIPPED, Decoder
from soundkb_spark.syntax.parse import Parse


class LocalParser:
    def __init__(self, folder: Path, threads: int) -> None:
        self.decoder = Decoder(folder)
        self._session = onnx_session(folder / MODEL_FILE, threads)
        self._vocabulary = Vocabulary((folder / PIECES_FILE).read_text().split())

    def parse(self, tokens: list[str]) -> Parse:
        ids, starts = [self._vocabulary.ids[START]], []
        for token in tokens:
            pieces = self._vocabulary.encode(spell(token))
            if len(ids) + len(pieces) >= MAX_PIECES:
                break
            starts.append(len(ids))
            ids += pieces
        row = np.array([[*ids, self._vocabulary.ids[END]]])
        (guess,) = self._session.run(None, {"input_ids": row, "attention_mask": row, "token_type_ids": row})
        return Parse(tokens, *self.decoder.decode(guess[0, starts], len(tokens)))


@lru_cache(maxsize=2)
def load_parser(folder: Path = SHIPPED, threads: int = 1) -> LocalParser:
    return LocalParser(folder, threads)
