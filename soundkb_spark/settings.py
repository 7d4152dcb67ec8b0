"""Typed settings, from TOML and flags."""

from dataclasses import dataclass
from pathlib import Path

RESOURCES = Path(__file__).parent / "resources"


@dataclass(frozen=True)
class Limits:
    """What scan skips, and counts, rather than reads."""

    record_bytes: int = 64 * 2**20
    body_bytes: int = 64 * 2**20
    sentence_chars: int = 1000
