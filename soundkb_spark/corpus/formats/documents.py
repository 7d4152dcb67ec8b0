"""Pages from documents and rows, and ids and URLs that any table can hold."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from soundkb_spark.corpus.formats.shard import Outcome, Skip, UnreadableShard
from soundkb_spark.corpus.page import Page
from soundkb_spark.settings import Limits

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Fields(NamedTuple):
    """What a row calls each field that we read, where it has it."""

    text: str | None
    id: str | None
    url: str | None
    title: str | None


def find_fields(names: Iterable[str]) -> Fields:
    spelled = {name.lower(): name for name in names}
    return Fields(
        text=spelled.get("text") or spelled.get("clean-text"),
        id=spelled.get("clueweb22-id") or spelled.get("id"),
        url=spelled.get("url"),
        title=spelled.get("title"),
    )


def no_text_field(names: Iterable[str]) -> UnreadableShard:
    return UnreadableShard(f"no 'text' field; the fields are: {printable(', '.join(names))[:200] or 'none'}")


def printable(value: object) -> str:
    """An id or URL as valid UTF-8 without control characters; empty if there is none."""
    if value is None:
        return ""
    text = value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)
    return (text if text.isprintable() else _UNPRINTABLE.sub("", text)).strip()


def position_id(path: str, position: int) -> str:
    """The id of a record that has none."""
    return f"{printable(path)}#{position}"


def row_outcome(row: dict[str, object], fields: Fields, default_id: str, limits: Limits) -> Outcome:
    """The page in a row of JSON Lines or Parquet."""
    text, row_id, url, title = (row[name] if name else None for name in fields)
    if not isinstance(text, str | bytes):
        return Skip.NO_TEXT
    page = Page(printable(row_id) or default_id, printable(url) or None, text, is_html=False, title=printable(title))
    return checked(page, limits)


def checked(page: Page, limits: Limits) -> Outcome:
    """The page, unless its body is blank or too large."""
    if len(page.body) > limits.body_bytes:
        return Skip.BODY_TOO_LARGE
    return page if page.body and not page.body.isspace() else Skip.EMPTY_BODY
