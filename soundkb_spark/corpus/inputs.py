"""From the files, folders and globs that a user names to shards, and from shards to splits."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from pyarrow import fs

from soundkb_spark.corpus.formats import can_split
from soundkb_spark.corpus.formats.shard import Shard, Split
from soundkb_spark.errors import UsageError
from soundkb_spark.store.storage import absolute, locate

__all__ = ["Shard", "Split", "list_shards", "split_shard"]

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


def list_shards(inputs: Sequence[str]) -> list[Shard]:
    """Every file that the inputs name, once each, sorted by path."""
    shards: dict[str, Shard] = {}
    for name in inputs:
        try:
            found = {shard.path: shard for shard in _expand(absolute(name))} if name else {}
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot list the input {name}: {error}") from error
        if not found:
            raise UsageError(f"The input {name!r} matches no file. Name a file, a folder that holds some, or a glob.")
        shards |= found
    return [shards[path] for path in sorted(shards)]


def split_shard(shard: Shard, split_bytes: int) -> list[Split]:
    """Byte ranges that can be read apart and together give the shard's pages."""
    if shard.size <= split_bytes or not can_split(shard):
        return [Split(shard, 0, shard.size)]
    return [Split(shard, start, min(start + split_bytes, shard.size)) for start in range(0, shard.size, split_bytes)]


def _expand(location: str) -> Iterator[Shard]:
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
    # A local file is one shard, whether it is named by path or by URI.
    path = info.path if location.startswith("file://") else location
    return Shard(path, info.size, f"{info.size}-{info.mtime_ns}")
