"""Typed settings, from TOML and flags. conf/default.toml explains each one."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal, NewType, get_args, get_origin

from soundkb_spark.errors import UsageError

RESOURCES = Path(__file__).parent / "resources"
MAX_FILE_BYTES = 16 * 2**20

# A list file's lines. TOML gives the file's name, the lines themselves, or "" for the bundled list.
WordList = NewType("WordList", tuple[str, ...])
# A model's file or folder; empty for the one that ships.
ModelPath = NewType("ModelPath", str)
# Settings as a user gave them, by section, and as the manifest keeps them.
Given = dict[str, Any]


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A small file that a person wrote."""
    try:
        if path.stat().st_size > limit:
            raise UsageError(f"{path} is larger than the limit of {limit // 2**20} MB for such a file")
        text = decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}") from error
    if "\0" in text or "\ufffd" in text:
        raise UsageError(f"{path} is not text in a known encoding. Save it as plain text or CSV, in UTF-8.")
    return text


def decode(content: bytes) -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(None, content)[1]


def word_list(text: str) -> WordList:
    """The lines in lower case, without comments and blank lines. A spreadsheet's tabs become commas."""
    cells = (re.sub(r"(?<=[^\s:,])\s*\t\s*(?=[^\s:])", ", ", line.partition("#")[0]) for line in text.splitlines())
    lines = (" ".join(line.lower().split()) for line in cells)
    return WordList(tuple(filter(None, lines)))


def split_words(lines: WordList) -> list[str]:
    """For a list that may have several entries on a line."""
    return [word for line in lines for part in re.split("[,;]", line) if re.search(r"\w", word := part.strip(' "'))]


def bundled(name: str) -> WordList:
    return word_list((RESOURCES / "words" / f"{name}.txt").read_text("utf-8"))


@dataclass(frozen=True)
class Limits:
    """What scan skips, and counts, rather than reads."""

    record_bytes: int = 64 * 2**20
    body_bytes: int = 64 * 2**20
    sentence_chars: int = 1000


@dataclass(frozen=True)
class ScanSettings:
    cues: WordList = field(default_factory=lambda: bundled("cues"))
    sieve: ModelPath = ModelPath("")
    contexts: bool = True
    keep_scenes: bool = False


@dataclass(frozen=True)
class AnnotateSettings:
    tagger: ModelPath = ModelPath("")
    pipeline: ModelPath = ModelPath("")


@dataclass(frozen=True)
class ConceptSettings:
    extraction: Literal["phrases", "patterns"] = "phrases"
    classifier: Literal["encoder", "awv", "cwv"] = "encoder"
    model: ModelPath = ModelPath("")
    lone_score: float = 0.97
    min_mentions: int = 1
    blocked: WordList = field(default_factory=lambda: bundled("blocked"))


@dataclass(frozen=True)
class RelationSettings:
    scenes: WordList = field(default_factory=lambda: WordList(bundled("scenes") + bundled("conditions")))
    more_scenes: WordList = WordList(())
    other_names: bool = True
    recipe: Literal["context", "paper"] = "context"
    model: ModelPath = ModelPath("")
    min_score: float = 0.7
    typicality: bool = True
    evidence: int = 5


@dataclass(frozen=True)
class AudioSettings:
    descriptors: Literal["encoder", "lda"] = "encoder"
    encoder: str = "openai/whisper-tiny"
    layers: int = 2
    codewords: int = 4096
    topics: int = 100
    lda: Literal["gibbs", "gensim"] = "gibbs"
    linkage: Literal["ward", "complete"] = "ward"
    cut_by: Literal["data", "share"] = "data"
    cut: float = 0.7
    min_share: float = 0.01
    detector: Literal["linear", "forest"] = "linear"
    occurrences: Literal["soft", "hard"] = "soft"


@dataclass(frozen=True)
class Settings:
    scan: ScanSettings = field(default_factory=ScanSettings)
    limits: Limits = Limits()
    annotate: AnnotateSettings = AnnotateSettings()
    concepts: ConceptSettings = field(default_factory=ConceptSettings)
    relations: RelationSettings = field(default_factory=RelationSettings)
    audio: AudioSettings = AudioSettings()


