"""Builds small shards, and reads them back."""

import bz2
import gzip
import lzma
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import lz4.frame
import zstandard

from soundkb_spark.corpus.formats import TruncatedShard, read_pages
from soundkb_spark.corpus.inputs import list_shards, split_shard
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.settings import Limits

HTML = b"<html><body><p>The sound of rain filled the forest.</p></body></html>"
LIMITS = Limits()
CODECS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "zstd": zstandard.compress,
    "lz4": lz4.frame.compress,
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
}


@dataclass
class Reading:
    pages: list[Page] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    damage: str = ""

    @property
    def bodies(self):
        return [page.body for page in self.pages]


def read_file(path, limits=LIMITS, split_bytes=2**40):
    reading = Reading()
    [shard] = list_shards([str(path)])
    for split in split_shard(shard, split_bytes):
        try:
            for page in read_pages(split, limits, reading.tally):
                reading.pages.append(page)
        except TruncatedShard as error:
            reading.damage = str(error)
    assert reading.tally.records == len(reading.pages) + reading.tally.skipped.total()
    assert reading.tally.pages == len(reading.pages)
    return reading


def read(content, name="shard", limits=LIMITS):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        return read_file(Path(folder, name), limits)


def http(body=HTML, *headers, status="200 OK", content_type="text/html"):
    lines = [f"HTTP/1.1 {status}", *([f"Content-Type: {content_type}"] if content_type else []), *headers]
    return "\r\n".join([*lines, "", ""]).encode() + body


def record(block, *headers, kind="response", url="http://example.org/", overshoot=0, eol="\r\n"):
    lines = ["WARC/1.0", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", *headers]
    head = eol.join([*lines, f"Content-Length: {len(block) + overshoot}", "", ""])
    return head.encode("latin-1") + block + 2 * eol.encode()
