"""The list of scenes, as people type it."""

import re
import unicodedata
from collections.abc import Sequence

from soundkb_spark.errors import UsageError

MAX_SCENES = 10_000
MAX_WORDS = 8
_HEADER = re.compile(r"\W*(my |acoustic |list of )?(scenes?|environments?|names?)( list| names?)?\W*")
_ENDINGS = re.compile(r"(?<=[hr][bl])ou?r(?=s?\b|hood)|(?:(?<=thea)|(?<=cen))t(?:re|er)(?=s?\b)")
_ACROSS_THE_ATLANTIC = {"our": "or", "or": "our", "tre": "ter", "ter": "tre"}


def read_scenes(lines: Sequence[str]) -> dict[str, list[str]]:
    """Scenes with their other names, from lines such as `beach: shore, seaside`."""
    scenes: dict[str, list[str]] = {}
    headers = [number for number, line in enumerate(lines[:3]) if _HEADER.fullmatch(line)]
    for line in lines[headers[-1] + 1 if headers else 0 :]:
        scene, _, rest = line.partition(":")
        scene = re.sub(r"^(?:[-*•]|\d+[.)]) ", "", scene).strip(' ,;"').replace("_", " ")
        if re.search("[,;]", scene):
            raise UsageError(f"Scene line {line!r}: put one scene on a line, with its other names after a colon")
        others = [name for other in re.split("[,;]", rest) if words_in(name := other.strip(' "'))]
        if not scene and not others:
            continue
        if not all(0 < len(words_in(name)) <= MAX_WORDS for name in (scene, *others)):
            raise UsageError(f"Scene line {line!r}: a name must have 1 to {MAX_WORDS} words")
        scenes.setdefault(scene, []).extend(others)
    if not 0 < len(scenes) <= MAX_SCENES:
        raise UsageError(f"The scene list has {len(scenes):,} scenes; it must have 1 to {MAX_SCENES:,}")
    return scenes


def spellings(name: str) -> tuple[str, str, str]:
    """The name as typed; without accents; and British for American or the reverse: harbour, theater."""
    plain = "".join(char for char in unicodedata.normalize("NFD", name) if not unicodedata.combining(char))
    return unicodedata.normalize("NFC", name), plain, _ENDINGS.sub(lambda end: _ACROSS_THE_ATLANTIC[end[0]], plain)


def words_in(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name))
