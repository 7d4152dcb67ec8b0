"""The first layers of Whisper's encoder, in NumPy: executors need no torch, and no padding to 30 s."""

import json
from pathlib import Path

import numpy as np

from soundkb_spark.audio.spectra import decibels, mel_power

Weights = dict[str, np.ndarray]

HEAD_WIDTH = 64  # in every size of Whisper
POSITIONS = 500


def is_whisper(folder: Path) -> bool:
    return json.loads((folder / "config.json").read_text()).get("model_type") == "whisper"


def read_whisper(folder: Path, layers: int) -> Weights:
    from safetensors import safe_open

    weights = {}
    with safe_open(folder / "model.safetensors", "numpy") as file:
        for full_name in file.keys():  # noqa: SIM118
            part, _, name = full_name.removeprefix("model.").partition(".")
            if part == "encoder" and not (name.startswith("layers.") and int(name.split(".")[1]) >= layers):
                weights[name] = file.get_tensor(full_name).astype(np.float32)
    return weights | {"embed_positions.weight": weights["embed_positions.weight"][:POSITIONS]}


def encode(samples: np.ndarray, weights: Weights) -> list[np.ndarray]:
    """The states before the first layer and after each, a row every 20 ms."""
    mels = mel_power(samples, 400, weights["conv1.weight"].shape[1], "reflect")[:-1]
    states = _convolve(_convolve(decibels(mels) / 40 + 1, weights, "conv1", 1), weights, "conv2", 2)
    outputs = [states]
    states = states + weights["embed_positions.weight"][: len(states)]
    while f"{(layer := f'layers.{len(outputs) - 1}')}.fc1.weight" in weights:
        states = states + _attend(
            _norm(states, weights, f"{layer}.self_attn_layer_norm"), weights, f"{layer}.self_attn"
        )
        wide = _gelu(_linear(_norm(states, weights, f"{layer}.final_layer_norm"), weights, f"{layer}.fc1"))
        states = states + _linear(wide, weights, f"{layer}.fc2")
        outputs.append(states - weights["embed_positions.weight"][: len(states)])
    return outputs


def _convolve(states: np.ndarray, weights: Weights, name: str, stride: int) -> np.ndarray:
    patches = np.lib.stride_tricks.sliding_window_view(np.pad(states, ((1, 1), (0, 0))), 3, 0)[::stride]
    kernel = weights[f"{name}.weight"]
    return _gelu(patches.reshape(len(patches), -1) @ kernel.reshape(len(kernel), -1).T + weights[f"{name}.bias"])


def _attend(states: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    query, key, value = (
        _linear(states, weights, f"{name}.{part}_proj").reshape(len(states), -1, HEAD_WIDTH).swapaxes(0, 1)
        for part in "qkv"
    )
    scores = (query * HEAD_WIDTH**-0.5) @ key.swapaxes(1, 2)
    shares = np.exp((scores - scores.max(-1, keepdims=True)).clip(-60))  # smaller ones would be slow denormals
    attended = shares @ value / shares.sum(-1, keepdims=True)
    return _linear(attended.swapaxes(0, 1).reshape(states.shape), weights, f"{name}.out_proj")


def _linear(states: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    return states @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0)


def _norm(states: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    scaled = (states - states.mean(1, keepdims=True)) / np.sqrt(states.var(1, keepdims=True) + 1e-5)
    return scaled * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def _gelu(values: np.ndarray) -> np.ndarray:
    return 0.5 * values * (1 + np.tanh(values * (0.7978846 + 0.0356774 * values * values)))
