"""A row of the `parses` table, as later stages see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Span(NamedTuple):
    """Tokens `start` up to, but not including, `end`."""

    start: int
    end: int


def plain_words(tokens: list[str]) -> list[str]:
    """In lower case, with straight apostrophes."""
    return [token.lower().replace("’", "'") for token in tokens]


@dataclass(frozen=True)
class Parse:
    """A sentence's dependency tree. `heads` count from 1, as in CoNLL-U; every method counts tokens from 0."""

    tokens: list[str]
    tags: list[str]
    heads: list[int]
    labels: list[str]

    @cached_property
    def words(self) -> list[str]:
        return plain_words(self.tokens)

    @cached_property
    def _children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.tokens]
        for token, head in enumerate(self.heads):
            if head:
                children[head - 1].append(token)
        return children

    def head(self, token: int) -> int | None:
        return self.heads[token] - 1 if self.heads[token] else None

    def children(self, token: int, *labels: str) -> list[int]:
        """The token's dependents in sentence order: all of them, or those with one of `labels`."""
        return [child for child in self._children[token] if not labels or self.labels[child] in labels]
