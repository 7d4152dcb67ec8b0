"""KB/manifest.json: which files make each table, and what each stage was built from."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundkb_spark.errors import SoundKBError, UsageError

if TYPE_CHECKING:
    from soundkb_spark.store.storage import Folder

NAME = "manifest.json"
FORMAT = "soundkb"
FORMAT_VERSION = 2


@dataclass
class Manifest:
    inputs: list[dict[str, Any]] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)  # only those that a user gave
    stages: dict[str, dict[str, Any]] = field(default_factory=dict)  # settings, inputs, models, and their digest `key`
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)  # stage, format, files, rows

    def files(self, table: str) -> list[str]:
        return [f"{table}/{name}" for name in self.tables.get(table, {}).get("files", [])]

    def key(self, stage: str) -> str | None:
        return self.stages.get(stage, {}).get("key")

    def write(self, folder: "Folder") -> None:
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(self)}
        folder.write(NAME, json.dumps(content, indent=1).encode())

    @classmethod
    def read(cls, folder: "Folder") -> "Manifest":
        return cls.parse(folder.location, folder.read)

    @classmethod
    def parse(cls, location: str, read: Callable[[str], bytes]) -> "Manifest":
        try:
            content = json.loads(read(NAME))
        except (FileNotFoundError, NotADirectoryError) as error:
            raise UsageError(f"{location} is not a knowledge base: it has no {NAME}") from error
        except ValueError:
            content = None
        if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
            raise UsageError(f"{location} is not a knowledge base: its {NAME} is not soundkb's")
        if (version := content.pop("format_version")) > FORMAT_VERSION:
            raise SoundKBError(f"{location} has format version {version}. Upgrade soundkb to open it.")
        return cls(**content)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def digest_files(*paths: Path) -> str:
    """A digest of the content of files, and of folders' files."""
    state = hashlib.sha256()
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and file.suffix != ".pyc":
                with file.open("rb") as stream:
                    state.update(hashlib.file_digest(stream, "sha256").digest())
    return state.hexdigest()[:16]
