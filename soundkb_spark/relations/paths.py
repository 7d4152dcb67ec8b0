"""Shortest paths over collapsed dependencies, in the paper's notation."""

from collections import deque
from functools import cached_property
from itertools import pairwise

from soundkb_spark.syntax.parse import Parse, Span

# Stanford's names for the Universal Dependencies labels that differ.
STANFORD = {
    "acl": "partmod",
    "acl:relcl": "rcmod",
    "aux:pass": "auxpass",
    "compound": "nn",
    "compound:prt": "prt",
    "flat": "nn",
    "nmod:poss": "poss",
    "nsubj:pass": "nsubjpass",
    "nummod": "num",
    "obj": "dobj",
    "obl:agent": "agent",
}


class Graph:
    """A parse with prepositions and conjunctions folded into the labels of its edges."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse

    def label(self, token: int) -> str:
        """The collapsed label of the edge from a token to its head."""
        label = self.parse.labels[token]
        kind = label.partition(":")[0]
        if label in ("acl", "advcl") and (marker := self._function_word(token, "mark", "case")):
            # In "the sound of children playing", Stanford makes the children the object of "of".
            return "prep_of" if marker == "of" and self.parse.children(token, "nsubj") else f"prepc_{marker}"
        if label in STANFORD:
            return STANFORD[label]
        if kind in ("obl", "nmod") and (preposition := self._function_word(token, "case")):
            return f"prep_{preposition}"
        if kind == "conj":
            return f"conj_{self._conjunction(token)}"
        return kind

    def route(self, first: Span, second: Span) -> list[int]:
        """The tokens on the shortest way from one mention to the other, with an end in each."""
        previous: dict[int, int | None] = dict.fromkeys(range(*first))
        queue = deque(previous)
        while queue:
            token = queue.popleft()
            if second.start <= token < second.end:
                route = [token]
                while (step := previous[route[-1]]) is not None:
                    route.append(step)
                return route[::-1]
            for neighbour in self._neighbours[token]:
                if neighbour not in previous:
                    previous[neighbour] = token
                    queue.append(neighbour)
        return []

    def steps(self, route: list[int]) -> list[str]:
        """Edges and the words between them: ["nsubjpass()", "filled", "prep_with()"]."""
        steps = []
        for here, there in pairwise(route):
            steps += [f"{self.label(here if self.parse.head(here) == there else there)}()", self.parse.words[there]]
        return steps[:-1]

    def path(self, one: Span, other: Span) -> str:
        """The path in sentence order; empty if the mentions overlap or are not connected."""
        return " ".join(self.steps(self.route(*sorted((one, other)))))

    @cached_property
    def _neighbours(self) -> list[list[int]]:
        parse = self.parse
        return [parse.children(token) + [head - 1] * (head > 0) for token, head in enumerate(parse.heads)]

    def _function_word(self, token: int, *labels: str) -> str:
        parse = self.parse
        parts = [part for word in parse.children(token, *labels) for part in (word, *parse.children(word, "fixed"))]
        return "_".join(parse.words[part] for part in parts)

    def _conjunction(self, token: int) -> str:
        """In "a, b and c", b takes its conjunction from c."""
        later = [other for other in self.parse.children(self.parse.heads[token] - 1, "conj") if other >= token]
        return next(filter(None, (self._function_word(other, "cc") for other in later)), "and")
