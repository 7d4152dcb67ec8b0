"""Any other Hugging Face audio model, through `transformers`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from soundkb_spark.audio.decoding import RATE
from soundkb_spark.errors import SoundKBError
from soundkb_spark.models.files import ModelFolder


@dataclass(frozen=True)
class TransformersModel:
    folder: ModelFolder
    layers: int

    def __call__(self, samples: np.ndarray) -> list[np.ndarray]:
        import torch

        extractor, model = load(self.folder.path())
        inputs = extractor(samples, sampling_rate=RATE, return_tensors="pt")
        with torch.no_grad():
            states = [state[0].numpy() for state in model(**inputs, output_hidden_states=True).hidden_states]
        # A model of waveforms has a state for each moment. One of spectrogram patches does not, so they are averaged.
        in_time = next(iter(inputs.values())).ndim == 2
        return [state if in_time else state.mean(0, keepdims=True) for state in states[: self.layers + 1]]


@cache
def load(folder: Path) -> tuple[Any, Any]:
    try:
        from transformers import AutoFeatureExtractor, AutoModel

        return AutoFeatureExtractor.from_pretrained(folder), AutoModel.from_pretrained(
            folder, use_safetensors=True
        ).eval()
    except ImportError as error:
        raise SoundKBError("An encoder other than Whisper needs: pip install torch transformers") from error
    except (OSError, ValueError) as error:
        raise SoundKBError(f"{folder} is not an audio model that transformers can load: {error}") from error
