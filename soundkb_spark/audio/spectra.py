"""Mel spectra, MFCCs and codewords. They equal librosa's and scikit-learn's, without the former's 12 s of compiling."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from soundkb_spark.audio.decoding import RATE

WINDOW, HOP = 512, 160  # 32 ms every 10 ms
BANDS, COEFFICIENTS = 128, 20
RANGE_DB = 80
# So many rows of distances to 4,096 codewords stay in the processor's cache.
_ROWS = 48


def mel_power(samples: np.ndarray, window: int = WINDOW, bands: int = BANDS, pad: str = "constant") -> np.ndarray:
    """A row for each frame. Frames are centred on multiples of HOP."""
    frames = sliding_window_view(np.pad(samples, window // 2, pad), window)[::HOP]  # type: ignore[call-overload]
    spectrum = fft.rfft(frames * _hann(window), overwrite_x=True)
    return (np.square(spectrum.real) + np.square(spectrum.imag)) @ _mel_filters(window, bands)


def decibels(power: np.ndarray) -> np.ndarray:
    levels = 10 * np.log10(np.maximum(power, 1e-10))
    return np.maximum(levels, levels.max() - RANGE_DB)


def mfcc(samples: np.ndarray) -> np.ndarray:
    return decibels(mel_power(samples)) @ _cosines()


class Codebook:
    def __init__(self, centres: np.ndarray) -> None:
        # The nearest centre c has the highest x·c − |c|²/2: one product, if x gains a column of ones.
        self._mean = centres.mean(0)
        centred = centres - self._mean
        self._table = np.vstack([centred.T, -np.square(centred).sum(1) / 2]).astype(np.float32)

    def words(self, frames: np.ndarray) -> np.ndarray:
        rows = np.ones((len(frames), len(self._table)), np.float32)
        rows[:, :-1] = frames - self._mean
        # Digital silence repeats one frame, often for most of a clip.
        changes = np.r_[True, (rows[1:] != rows[:-1]).any(1)]
        rows = rows[changes]
        words = np.concatenate([(rows[at : at + _ROWS] @ self._table).argmax(1) for at in range(0, len(rows), _ROWS)])
        return words[changes.cumsum() - 1]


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
