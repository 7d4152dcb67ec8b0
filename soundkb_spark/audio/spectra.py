"""Mel spectra, MFCCs and codewords. They equal librosa's and scikit-learn's, without the former's 12 s of compiling."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from soundkb_spark.audio.decoding import RATE

WINDOW, HOP = 512, 160  # 32 ms every 10 ms
BANDS, COEFFICIENTS = 128, 20
RANGE_DB = 80
_CACHED_FRAMES = 128  # so many spectra stay in the processor's cache
# Frames of like loudness are searched together, a little farther than the last ones needed.
_ROWS, _SLACK = 64, 1.2


def mel_power(samples: np.ndarray, window: int = WINDOW, bands: int = BANDS, pad: str = "constant") -> np.ndarray:
    """A row for each frame. Frames are centred on multiples of HOP."""
    frames = sliding_window_view(np.pad(samples, window // 2, pad), window)[::HOP]  # type: ignore[call-overload]
    power = np.empty((len(frames), bands), np.float32)
    for at in range(0, len(frames), _CACHED_FRAMES):
        magnitudes = np.abs(fft.rfft(frames[at : at + _CACHED_FRAMES] * _hann(window), overwrite_x=True))
        power[at : at + _CACHED_FRAMES] = np.square(magnitudes, out=magnitudes) @ _mel_filters(window, bands)
    return power


def decibels(power: np.ndarray) -> np.ndarray:
    levels = 10 * np.log10(np.maximum(power, 1e-10))
    return np.maximum(levels, levels.max() - RANGE_DB)


def mfcc(samples: np.ndarray) -> np.ndarray:
    return decibels(mel_power(samples)) @ _cosines()


class Codebook:
    """Finds the nearest centre exactly, among the few whose loudness (the first MFCC) is near enough."""

    def __init__(self, centres: np.ndarray) -> None:
        self._mean = centres.mean(0)
        self._order = centres[:, 0].argsort(kind="stable")
        centred = centres[self._order] - self._mean
        self._loudness = centred[:, 0].copy()
        # The nearest centre c has the highest x·c − |c|²/2: one product, if x gains a column of ones.
        self._table = np.vstack([centred.T, -np.square(centred).sum(1) / 2]).astype(np.float32)

    def words(self, frames: np.ndarray) -> np.ndarray:
        order = frames[:, 0].argsort()
        rows = np.ones((len(frames), len(self._table)), np.float32)
        rows[:, :-1] = frames[order] - self._mean
        lengths = np.square(rows[:, :-1]).sum(1)
        words, reach = np.empty(len(frames), int), 0.0
        for start in range(0, len(rows), _ROWS):
            part = slice(start, start + _ROWS)
            words[order[part]], reach = self._nearest(rows[part], lengths[part], reach)
        return self._order[words]

    def _nearest(self, rows: np.ndarray, lengths: np.ndarray, reach: float) -> tuple[np.ndarray, float]:
        """Also the farthest that a row lies from its centre. If that is beyond `reach`, a nearer one may be too."""
        low, high = self._loudness.searchsorted([rows[0, 0] - reach, rows[-1, 0] + reach])
        low = max(low - 1, 0)
        scores = rows @ self._table[:, low : high + 1]
        best = scores.argmax(1)
        farthest = 1 + float((lengths - 2 * scores[np.arange(len(rows)), best]).max().clip(0)) ** 0.5
        return self._nearest(rows, lengths, farthest) if farthest > reach else (best + low, _SLACK * farthest)


@cache
def _hann(window: int) -> np.ndarray:
    return np.hanning(window + 1)[:-1].astype(np.float32)


@cache
def _cosines() -> np.ndarray:
    return np.ascontiguousarray(fft.dct(np.eye(BANDS, dtype=np.float32), norm="ortho")[:, :COEFFICIENTS])


@cache
def _mel_filters(window: int, bands: int) -> np.ndarray:
    """Slaney's scale, linear up to 1 kHz (15 mels), and triangles of equal area."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / growth, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(growth * (mels - 15)))
    low, middle, high, bins = edges[:-2], edges[1:-1], edges[2:], fft.rfftfreq(window, 1 / RATE)[:, None]
    triangles = np.minimum((bins - low) / (middle - low), (high - bins) / (high - middle)).clip(0)
    return (triangles * 2 / (high - low)).astype(np.float32)
