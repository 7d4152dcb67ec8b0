"""Decompression in chunks of bounded size, for whole shards and for HTTP bodies."""

import bz2
import lzma
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

import brotli
import lz4.frame
import zstandard
from isal import igzip_lib

from soundkb_spark.corpus.formats.shard import TruncatedShard

# Small, because what follows a member in its block is copied once for each member.
BLOCK_BYTES = 2**15
CHUNK_BYTES = 2**18
MAGIC_BYTES = 10
GZIP_MAGIC = b"\x1f\x8b\x08"

# The lz4 package raises RuntimeError, and bz2 OSError.
_CORRUPT: tuple[Any, ...] = (
    igzip_lib.IsalError,
    zstandard.ZstdError,
    brotli.error,
    lzma.LZMAError,
    RuntimeError,
    OSError,
)


class Decoder(Protocol):
    """Decodes one member (gzip) or frame (zstd, LZ4), as the standard library's decompressors do."""

    @property
    def eof(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


Codec = Callable[[], Decoder]
Read = Callable[[int], bytes]


class _ZstdDecoder:
    # zstandard has no limit on output, but this much input cannot give more than 32 MB.
    _STEP = 1024

    def __init__(self, context: zstandard.ZstdDecompressor) -> None:
        self._frame = context.decompressobj()
        self._pending = memoryview(b"")

    @property
    def eof(self) -> bool:
        return self._frame.eof

    @property
    def unused_data(self) -> bytes:
        return self._frame.unused_data + self._pending

    def decompress(self, data: bytes, max_length: int, /) -> bytes:
        if data:
            self._pending = memoryview(data)
        chunk = b""
        while self._pending and not chunk and not self.eof:
            chunk = self._frame.decompress(self._pending[: self._STEP])
            self._pending = self._pending[self._STEP :]
        return chunk


class _BrotliDecoder:
    unused_data = b""

    def __init__(self) -> None:
        self._stream = brotli.Decompressor()

    @property
    def eof(self) -> bool:
        return self._stream.is_finished()

    def decompress(self, data: bytes, max_length: int, /) -> bytes:
        return self._stream.process(data, output_buffer_limit=max_length)


def _igzip(framing: int) -> Codec:
    return partial(igzip_lib.IgzipDecompressor, framing)


def codec_by_magic(head: bytes) -> Codec | None:
    """The codec that the first bytes announce, if any."""
    if head.startswith(GZIP_MAGIC):
        return _igzip(igzip_lib.DECOMP_GZIP)
    if head.startswith(b"\x28\xb5\x2f\xfd") or head[1:4] == b"\x2a\x4d\x18":  # pzstd starts with a skippable frame
        return partial(_ZstdDecoder, zstandard.ZstdDecompressor(max_window_size=2**31))  # as `zstd --long=31`
    if head.startswith(b"\x04\x22\x4d\x18"):
        return lz4.frame.LZ4FrameDecompressor
    if head.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMADecompressor
    if head.startswith(b"BZh") and re.match(rb"BZh\d(1AY&SY|\x17rE8P\x90)", head):
        return bz2.BZ2Decompressor
    return None


def codec_by_label(label: bytes, head: bytes) -> Codec | None:
    """The codec of an HTTP content coding that has no magic bytes."""
    if label == b"br":
        return _BrotliDecoder
    if label == b"deflate":
        # The standard asks for zlib's header, and many servers leave it out.
        has_header = len(head) >= 2 and head[0] & 0x0F == 8 and int.from_bytes(head[:2]) % 31 == 0
        return _igzip(igzip_lib.DECOMP_ZLIB if has_header else igzip_lib.DECOMP_DEFLATE)
    return None


def unpack(read: Read, codec: Codec, *, resume_at: bytes = b"") -> Iterator[bytes]:
    """The content of each member in turn. Raises TruncatedShard if the data stops or goes wrong.

    With `resume_at`, the members that start with those bytes after a corrupt one are read first.
    """
    damage = None
    block = read(BLOCK_BYTES)
    while block:
        decoder = codec()
        try:
            yield from _decode(decoder, block)
            while not decoder.eof:
                if not (block := read(BLOCK_BYTES)):
                    raise damage or TruncatedShard("the compressed data is cut off")
                yield from _decode(decoder, block)
            unused = decoder.unused_data or b""
        except _CORRUPT as error:
            damage = damage or TruncatedShard(f"the compressed data is corrupt ({error})")
            if not resume_at:
                break
            unused = _find(read, block[1:], resume_at)
        block = _next_member(read, unused)
    if damage:
        raise damage


def _find(read: Read, block: bytes, magic: bytes) -> bytes:
    """A block from the next `magic` on, or nothing at the end."""
    while magic not in block:
        if not (more := read(BLOCK_BYTES)):
            return b""
        block = block[-len(magic) :] + more
    return block[block.index(magic) :]


def _next_member(read: Read, unused: bytes) -> bytes:
    """A block from the start of the next member, past any padding, or nothing at the end."""
    block = unused.lstrip(b"\0")
    # ISA-L misreads a gzip header that arrives in two parts.
    while len(block) < 1024 and (more := read(BLOCK_BYTES)):
        block = (block + more).lstrip(b"\0")
    return block


def _decode(decoder: Decoder, block: bytes) -> Iterator[bytes]:
    while not decoder.eof and (chunk := decoder.decompress(block, CHUNK_BYTES)):
        yield chunk
        block = b""