def read_config(path: Path) -> tuple[Given, dict[str, str]]:
    """A TOML file's settings, and its [spark] table. File names in it are relative to the file."""
    try:
        table = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from error
    spark = _spark_conf("spark", table.pop("spark", {}))
    try:
        return check(table, path.parent), spark
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def check(table: Mapping[str, Any], folder: Path, kind: Any = Settings, prefix: str = "") -> Given:
    """Check names and types, and read the word lists, so that the result stands without their files."""
    types = {item.name: item.type for item in fields(kind)}
    given = {}
    for typed_name, value in table.items():
        name = typed_name.lower().replace("-", "_")
        if name not in types:
            raise UsageError(f"unknown setting `{prefix}{typed_name}`.{_suggest(prefix + name)}")
        given[name] = _check_value(value, folder, types[name], prefix + name)
    return given


def merge(earlier: Given, later: Given) -> Given:
    """`later` over `earlier`. A word list that came from a file is read again, if the file is still there."""
    merged = {name: earlier.get(name, {}) | later.get(name, {}) for name in earlier | later}
    for section in merged.values():
        for name, value in section.items():
            if isinstance(value, dict) and value["file"] and Path(value["file"]).is_file():
                section[name] = _check_value(value["file"], Path(), WordList, name)
    return merged


def build(given: Given, kind: Any = Settings) -> Any:
    """Defaults, with what was given in their place."""
    values = {}
    for item in fields(kind):
        if (value := given.get(item.name)) is not None:
            if is_dataclass(item.type):
                value = build(value, item.type)
            elif item.type is WordList:
                value = tuple(value["lines"])
            values[item.name] = value
    return kind(**values)


def _check_value(value: Any, folder: Path, kind: Any, name: str) -> Any:
    if is_dataclass(kind):
        _expect(isinstance(value, dict), name, f"a table, [{name}]", value)
        return check(value, folder, kind, f"{name}.")
    if kind is WordList:
        if value == "":
            return None
        if isinstance(value, str):
            file = (folder / Path(value).expanduser()).absolute()
            return {"file": str(file), "lines": list(word_list(read_text(file)))}
        _expect(isinstance(value, list) and all(isinstance(v, str) for v in value), name, "a file or a list", value)
        return {"file": None, "lines": list(word_list("\n".join(value)))}
    if kind is ModelPath:
        _expect(isinstance(value, str), name, "a path in quotes", value)
        if not value or "://" in value:
            return value
        path = (folder / Path(value).expanduser()).absolute()
        _expect(path.exists(), name, "a path that exists", str(path))
        return str(path)
    if get_origin(kind) is Literal:
        _expect(str(value).lower() in get_args(kind), name, " or ".join(map(repr, get_args(kind))), value)
        return value.lower()
    if kind is bool or kind is str:
        _expect(isinstance(value, kind), name, "true or false" if kind is bool else "text in quotes", value)
        return value
    _expect(type(value) in (int, kind) and value > 0, name, f"a {'whole ' * (kind is int)}number above 0", value)
    return value


def _expect(holds: bool, name: str, wanted: str, value: Any) -> None:
    if not holds:
        raise UsageError(f"`{name}` must be {wanted}, not {value!r}")


def _suggest(name: str) -> str:
    sections = {section.name: fields(section.type) for section in fields(Settings)}  # type: ignore[arg-type]
    known = [*sections, *(f"{section}.{item.name}" for section, items in sections.items() for item in items)]
    misplaced = [other for other in known if other.endswith("." + name.rpartition(".")[2])]
    near = misplaced or difflib.get_close_matches(name, known, n=1)
    return f" Did you mean `{near[0]}`?" if near else " conf/default.toml lists them all."


def _spark_conf(key: str, value: Any) -> dict[str, str]:
    """TOML nests dotted keys; Spark wants them flat."""
    if not isinstance(value, dict):
        return {key.replace("spark.spark.", "spark.", 1): str(value).lower() if isinstance(value, bool) else str(value)}
    return {k: v for name, inner in value.items() for k, v in _spark_conf(f"{key}.{name}", inner).items()}
