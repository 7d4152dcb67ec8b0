"""The Spark side of the audio job: executors open the recordings, and hand back what is small."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from pyspark import RDD
from pyspark.sql import SparkSession

from soundkb_spark.audio import whisper
from soundkb_spark.audio.decoding import STEP, BadAudio, decode
from soundkb_spark.audio.discovery import priority
from soundkb_spark.audio.features import Encoded, Front, Steps, Topics, WhisperLayers, read_steps
from soundkb_spark.audio.spectra import HOP, Codebook, mfcc
from soundkb_spark.audio.topics import train_codebook, train_topics
from soundkb_spark.audio.transformers_model import TransformersModel, load
from soundkb_spark.corpus.formats.remote import ReadFailure
from soundkb_spark.corpus.formats.shard import Shard, open_shard
from soundkb_spark.errors import UsageError
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.models.pretrained import model_folder
from soundkb_spark.settings import AudioSettings

BYTES_A_TASK = 64 * 2**20
# The codebook and the topics learn from at most this much: an hour and a half.
DOCUMENTS, DOCUMENT_FRAMES, CODEBOOK_FRAMES = 1000, 500, 80_000

Item = TypeVar("Item")


class Recording:
    """A file's blocks. Iterating never raises: afterwards, `account` says how it went."""

    def __init__(self, shard: Shard) -> None:
        self.shard = shard
        self.account: dict[str, Any] = {
            "file": shard.path,
            "status": "ok",
            "error": None,
            "seconds": 0.0,
            "version": shard.version,
        }

    def samples(self) -> Iterator[np.ndarray]:
        return self._accounted(self._blocks())

    def steps(self, front: Front) -> Iterator[Steps]:
        return self._accounted(read_steps(self._blocks(), front))

    def _blocks(self) -> Iterator[np.ndarray]:
        with open_shard(self.shard) as file:
            for block in decode(file):
                self.account["seconds"] += len(block) / STEP / 10
                yield block

    def _accounted(self, items: Iterator[Item]) -> Iterator[Item]:
        try:
            yield from items
        except BadAudio as error:
            self.account |= {"status": error.status, "error": str(error)}
        except (OSError, ReadFailure) as error:
            self.account |= {"status": "missing", "error": getattr(error, "strerror", None) or str(error)}


def spread_out(spark: SparkSession, items: Sequence[Item], size: int) -> "RDD[Item]":
    tasks = max(2 * spark.sparkContext.defaultParallelism, size // BYTES_A_TASK)
    return spark.sparkContext.parallelize(items, max(1, min(tasks, len(items))))


def make_front(spark: SparkSession, files: Sequence[Shard], settings: AudioSettings) -> Front:
    if settings.descriptors == "encoder":
        return encoder_front(spark, settings)
    chosen = sorted(files, key=lambda file: priority(file.path.rpartition("/")[2].encode()))[:DOCUMENTS]
    take = partial(_documents, count=-(-DOCUMENTS // len(chosen)))
    documents = spread_out(spark, chosen, sum(file.size or 0 for file in chosen)).flatMap(take).collect()
    if not documents:
        raise UsageError("None of the recordings can be read")
    frames = np.concatenate(documents)
    centres = train_codebook(frames[:: len(frames) // CODEBOOK_FRAMES + 1], settings.codewords)
    words = list(map(Codebook(centres).words, documents))
    return Topics(centres, train_topics(words, len(centres), settings.topics, settings.lda))


def encoder_front(spark: SparkSession, settings: AudioSettings) -> Encoded:
    folder = model_folder(settings.encoder)
    try:
        if whisper.is_whisper(folder):
            return Encoded(WhisperLayers(whisper.read_whisper(folder, settings.layers)))
    except (OSError, ValueError) as error:
        raise UsageError(
            f"{settings.encoder} is not a model with config.json and model.safetensors: {error}"
        ) from error
    load(folder)  # a wrong model fails here, with its message, and not in a task
    return Encoded(TransformersModel(ModelFolder.send(spark, folder), settings.layers))


def _documents(file: Shard, count: int) -> Iterable[np.ndarray]:
    """MFCCs of `count` pieces of 5 s, from anywhere in the recording."""
    kept: list[tuple[int, np.ndarray]] = []
    for block in Recording(file).samples():
        pieces = np.split(block, range(DOCUMENT_FRAMES * HOP, len(block), DOCUMENT_FRAMES * HOP))
        kept += [(priority(piece.tobytes()), piece) for piece in pieces if len(piece) >= STEP]
        kept = sorted(kept, key=lambda pair: pair[0])[:count]
    return [mfcc(piece) for _, piece in kept]
