"""A shard, the one place where it is opened, and what can be wrong with it or with one of its records."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import IO

from soundkb_spark.corpus.formats.remote import open_remote
from soundkb_spark.corpus.page import Page
from soundkb_spark.errors import SoundKBError


@dataclass(frozen=True)
class Shard:
    """One input file."""

    path: str  # absolute, or a URI: ClueWeb09's file names repeat between folders
    size: int | None
    version: str | None  # changes when the file does; None where it could not be asked, or would take too long
    access: str | None = field(default=None, repr=False, compare=False)  # the address with its secrets, never stored


@dataclass(frozen=True)
class Split:
    """The records of a shard that start in a range of its bytes."""

    shard: Shard
    start: int
    end: int


class TruncatedShard(SoundKBError):
    """A shard is cut off, or corrupt in places. Its whole records were read."""


class UnreadableShard(SoundKBError):
    """A file is empty, cannot be opened, or holds no format that has pages."""


class Skip(StrEnum):
    """Why a record gave no page."""

    NOT_A_PAGE = auto()
    NOT_HTML = auto()
    REDIRECT = auto()
    ERROR_STATUS = auto()
    EMPTY_BODY = auto()
    RECORD_TOO_LARGE = auto()
    BODY_TOO_LARGE = auto()
    BAD_ENCODING = auto()
    BAD_RECORD = auto()
    BAD_JSON = auto()
    NO_TEXT = auto()
    CUT_OFF = auto()


# Each format's reader yields one of these for every record, so none can go uncounted.
Outcome = Page | Skip


def cut_off(offset: int) -> Iterator[Skip]:
    """Ends a reader at a partial record, which is counted but not read."""
    yield Skip.CUT_OFF
    raise TruncatedShard(f"the record at unpacked byte {offset:,} is cut off")


def open_shard(shard: Shard) -> IO[bytes]:
    """The shard's bytes as stored, seekable."""
    return open_remote(shard.access or shard.path) if "://" in shard.path else open(shard.path, "rb")
