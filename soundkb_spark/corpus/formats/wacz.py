"""WACZ files: zips that hold WARCs."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from soundkb_spark.corpus.formats.shard import Outcome, TruncatedShard, UnreadableShard
from soundkb_spark.corpus.formats.stream import Stream
from soundkb_spark.corpus.formats.warc import read_warc
from soundkb_spark.corpus.page import Tally
from soundkb_spark.settings import Limits

_WARC_NAME = re.compile(r"(^|/)[^./][^/]*\.warc(\.\w+)?$", re.IGNORECASE)
# zipfile raises RuntimeError for a password or an unknown compression method, and ValueError for a bad offset.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_wacz(file: IO[bytes], path: str, limits: Limits, tally: Tally) -> Iterator[Outcome]:
    """Reads every WARC, even after a damaged one, and then reports the damage."""
    try:
        archive = zipfile.ZipFile(file)
    except _BAD_ZIP as error:
        raise UnreadableShard(f"a zip file that is cut off or corrupt ({error})") from error
    names = sorted(filter(_WARC_NAME.search, archive.namelist()))
    if not names:
        raise UnreadableShard("a zip file that holds no WARC: unzip it first")
    damage = []
    for name in names:
        try:
            with archive.open(name) as member:
                stream = Stream(member)
                with stream.counted(tally):
                    yield from read_warc(stream, f"{path}/{name}", limits)
        except (TruncatedShard, *_BAD_ZIP) as error:
            damage.append(f"{name}: {error}")
    if damage:
        raise TruncatedShard("; ".join(damage))
