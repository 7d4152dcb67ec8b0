"""Sounds made from nothing, for the demo and the tests; and long recordings mixed from clips, for evaluation."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from soundkb_spark.audio.decoding import RATE

KINDS = {"alarm": ("siren", "beeping"), "weather": ("rain", "wind"), "machine": ("engine", "hammering")}
CLIP_SECONDS, TAKES = 3, 6


def synthesise(kind: str, random: np.random.Generator) -> np.ndarray:
    time = np.arange(CLIP_SECONDS * RATE) / RATE
    pace, noise = random.uniform(0.85, 1.15), random.normal(size=len(time))

    def filtered(source: np.ndarray, low: float, high: float) -> np.ndarray:
        return signal.sosfilt(signal.butter(2, (low * pace, high * pace), "band", fs=RATE, output="sos"), source)

    sound = {
        "siren": lambda: np.sin(2 * np.pi * np.cumsum(800 * pace + 300 * np.sin(4 * pace * time)) / RATE),
        "beeping": lambda: np.sin(2 * np.pi * 2500 * pace * time) * (time * 4 * pace % 1 < 0.5),
        "rain": lambda: filtered(noise * (0.2 + 5 * (random.random(len(time)) < 0.01)), 2000, 6000),
        "wind": lambda: filtered(noise, 200, 500) * (1.3 + np.sin(3 * pace * time)),
        "engine": lambda: filtered(signal.sawtooth(2 * np.pi * 45 * pace * time), 40, 900),
        "hammering": lambda: filtered(noise, 500, 3000) * np.exp(-25 * (time * 2.5 * pace % 1)),
    }[kind]()
    return (random.uniform(0.2, 0.5) * sound / np.abs(sound).max() + 0.001 * noise).astype(np.float32)


def write_demo(folder: Path) -> None:
    """`clips/` with broad labels in `labels.csv`, and `street.wav`, which holds new takes of three of them."""
    random = np.random.default_rng(0)
    (folder / "clips").mkdir(parents=True)
    rows = [
        (f"{kind}-{take}.wav", label, kind) for label, kinds in KINDS.items() for kind in kinds for take in range(TAKES)
    ]
    for name, _, kind in rows:
        soundfile.write(folder / "clips" / name, synthesise(kind, random), RATE)
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("filename", "label", "title"), *rows])
    clips = [synthesise(kind, random) for kind in ("engine", "siren", "rain")]
    soundfile.write(folder / "street.wav", mix(clips, (0, 5, 10), 14), RATE)


def mix(clips: Sequence[np.ndarray], onsets: Sequence[float], seconds: int) -> np.ndarray:
    mixture = np.zeros(seconds * RATE, np.float32)
    for clip, onset in zip(clips, onsets, strict=True):
        part = mixture[round(onset * RATE) :][: len(clip)]
        part += clip[: len(part)]
    return mixture
