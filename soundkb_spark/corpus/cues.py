"""The wanted words: a fast, generous search over raw bytes, and the exact test of a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import hyperscan

Match = tuple[int, int]  # a pattern's index, and the offset at which it ends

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
        # Markup or a line break may come between a phrase's words, so its longest word stands for it.
        anchors = {max(words, key=len) for words in phrases if self._words.isdisjoint(words)} | self._words
        self.patterns = [_pattern(anchor.decode()) for anchor in sorted(anchors)]

    def are_in(self, words: list[bytes]) -> bool:
        """Whether a sentence, as `words_of` gives it, holds a cue."""
        if not self._words.isdisjoint(words):
            return True
        spaced = b" %s " % b" ".join(words)
        starts = self._phrases_by_start.keys() & words
        return any(phrase in spaced for start in starts for phrase in self._phrases_by_start[start])


def _pattern(word: str) -> str:
    left, right = (r"\b" if letter.isascii() else "" for letter in (word[0], word[-1]))
    return left + _NON_ASCII_LETTERS.join(re.split(r"[^\x00-\x7f]+", word)) + right


class Scanner:
    """Finds many patterns in one pass, in any letter case. For one thread at a time."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._database = hyperscan.Database()
        self._database.compile(
            [pattern.encode() for pattern in patterns], ids=list(range(len(patterns))), flags=hyperscan.HS_FLAG_CASELESS
        )

    def scan(self, data: bytes) -> list[Match]:
        """Every match, in the order of their ends."""
        matches: list[Match] = []
        self._database.scan(data, lambda index, _start, end, _flags, _context: matches.append((index, end)))
        return matches

    def word_ends(self, text: str) -> list[int]:
        """The offsets in a text at which a pattern ends."""
        # One byte a character keeps the offsets true. An underscore marks italics, and is no part of a word.
        data = text.encode("ascii", "replace").replace(b"_", b" ")
        return [end for _, end in self.scan(data)]
