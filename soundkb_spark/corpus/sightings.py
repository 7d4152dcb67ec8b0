"""One scan task: a batch of splits in, Parquet files of sightings and contexts and a receipt out."""

import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
from publicsuffixlist import PublicSuffixList

from soundkb_spark.corpus.finder import SentenceFinder
from soundkb_spark.corpus.formats import TruncatedShard, UnreadableShard, read_pages
from soundkb_spark.corpus.inputs import Split
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.corpus.passages import Passage
from soundkb_spark.corpus.sentences import sentence_id
from soundkb_spark.corpus.sieve import load_sieve
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.settings import Limits
from soundkb_spark.store.manifest import digest
from soundkb_spark.store.storage import Folder
from soundkb_spark.store.tables import SCHEMAS

ROWS_A_GROUP = 20_000
TABLES = ("sightings", "contexts")

Values = tuple[Any, ...]  # a row, in its table's order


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
    sieve: ModelFolder | None
    keeps_contexts: bool
    folder: Folder
    work: str

    def __call__(self, batch: Sequence[Split]) -> None:
        """The receipt is written last, so a task that dies leaves nothing that counts."""
        readings = [Reading(split.shard.path, split.shard.version, split.start) for split in batch]
        files = {table: f"part-{uuid.uuid4().hex}.parquet" for table in TABLES}
        with ExitStack() as stack:
            outputs = {table: stack.enter_context(self._output(table, name)) for table, name in files.items()}
            for split, reading in zip(batch, readings, strict=True):
                for table, row in self._rows(split, reading):
                    outputs[table](row)
        receipt = {"files": files, "readings": [asdict(reading) for reading in readings]}
        batch_id = digest([(reading.path, reading.start) for reading in readings])
        self.folder.write(f"{self.work}/{batch_id}.json", json.dumps(receipt).encode())

    @contextmanager
    def _output(self, table: str, name: str) -> Iterator[Callable[[Values], None]]:
        """A function that adds a row to a new file."""
        schema, path = SCHEMAS[table], self.folder.path(f"{self.work}/{name}")
        rows: list[Values] = []

        def flush() -> None:
            writer.write_table(pa.table(list(zip(*rows, strict=True)), schema=schema))
            rows.clear()

        def add(row: Values) -> None:
            rows.append(row)
            if len(rows) == ROWS_A_GROUP:
                flush()

        with pq.ParquetWriter(path, schema, filesystem=self.folder.filesystem, compression="zstd") as writer:
            yield add
            if rows:
                flush()

    def _rows(self, split: Split, reading: Reading) -> Iterator[tuple[str, Values]]:
        finder = _finder(self.words, self.limits, self.sieve and load_sieve(self.sieve.path()))
        tally = Tally()
        try:
            for page in read_pages(split, self.limits, tally):
                if self.keeps_contexts:
                    passages = finder.find_passages(page, tally)
                else:
                    passages = list(map(Passage, finder.find(page, tally)))
                if passages:
                    reading.sightings += len({passage.text for passage in passages})
                    yield from _page_rows(passages, (reading.path, page.page_id, page.url, source_of(page)))
        except TruncatedShard as error:
            reading.status, reading.error = "truncated", str(error)
        except UnreadableShard as error:
            reading.status, reading.error = "failed", str(error)
        reading.tally = asdict(tally) | {"skipped": dict(tally.skipped)}


def _page_rows(passages: Sequence[Passage], origin: Values) -> Iterator[tuple[str, Values]]:
    for text in dict.fromkeys(passage.text for passage in passages):
        yield "sightings", (sentence_id(text), *origin, text)
    for text, *around in passages:
        if any(around):
            yield "contexts", (sentence_id("\0".join([text, *around])), sentence_id(text), *origin, *around)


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
