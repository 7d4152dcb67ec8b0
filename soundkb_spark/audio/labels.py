"""Seed labels: sheets with a file and a label column, and DCASE, Audacity and Raven files."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from soundkb_spark.errors import UsageError
from soundkb_spark.settings import read_text
from soundkb_spark.sheets import MAX_BYTES, MAX_TITLE_ROWS, SEPARATORS, SheetRow, find_sheet, split_rows

AUDIO_SUFFIXES = re.compile(
    r"(?i)\.(wave?|flac|og[gav]|opus|mp[34]|m4[abv]|aac|aiff?|wm[av]|caf|mov|mkv|webm|avi|mpe?g|3gp)$"
)
LABEL_SUFFIXES = (".csv", ".tsv", ".txt", ".ann")
_FILE = (
    "filename",
    "file",
    "path",
    "filepath",
    "fname",
    "audio",
    "audiofile",
    "audiofilename",
    "slicefilename",
    "wav",
    "clip",
    "recording",
    "soundfile",
    "beginfile",
)
_LISTS = ("eventlabels", "labels")
_LABEL = ("label", "eventlabel", "event", "concept", "class", "classname", "category", "species", "annotation", "sound")
_OPTIONAL = {
    "onset": (
        "onset",
        "start",
        "starttime",
        "begin",
        "begintime",
        "begintimes",
        "onsets",
        "starts",
        "starttimes",
        "tmin",
    ),
    "offset": ("offset", "end", "endtime", "endtimes", "offsets", "ends", "stop", "tmax"),
    "within": ("fileoffsets",),
    "title": ("title", "description", "caption"),
    "tags": ("tags", "keywords"),
    "split": ("split", "subset", "set"),
}
# Files with no header, by their number of columns.
_LAYOUTS = {
    2: ("file", "label"),
    3: ("onset", "offset", "label"),
    4: ("file", "onset", "offset", "label"),
    5: ("file", "scene", "onset", "offset", "label"),
}


class Segment(NamedTuple):
    file: str
    onset: float
    offset: float  # infinite for a whole clip
    concept: str
    title: str = ""
    split: str = ""

    @property
    def key(self) -> str:
        """The same wherever the folder lies."""
        return f"{self.file.rpartition('/')[2]} {self.onset} {self.offset}"


def read_segments(paths: Sequence[Path], recordings: Sequence[str], column: str | None = None) -> list[Segment]:
    """`file` is the matching one of `recordings`, or as typed if there is none."""
    finder = _Finder(recordings)
    files = [f for path in paths for f in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    segments = {
        segment[:4]: segment
        for file in files
        if file in paths or (file.suffix.lower() in LABEL_SUFFIXES and not file.name.startswith("."))
        for row, is_list in _rows(file, column)
        for segment in _segments(row, is_list, finder, file)
    }
    if not segments:
        raise UsageError(f"No labels in {', '.join(map(str, paths))}")
    return sorted(segments.values())


def _rows(path: Path, column: str | None) -> Iterator[tuple[SheetRow, bool]]:
    text = read_text(path, MAX_BYTES)
    for names in [(re.sub(r"[\W_]+", "", column.lower()),)] if column else [_LABEL, _LISTS]:
        for other in ({"file": _FILE}, {"onset": _OPTIONAL["onset"]}):
            if (rows := find_sheet(path, text, {"label": names, **other}, _OPTIONAL)) is not None:
                return ((row, names[0] in _LISTS) for row in rows)
    for separator in SEPARATORS if not column else "":
        # Audacity puts a label's frequencies on a line that starts with a backslash.
        lines = [(line, cells) for line, cells in split_rows(path, text, separator) if cells[0] != "\\"]
        for skipped, (_, cells) in enumerate(lines[:MAX_TITLE_ROWS]):
            if (layout := _LAYOUTS.get(min(len(cells), 5))) and _fits(layout, cells):
                named = ((line, dict(zip(layout, cells, strict=False))) for line, cells in lines[skipped:])
                return ((SheetRow(f"{path}, line {line}", cells), False) for line, cells in named)
            if len(cells) > 1:
                break
    if text.strip():
        wanted = f"a column `{column}`" if column else "`filename` and `label` columns (--label-column names another)"
        raise UsageError(f"{path} has no header with {wanted}, and is no DCASE, Audacity or Raven file")
    return iter(())


def _fits(layout: Sequence[str], cells: Sequence[str]) -> bool:
    tests = {"file": AUDIO_SUFFIXES.search, "onset": re.compile(r"[\d.,:]+$").match}
    return all(tests[name](cell) for name, cell in zip(layout, cells, strict=False) if name in tests)


def _segments(row: SheetRow, is_list: bool, finder: "_Finder", label_file: Path) -> Iterator[Segment]:
    cells = defaultdict(str, row.cells)
    if not cells["label"]:
        return
    if "file" in row.cells and not cells["file"]:
        raise UsageError(f"{row.place} has a label but no file")
    onset, offset = _seconds(row, cells["onset"], 0.0), _seconds(row, cells["offset"], math.inf)
    if offset < onset:
        raise UsageError(f"{row.place}: the offset comes before the onset")
    if cells["within"]:  # a Raven table over several files counts time from the first
        within = _seconds(row, cells["within"], 0.0)
        onset, offset = within, within + offset - onset
    file = finder.named(cells["file"], row.place) if cells["file"] else finder.beside(label_file)
    for label in cells["label"].split(",") if is_list else [cells["label"]]:
        title = f"{cells['title']}, {cells['tags']}".strip(", ")
        yield Segment(file, onset, offset, " ".join(label.lower().split()), title, cells["split"].lower())


def _seconds(row: SheetRow, cell: str, default: float) -> float:
    """Also with a decimal comma, or as 1:02.5."""
    if not cell:
        return default
    if not re.fullmatch(r"(\d{1,4}:){0,2}(\d{1,9}[.,]?\d*|[.,]\d+)([eE](-\d+|\+?0*\d))?", cell):
        raise UsageError(f"{row.place}: {cell!r} is not a time in seconds")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(cell.replace(",", ".").split(":"))))


class _Finder:
    """Recordings by name, in any letter case, with or without folders and suffix."""

    def __init__(self, recordings: Sequence[str]) -> None:
        self._by_stem = defaultdict(list)
        for recording in recordings:
            self._by_stem[_parts(recording)[0]].append(recording)
        self._stems = sorted(self._by_stem)

    def named(self, name: str, place: str) -> str:
        wanted = _parts(name)

        def likeness(recording: str) -> tuple[list[bool], bool]:
            same = [ours == theirs for ours, theirs in zip(wanted, _parts(recording), strict=False)]
            return same, recording.rpartition("/")[2] == name.replace("\\", "/").rpartition("/")[2]

        found = sorted(self._by_stem.get(wanted[0], ()), key=likeness, reverse=True)
        if len(found) > 1 and likeness(found[0]) == likeness(found[1]):
            raise UsageError(f"{place}: {name} could be {found[0]} or {found[1]}. Give its folder or suffix too.")
        return found[0] if found else name

    def beside(self, label_file: Path) -> str:
        """The recording of `dawn.Table.1.selections.txt` is `dawn.wav`, or else the only `dawn-*.wav`."""
        stem = label_file.stem.lower()
        while stem not in self._by_stem and "." in stem:
            stem = stem.rpartition(".")[0]
        longer = [
            s for s in self._stems[bisect_left(self._stems, stem) :][:20] if re.match(re.escape(stem) + "[-_ ]", s)
        ]
        stem = longer[0] if stem not in self._by_stem and len(longer) == 1 else stem
        return self.named(str(label_file.absolute().with_name(stem)), str(label_file))


def _parts(path: str) -> list[str]:
    """The stem, then the folders from the nearest."""
    return list(reversed(PurePosixPath(AUDIO_SUFFIXES.sub("", path.lower().replace("\\", "/"))).parts)) or [""]
