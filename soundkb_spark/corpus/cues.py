"""The wanted words: a fast, generous search over raw bytes, and the exact test of a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import hyperscan

_NON_ASCII_SEPARATOR = re.compile(r"[^\w\x00-\x7f]")
_ASCII_SEPARATORS_TO_SPACES = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
# In any charset, as an entity, or as the "?" that stands for them in `Scanner.word_ends`.
_NON_ASCII_LETTERS = r"(?:[\x80-\xff?]|&#?\w+;)+"


def words_of(text: str) -> list[bytes]:
    """The text's runs of letters and digits, in lower case. Bytes split several times as fast as a regex finds."""
    if not text.isascii():
        text = _NON_ASCII_SEPARATOR.sub(" ", text)
    return text.lower().encode().translate(_ASCII_SEPARATORS_TO_SPACES).split()


class Cues:
    """The words and phrases of which a sentence must hold one."""

    def __init__(self, forms: Iterable[str]) -> None:
        phrases = [words for words in map(words_of, forms) if words]
        self._words = {words[0] for words in phrases if len(words) == 1}
        self._phrases_by_start: dict[bytes, list[bytes]] = defaultdict(list)
        for words in phrases:
            if len(words) > 1:
                self._phrases_by_start[words[0]].append(b" %s " % b" ".join(words))
        self.patterns = sorted(
            {*map(_pattern, self._words), *(_anchor(words) for words in phrases if self._words.isdisjoint(words))}
        )

    def are_in(self, words: list[bytes]) -> bool:
        """Whether a sentence, as `words_of` gives it, holds a cue."""
        if not self._words.isdisjoint(words):
            return True
        spaced = b" %s " % b" ".join(words)
        starts = self._phrases_by_start.keys() & words
        return any(phrase in spaced for start in starts for phrase in self._phrases_by_start[start])


def _anchor(words: list[bytes]) -> str:
    """A phrase's longest word stands for it, if the next word follows, or markup that may hide it."""
    longest = max(range(len(words)), key=lambda number: len(words[number]))
    following = "".join(rf"[^a-z0-9<>&]*(?:{_pattern(word)}|[<&])" for word in words[longest + 1 : longest + 2])
    return _pattern(words[longest]) + following


def _pattern(encoded: bytes) -> str:
    word = encoded.decode()
    left, right = (r"\b" if letter.isascii() else "" for letter in (word[0], word[-1]))
    return left + _NON_ASCII_LETTERS.join(re.split(r"[^\x00-\x7f]+", word)) + right


class Scanner:
    """Finds many patterns in one pass, in any letter case. For one thread at a time."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._database = hyperscan.Database()
        self._database.compile([pattern.encode() for pattern in patterns], flags=hyperscan.HS_FLAG_CASELESS)

    def scan(self, data: bytes) -> list[int]:
        """The offset of each match's last byte, in rising order."""
        offsets: list[int] = []
        self._database.scan(data, lambda _id, _start, end, _flags, _context: offsets.append(end - 1))
        return offsets

    def word_ends(self, text: str) -> list[int]:
        """The same for a text, in characters."""
        # One byte a character keeps the offsets true. An underscore marks italics, and is no part of a word.
        return self.scan(text.encode("ascii", "replace").replace(b"_", b" "))
