"""One scan task: a batch of splits in, one Parquet file of sightings and a receipt out."""

import json
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
from publicsuffixlist import PublicSuffixList
from xxhash import xxh3_64_digest

from soundkb_spark.corpus.finder import SentenceFinder
from soundkb_spark.corpus.formats import TruncatedShard, UnreadableShard, read_pages
from soundkb_spark.corpus.inputs import Split
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.settings import Limits
from soundkb_spark.store.manifest import digest
from soundkb_spark.store.storage import Folder
from soundkb_spark.store.tables import SCHEMAS

ROWS_A_GROUP = 50_000


@dataclass
class Reading:
    """The account of one split."""

    path: str
    version: str | None
    start: int
    status: str = "ok"
    error: str | None = None
    sightings: int = 0
    tally: dict[str, Any] | None = None


@dataclass(frozen=True)
class ScanTask:
    words: tuple[str, ...]
    limits: Limits
    folder: Folder
    work: str

    def __call__(self, batch: Sequence[Split]) -> None:
        """The receipt is written last, so a task that dies leaves nothing that counts."""
        readings = [Reading(split.shard.path, split.shard.version, split.start) for split in batch]
        rows = (row for split, reading in zip(batch, readings, strict=True) for row in self._sightings(split, reading))
        name = f"part-{uuid.uuid4().hex}.parquet"
        schema = SCHEMAS["sightings"]
        path = self.folder.path(f"{self.work}/{name}")
        with pq.ParquetWriter(path, schema, filesystem=self.folder.filesystem, compression="zstd") as writer:
            while group := list(islice(rows, ROWS_A_GROUP)):
                writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))
        receipt = {"file": name, "readings": [asdict(reading) for reading in readings]}
        batch_id = digest([(reading.path, reading.start) for reading in readings])
        self.folder.write(f"{self.work}/{batch_id}.json", json.dumps(receipt).encode())

    def _sightings(self, split: Split, reading: Reading) -> Iterator[tuple[Any, ...]]:
        finder = _finder(self.words, self.limits)
        tally = Tally()
        try:
            for page in read_pages(split, self.limits, tally):
                if sentences := finder.find(page, tally):
                    source = source_of(page)
                    reading.sightings += len(sentences)
                    for text in sentences:
                        yield sentence_id(text), reading.path, page.page_id, page.url, source, text
        except TruncatedShard as error:
            reading.status, reading.error = "truncated", str(error)
        except UnreadableShard as error:
            reading.status, reading.error = "failed", str(error)
        reading.tally = asdict(tally) | {"skipped": dict(tally.skipped)}


def sentence_id(text: str) -> int:
    """XXH3 of a sentence whose white space is already normalised, as a signed 64-bit number."""
    return int.from_bytes(xxh3_64_digest(text.encode()), signed=True)


def source_of(page: Page) -> str:
    """The page's registered domain, or its id where it has no URL."""
    try:
        host = urlsplit(page.url if "//" in page.url else f"//{page.url}").hostname if page.url else None
    except ValueError:
        host = None
    return _registered_domain(host) if host else page.page_id


@lru_cache(maxsize=10_000)
def _registered_domain(host: str) -> str:
    is_address = ":" in host or host.replace(".", "").isdecimal()
    return host if is_address else _suffixes().privatesuffix(host) or host


_suffixes = cache(PublicSuffixList)
_finder = lru_cache(maxsize=1)(SentenceFinder)
