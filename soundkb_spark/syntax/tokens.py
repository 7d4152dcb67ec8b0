"""Tokens as the English Web Treebank has them."""

import re
from bisect import bisect_left, bisect_right

from soundkb_spark.syntax.parse import Span

_CLITIC = r"(?: n['’]t | ['’](?:s|m|re|ll|ve|d) ) \b"
_TOKEN = re.compile(
    rf"""
      (?: https?:// | www\. ) [^\s<>"]* [\w/]
    | \w[\w.+-]{{0,63}} @ \w[\w-]* (?: \.[\w-]+ )+
    | (?: [a-z]\. ){{2,}}
    | (?: mrs? | ms | dr | st | messrs | mme | prof | rev | capt | col | lt | mt | jr | vs | etc | inc ) \. (?!$)
    | (?-i: [A-HJ-Z]\. ) (?!$)
    | \d+ (?: [.,:/]\d+ )+
    | can (?= not\b )
    | (?<=\w) {_CLITIC}
    | (?: (?: e | re | co | non | anti | pre | semi | mid | ex | un | sub ) - (?=\w) | to- (?=day|night|morrow) )?
      [^\W_] (?: (?! n['’]t\b ) [^\W_] | [\u0300-\u036f] | (?! {_CLITIC} ) ['’] (?=[^\W_]) )*
    | -{{2,}} | [—–]+ | \.{{2,}} | [!?]+ | ``|''
    | (?P<mark> [^\w\s] | _ ) (?P=mark)*+ (?<! ["'“”‘’()] ) [\ufe0f]?
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


def tokenise(text: str) -> tuple[list[str], list[int]]:
    """The tokens, which are pieces of the text as it is, and where each starts."""
    matches = list(_TOKEN.finditer(text))
    return [match[0] for match in matches], [match.start() for match in matches]


def token_span(offsets: list[int], start: int, end: int) -> Span:
    """The tokens that a span of characters touches."""
    return Span(max(0, bisect_right(offsets, start) - 1), bisect_left(offsets, end))
