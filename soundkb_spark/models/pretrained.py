"""Pretrained models that the trainers and the audio job start from."""

import os
from pathlib import Path

from soundkb_spark.errors import SoundKBError

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ["config.json", "model.safetensors", "vocab.txt", "tokenizer*.json", "preprocessor_config.json"]


def model_folder(name: str) -> Path:
    """A folder as it is, or a Hugging Face model: from its cache if it is there, so that later runs work offline."""
    if Path(name).is_dir():
        return Path(name)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "model.safetensors")
        return Path(cached).parent if isinstance(cached, str) else Path(snapshot_download(name, allow_patterns=FILES))
    except (OSError, ValueError) as error:
        raise SoundKBError(
            f"Cannot get the model {name}. Check the name, or give a folder that holds it.\n{error}"
        ) from error
