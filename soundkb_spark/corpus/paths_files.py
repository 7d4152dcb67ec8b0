"""Common Crawl's `warc.paths.gz` and `wet.paths.gz`, and any list of shards like them."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator

from soundkb_spark.corpus.formats.compression import GZIP_MAGIC
from soundkb_spark.corpus.formats.shard import Shard, open_shard
from soundkb_spark.errors import UsageError

COMMON_CRAWL = "https://data.commoncrawl.org/"
MAX_LINE_BYTES = 4096


def is_paths_file(location: str) -> bool:
    return bool(re.search(r"[./]paths(\.gz)?$", location.partition("?")[0]))


def listed_locations(file: Shard, base: str | None) -> Iterator[str]:
    """Without `base`, a line is relative to the root of the list's own crawl, or to its folder, or to Common Crawl."""
    location = (file.access or file.path).partition("?")[0]
    root, in_crawl, _ = location.rpartition("crawl-data/")
    folder = location.rpartition("/")[0] + "/"
    with open_shard(file) as stream:
        is_packed = stream.read(len(GZIP_MAGIC)) == GZIP_MAGIC
        stream.seek(0)
        text = gzip.open(stream) if is_packed else stream  # noqa: SIM115
        try:
            while raw := text.readline(MAX_LINE_BYTES):
                if not (line := raw.decode("utf-8-sig").strip()):
                    continue
                if "://" in line or line.startswith("/"):
                    yield line
                elif base:
                    yield f"{base.rstrip('/')}/{line}"
                elif not line.startswith("crawl-data/"):
                    yield folder + line
                else:
                    near = root if in_crawl else folder
                    yield (near if "://" in near or os.path.exists(near + line) else COMMON_CRAWL) + line
        except (EOFError, UnicodeDecodeError, zlib.error) as error:
            raise UsageError(f"{file.path} is not a whole list of paths: {error}") from error
