"""Plain text, in pieces.

Each piece starts at the first good break after a multiple of PIECE_BYTES. That depends only on the
bytes near by, so every split finds the same breaks without reading what comes before it.
"""

import re
from collections.abc import Iterator

from soundkb_spark.corpus.formats.documents import checked, printable
from soundkb_spark.corpus.formats.shard import Outcome, Split
from soundkb_spark.corpus.formats.stream import Stream
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.settings import Limits

PIECE_BYTES = 2**20

# From best to worst: a blank line, a line end, a sentence end, a space, the start of a UTF-8 character.
_BREAKS = [re.compile(pattern) for pattern in (rb"\n[ \t\r]*\n", rb"\n", rb"[.!?] ", rb" ", rb"(?=[^\x80-\xbf])")]


def read_text(stream: Stream, split: Split, limits: Limits, tally: Tally) -> Iterator[Outcome]:
    page_id = printable(split.shard.path)
    mark = -(-split.start // PIECE_BYTES) * PIECE_BYTES
    if mark >= split.end:
        return
    if mark:
        stream.seek(mark)
        stream.read(_distance_to_break(stream, mark))
    with stream.counted(tally):
        while stream.peek(1) and (stream.is_compressed or mark < split.end):
            mark += PIECE_BYTES
            yield checked(Page(page_id, None, stream.read(_distance_to_break(stream, mark)), is_html=False), limits)


def _distance_to_break(stream: Stream, mark: int) -> int:
    ahead = mark - stream.offset
    window = stream.peek(PIECE_BYTES // 4, ahead)
    if len(window) < PIECE_BYTES // 4:
        return ahead + len(window)  # the end of the file is near, and the best break of all
    breaks = (match.end() for pattern in _BREAKS if (match := pattern.search(window)))
    return ahead + next(breaks, 0)
