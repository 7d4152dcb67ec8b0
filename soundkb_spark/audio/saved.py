"""A listener as rows of plain arrays, and back."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

import numpy as np

from soundkb_spark.audio.detection import Listener
from soundkb_spark.audio.detectors import Forests, Linear
from soundkb_spark.audio.features import Encoded, Front, Topics, WhisperLayers
from soundkb_spark.audio.spaces import Space
from soundkb_spark.store.frames import Row


def model_rows(listener: Listener) -> Iterator[Row]:
    parts = {f"space {concept}": space._asdict() for concept, space in listener.spaces.items()}
    parts["linear" if isinstance(listener.detectors, Linear) else "forests"] = listener.detectors._asdict()
    if isinstance(listener.front, Topics):
        parts["topics"] = asdict(listener.front)
    elif isinstance(listener.front.encode, WhisperLayers):
        parts["whisper"] = listener.front.encode.weights
    for part, arrays in parts.items():
        for name, array in arrays.items():
            np.save(content := io.BytesIO(), array)
            yield {"part": part, "name": name, "array": content.getvalue()}


def load_listener(rows: Iterable[Row], is_soft: bool, other_front: Callable[[], Front]) -> Listener:
    """`other_front` loads an encoder that is too large to keep in the knowledge base."""
    parts: dict[str, dict[str, np.ndarray]] = {}
    for row in rows:
        parts.setdefault(row["part"], {})[row["name"]] = np.load(io.BytesIO(row["array"]))
    front: Front
    if "topics" in parts:
        front = Topics(**parts["topics"])
    else:
        front = Encoded(WhisperLayers(parts["whisper"])) if "whisper" in parts else other_front()
    spaces = {
        part.removeprefix("space "): Space(**arrays) for part, arrays in parts.items() if part.startswith("space ")
    }
    return Listener(
        front, spaces, Linear(**parts["linear"]) if "linear" in parts else Forests(**parts["forests"]), is_soft
    )
