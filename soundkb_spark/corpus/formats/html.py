"""A saved web page: the whole file is one record."""

from collections.abc import Iterator

from soundkb_spark.corpus.formats.documents import checked, printable
from soundkb_spark.corpus.formats.shard import Outcome, Skip
from soundkb_spark.corpus.formats.stream import Stream
from soundkb_spark.corpus.page import Page
from soundkb_spark.settings import Limits


def read_html(stream: Stream, path: str, limits: Limits) -> Iterator[Outcome]:
    body = stream.read(limits.record_bytes)
    if stream.peek(1):
        yield Skip.RECORD_TOO_LARGE
    else:
        yield checked(Page(printable(path), None, body, is_html=True), limits)
