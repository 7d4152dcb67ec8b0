"""A file's unpacked bytes, read forwards with look-ahead."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from soundkb_spark.corpus.formats.compression import CHUNK_BYTES, GZIP_MAGIC, MAGIC_BYTES, codec_by_magic, unpack
from soundkb_spark.corpus.formats.shard import TruncatedShard
from soundkb_spark.corpus.page import Tally

# The longest match that `read_until` is sure to find across two chunks.
MATCH_BYTES = 2**12


class Stream:
    """Damage to the compression is kept in `damage`, not raised, so that all that is whole can be read first."""

    _chunks: Iterator[bytes]

    def __init__(self, file: IO[bytes]) -> None:
        magic = file.read(MAGIC_BYTES)
        codec = codec_by_magic(magic)
        self.is_compressed = codec is not None
        self.damage: TruncatedShard | None = None
        self._file = file
        self.seek(0)
        if codec:
            self._chunks = unpack(file.read, codec, resume_at=GZIP_MAGIC if magic.startswith(GZIP_MAGIC) else b"")

    def seek(self, offset: int) -> None:
        """Moves within an uncompressed file."""
        self._file.seek(offset)
        self._chunks = iter(partial(self._file.read, CHUNK_BYTES), b"")
        self._buffer = b""
        self._position = 0
        self.offset = offset

    def peek(self, size: int, ahead: int = 0) -> bytes:
        """`size` bytes from `ahead` bytes on, or fewer at the end."""
        if self._position + ahead + size > len(self._buffer):
            self._fill(ahead + size)
        start = self._position + ahead
        return self._buffer[start : start + size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self.skip(len(data))
        return data

    def skip(self, size: int) -> None:
        """Passes over bytes that a peek has shown."""
        self._position += size
        self.offset += size

    def read_until(self, pattern: re.Pattern[bytes], limit: int) -> bytes | None:
        """What precedes the next match or the end. More than `limit` bytes are passed over, and give None."""
        start = self.offset
        parts = []
        done = False
        while not done:
            match = pattern.search(self._buffer, self._position)
            unread = len(self._buffer) - self._position
            if match:
                size, done = match.start() - self._position, True
            elif self._fill(unread + 1):
                size = max(0, unread - MATCH_BYTES)
            else:
                size, done = unread, True
            part = self.read(size)
            if self.offset - start <= limit:
                parts.append(part)
        return b"".join(parts) if self.offset - start <= limit else None

    @contextmanager
    def counted(self, tally: Tally) -> Iterator[None]:
        """Adds the bytes read in the block to the tally, and raises any damage when the block ends."""
        start = self.offset
        try:
            yield
        except TruncatedShard as symptom:
            if self.damage:
                raise TruncatedShard(f"{self.damage}; {symptom}") from self.damage
            raise
        finally:
            tally.bytes += self.offset - start
        if self.damage:
            raise self.damage

    def _fill(self, size: int) -> bool:
        """Buffers `size` unread bytes, and tells whether there were as many."""
        unread = len(self._buffer) - self._position
        parts = []
        try:
            for chunk in self._chunks:
                parts.append(chunk)
                unread += len(chunk)
                if unread >= size + CHUNK_BYTES:
                    break
        except TruncatedShard as damage:
            self.damage = damage
        if parts:
            self._buffer = b"".join([memoryview(self._buffer)[self._position :], *parts])
            self._position = 0
        return unread >= size
