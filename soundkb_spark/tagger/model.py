"""Running the tagger, in ONNX Runtime. Training is in `training`; this needs no torch."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from soundkb_spark.errors import UsageError
from soundkb_spark.models.files import MODELS, onnx_session
from soundkb_spark.tagger.marks import Marks, read_places, read_sounds
from soundkb_spark.tagger.words import WordIds

SHIPPED = MODELS / "tagger"
MODEL_FILE, NAMES_FILE = "tagger.onnx", "names.json"
# The code that turns the network's numbers into marks: stored marks are reused only while it stays the same.
DECODING = [Path(__file__).with_name(name) for name in ("marks.py", "words.py")]
BATCH_WORDS = 2048


class Tagger:
    def __init__(self, folder: Path, threads: int) -> None:
        if not (folder / MODEL_FILE).is_file():
            raise UsageError(f"{folder} holds no tagger. `soundkb train tagger` makes one.")
        names = json.loads((folder / NAMES_FILE).read_text())
        self.ids = WordIds(names["words"])
        self.tags = np.array(names["tags"], object)
        self._session = onnx_session(folder / MODEL_FILE, threads)

    def mark(self, sentences: Sequence[Sequence[str]]) -> list[Marks]:
        """Sentences of one length go together, so there is no padding and none can sway another's marks."""
        by_length = defaultdict(list)
        for number, tokens in enumerate(sentences):
            by_length[len(tokens)].append(number)
        marks: dict[int, Marks] = {}
        for length, numbers in by_length.items():
            size = max(2, BATCH_WORDS // (length + 1))
            for start in range(0, len(numbers), size):
                batch = numbers[start : start + size]
                marks.update(zip(batch, self._mark_batch([sentences[number] for number in batch]), strict=False))
        return [marks[number] for number in range(len(sentences))]

    def _mark_batch(self, sentences: list[Sequence[str]]) -> list[Marks]:
        rows = [self.ids.encode(tokens) for tokens in sentences]
        if len(rows) == 1:  # a single row is summed in another order, which could show in a score
            rows *= 2
        tags, sounds, places = (output[:, 1:] for output in self._session.run(None, {"words": np.array(rows)}))
        return list(map(Marks, self.tags[tags].tolist(), map(read_sounds, sounds), map(read_places, places)))


@lru_cache(maxsize=2)
def load_tagger(folder: Path = SHIPPED, threads: int = 1) -> Tagger:
    return Tagger(folder, threads)
