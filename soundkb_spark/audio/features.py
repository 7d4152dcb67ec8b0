"""Blocks of samples to a row every 100 ms, and any stretch of those rows to a descriptor."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from soundkb_spark.audio import whisper
from soundkb_spark.audio.decoding import RATE, STEP, BadAudio
from soundkb_spark.audio.spectra import HOP, Codebook, mfcc
from soundkb_spark.audio.topics import infer_topics

SILENCE_DB = -80
WINDOW_STEPS = 20
# An encoder attends to all that it is given, so a long piece would smear its sounds together.
CHUNK_STEPS = 50


class Steps(NamedTuple):
    """One block."""

    loudness: np.ndarray  # dB
    values: np.ndarray
    words: np.ndarray  # codewords, ten a step; none for an encoder

    @property
    def weights(self) -> np.ndarray:
        """Loud steps count for more, by the square root of their amplitude; silent ones for nothing."""
        return 10 ** (self.loudness.astype(float) / 40) * (self.loudness > SILENCE_DB)


@dataclass(frozen=True)
class Topics:
    """The paper's descriptors: LDA topics over a codebook of MFCCs."""

    centres: np.ndarray
    topic_words: np.ndarray

    @cached_property
    def _codebook(self) -> Codebook:
        return Codebook(self.centres)

    def read(self, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        frames = mfcc(samples)[:-1]
        by_step = frames.reshape(-1, STEP // HOP, frames.shape[1])
        words = self._codebook.words(frames).reshape(len(by_step), -1)
        return np.hstack([by_step.mean(1), by_step.std(1)]), words.astype(np.uint16)

    def sums(self, steps: Steps, start: int, end: int) -> np.ndarray:
        return np.bincount(steps.words[start:end].ravel(), minlength=len(self.centres))

    def describe(self, sums: np.ndarray) -> np.ndarray:
        return infer_topics(sums, self.topic_words)


@dataclass(frozen=True)
class Encoded:
    """The mean and spread of a pretrained encoder's states."""

    encode: Callable[[np.ndarray], list[np.ndarray]]  # samples to the states before the first layer and after each

    def read(self, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = []
        for chunk in np.split(samples, range(CHUNK_STEPS * STEP, len(samples), CHUNK_STEPS * STEP)):
            first, *_, last = self.encode(chunk)
            states, count = np.hstack([first, last]), len(chunk) // STEP
            starts = np.arange(count) * len(states) // count
            rows.append(np.add.reduceat(states, starts) / np.diff(starts, append=len(states)).clip(1)[:, None])
        values = np.vstack(rows).astype(np.float32)
        return values, np.zeros((len(values), 0), np.uint16)

    def sums(self, steps: Steps, start: int, end: int) -> np.ndarray:
        return steps.weights[start:end] @ _powers(steps.values[start:end])

    def describe(self, sums: np.ndarray) -> np.ndarray:
        return _moments(sums)


Front = Topics | Encoded


@dataclass(frozen=True)
class WhisperLayers:
    weights: whisper.Weights

    def __call__(self, samples: np.ndarray) -> list[np.ndarray]:
        return whisper.encode(samples, self.weights)


def read_steps(blocks: Iterable[np.ndarray], front: Front) -> Iterator[Steps]:
    """Raises BadAudio, at the end, for a recording with nothing to hear."""
    count, loudest = 0, -np.inf
    for block in blocks:
        count += len(block)
        samples = (
            np.pad(block, (0, -len(block) % STEP))
            if len(block) % STEP > STEP // 2
            else block[: len(block) // STEP * STEP]
        )
        if len(samples):
            loudness = 10 * np.log10(np.square(samples.reshape(-1, STEP)).mean(1) + 1e-12)
            loudest = max(loudest, loudness.max())
            yield Steps(loudness, *front.read(samples))
    if count <= STEP // 2:
        raise BadAudio("too_short", f"it lasts {count / RATE:.3f} s")
    if loudest <= SILENCE_DB:
        raise BadAudio("silent", f"it never rises above {SILENCE_DB} dB")


def window_edges(count: int) -> tuple[np.ndarray, np.ndarray]:
    """The 2 s around each step, cut short at a block's ends."""
    centres = np.arange(count)
    return (centres - WINDOW_STEPS // 2).clip(0), (centres + WINDOW_STEPS // 2).clip(max=count)


def windows(steps: Steps) -> np.ndarray:
    """What detectors see: the mean and spread of the values in the window around each step."""
    powers = _powers(steps.values) * steps.weights[:, None]
    running = np.vstack([np.zeros_like(powers[:1]), powers.cumsum(0)])
    starts, ends = window_edges(len(powers))
    return _moments(running[ends] - running[starts])


def _powers(values: np.ndarray) -> np.ndarray:
    return np.hstack([np.ones((len(values), 1)), values, np.square(values, dtype=float)])


def _moments(sums: np.ndarray) -> np.ndarray:
    mean, square = np.split(sums[..., 1:] / sums[..., :1].clip(1e-9), 2, -1)
    return np.concatenate([mean, np.sqrt((square - mean**2).clip(0))], -1).astype(np.float32)
