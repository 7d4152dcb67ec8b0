"""What a shard's reader hands to the sentence finder, and the account that both keep."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Page:
    """One web page or document, with transfer and content encodings undone."""

    page_id: str
    url: str | None
    body: bytes | str
    is_html: bool
    content_type: str | None = None  # the HTTP header, for its charset
    title: str = ""  # of a document that is not HTML


@dataclass(slots=True)
class Tally:
    """What has been read of a shard so far."""

    records: int = 0
    pages: int = 0
    bytes: int = 0  # unpacked
    skipped: Counter[str] = field(default_factory=Counter)
