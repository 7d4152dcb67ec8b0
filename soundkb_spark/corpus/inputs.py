"""From the files, folders and globs that a user names to shards, and from shards to splits."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from typing import NamedTuple

from pyarrow import fs

from soundkb_spark.corpus.formats import can_split
from soundkb_spark.corpus.formats.remote import Missing, ReadFailure, http_details
from soundkb_spark.corpus.formats.shard import Shard, Split
from soundkb_spark.corpus.paths_files import is_paths_file, listed_locations
from soundkb_spark.errors import UsageError
from soundkb_spark.store.locations import absolute, is_http, public
from soundkb_spark.store.storage import locate

__all__ = ["Input", "NoMatch", "Shard", "Split", "list_shards", "split_shard"]

_WILDCARD = re.compile(r"[*?\[]")
_SIDE_FILE = re.compile(
    r"""
    /\.                                                             # hidden, or in a hidden folder
    | /_(SUCCESS|temporary|metadata|common_metadata|delta_log)(/|$) # left by Spark and Hadoop
    | /_(started|committed)_\d+$
    | \.(offset|checksum|crc|md5|sha1|sha256|sha512)$
    | (\.cdxj?|\.idx|/cdx-\d+)(\.gz)?$
    """,
    re.VERBOSE,
)


class Input(NamedTuple):
    """What a user names: a file, folder, glob, URL or paths file."""

    location: str
    first: int | None = None  # take only so many of its shards
    base: str | None = None  # what the lines of a paths file are relative to


class NoMatch(UsageError):
    pass


def list_shards(inputs: Sequence[str | Input]) -> list[Shard]:
    """Every file that the inputs name, once each, sorted by path."""
    shards: dict[str, Shard] = {}
    for named in inputs:
        name, first, base = Input(named) if isinstance(named, str) else named
        try:
            files = sorted(_expand(absolute(name)), key=lambda shard: shard.path) if name else []
            # A folder may hold a paths file beside the shards; only one that is named is followed.
            found = list(islice(_listed(files, base) if is_paths_file(name) else files, first))
        except Missing:
            found = []
        except (OSError, ValueError, ReadFailure) as error:
            raise UsageError(f"Cannot list the input {public(name)}: {error}") from error
        if not found:
            raise NoMatch(
                f"The input {public(name)!r} matches no file. Name a file, a folder that holds some, or a glob."
            )
        shards |= {shard.path: shard for shard in found}
    return [shards[path] for path in sorted(shards)]


def split_shard(shard: Shard, split_bytes: int) -> list[Split]:
    """Byte ranges that can be read apart and together give the shard's pages."""
    size = shard.size
    # The name spares the driver from opening each of a crawl's shards.
    if size is None or size <= split_bytes or shard.path.endswith((".warc.gz", ".wet.gz")) or not can_split(shard):
        return [Split(shard, 0, sys.maxsize if size is None else size)]
    return [Split(shard, start, min(start + split_bytes, size)) for start in range(0, size, split_bytes)]


def _listed(files: list[Shard], base: str | None) -> Iterator[Shard]:
    """A crawl's files never change, and asking a server about each of 90,000 would take hours."""
    for location in (location for file in files for location in listed_locations(file, base)):
        if "://" not in (location := absolute(location)) and (info := _info(location)).is_file:
            yield _shard(location, info)
        else:
            yield Shard(public(location), None, None, location)


def _expand(location: str) -> Iterable[Shard]:
    if is_http(location):
        try:
            return [Shard(public(location), *http_details(location), location)]
        except Missing:
            raise
        except ReadFailure:  # the scan tries again, and gives the cause in `shards`
            return [Shard(public(location), None, None, location)]
    # A file may really be called "book [1].txt", so the name comes before the pattern.
    info = _info(location)
    wildcard = _WILDCARD.search(location)
    if info.type == fs.FileType.NotFound and wildcard:
        folder = location[: location.rindex("/", 0, wildcard.start()) + 1]
        return _glob(folder, location[len(folder) :].rstrip("/").split("/"))
    return _shards_at(location, info)


def _shards_at(location: str, info: fs.FileInfo) -> Iterator[Shard]:
    if info.is_file:
        yield _shard(location, info)
    elif info.type == fs.FileType.Directory:
        yield from (_shard(path, entry) for path, entry in _entries(location, recursive=True) if entry.is_file)


def _glob(folder: str, parts: list[str]) -> Iterator[Shard]:
    """Matches one level at a time, so that only the folders on a matching path are listed."""
    part, *rest = parts
    if part == "**" and rest:
        yield from _glob(folder, rest)
        rest = parts
    for location, info in _entries(folder, recursive=False):
        if not fnmatchcase(info.base_name, part):
            continue
        if not rest:
            yield from _shards_at(location, info)
        elif info.type == fs.FileType.Directory:
            yield from _glob(location, rest)


def _entries(folder: str, *, recursive: bool) -> Iterator[tuple[str, fs.FileInfo]]:
    """The location and details of what a folder holds, without side files."""
    filesystem, path = locate(folder)
    for info in filesystem.get_file_info(fs.FileSelector(path, allow_not_found=True, recursive=recursive)):
        below = info.path[len(path.rstrip("/")) :]
        if not _SIDE_FILE.search(below):
            yield folder.rstrip("/") + below, info


def _info(location: str) -> fs.FileInfo:
    filesystem, path = locate(location)
    return filesystem.get_file_info(path)


def _shard(location: str, info: fs.FileInfo) -> Shard:
    return Shard(public(location), info.size, f"{info.size}-{info.mtime_ns}")
