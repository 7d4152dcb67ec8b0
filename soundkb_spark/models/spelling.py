"""How a token is spelled for the network, in training and in Spark NLP alike.

Spark NLP encodes a token only up to its first punctuation mark, and the encoder that we start from knows no capitals.
So a spelling is one punctuation mark, or lower-case ASCII letters and digits after at most one capital, its shape.
"""

import re
import string
import unicodedata
from functools import lru_cache

CAPITALISED, UPPER_CASE, STAND_IN = SHAPES = ("C", "U", "S")
MAX_LETTERS = 18

_CLITICS = {"n't": "not", "'s": "s", "'m": "am", "'re": "are", "'ll": "will", "'ve": "have", "'d": "would"}
_KINDS = {
    "dash": r"-{2,}|[—–―]+",
    "dots": r"\.{2,}",
    "website": r"(?:https?://|www\.).+",
    "email": r"[^@]+@[^@]+",
    "smile": r"[:;=]-?[()dp/]+",
}
STAND_INS = (*_CLITICS.values(), *_KINDS, "foreign", "symbol")

_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_PLAIN = str.maketrans(
    dict.fromkeys("‘’´`", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("£€¥", "$")
    | {"‐": "-", "‑": "-", "•": "*", "æ": "ae", "œ": "oe", "ß": "ss", "ø": "o"}
)


@lru_cache(maxsize=1 << 17)
def spell(token: str) -> str:
    plain = unicodedata.normalize("NFKD", token.lower().translate(_PLAIN))
    if plain in _CLITICS:
        return STAND_IN + _CLITICS[plain]
    if kind := _KIND.fullmatch(plain):
        return f"{STAND_IN}{kind.lastgroup}"
    if letters := re.sub("[^a-z0-9]", "", plain)[:MAX_LETTERS]:
        return _shape(token) + letters if letters[0].isalpha() else letters
    if plain == "''":
        return '"'
    if plain and plain[0] in string.punctuation:
        return plain[0]
    return STAND_IN + ("foreign" if token.isalpha() else "symbol")


def _shape(token: str) -> str:
    if len(token) > 1 and token.isupper():
        return UPPER_CASE
    return CAPITALISED if token[0].isupper() else ""
