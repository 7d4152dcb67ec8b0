"""Where a sentence names a scene."""

from collections.abc import Iterator, Sequence
from functools import cache

from soundkb_spark.relations.scene_list import read_scenes, spellings, words_in
from soundkb_spark.settings import RelationSettings, bundled
from soundkb_spark.syntax.parse import Span
from soundkb_spark.words import plurals, singular


class Scenes:
    """Every way to write each scene: singular or plural, British or American, with or without accents and hyphens."""

    def __init__(self, settings: RelationSettings) -> None:
        listed = read_scenes([*settings.scenes, *settings.more_scenes])
        self.other_names = {scene: others if settings.other_names else [] for scene, others in listed.items()}
        self._by_words: dict[tuple[str, ...], list[str]] = {}
        for scene, others in self.other_names.items():
            names = _forms(scene, to_singular=True).union(*(_forms(other, to_singular=False) for other in others))
            for words in names:
                self._by_words.setdefault(words, []).append(scene)
        self._prefixes = {words[:end] for words in self._by_words for end in range(1, len(words) + 1)}

    @property
    def phrases(self) -> list[str]:
        return sorted(map(" ".join, self._by_words))

    def find(self, words: Sequence[str]) -> Iterator[tuple[str, Span]]:
        """The scenes that lower-case tokens name, the longest name first: "train station" is not also "train"."""
        end = 0
        for start, word in enumerate(words):
            if start >= end and (word,) in self._prefixes and (found := self._longest(words, start)):
                scenes, end = found
                yield from ((scene, Span(start, end)) for scene in scenes)

    def _longest(self, words: Sequence[str], start: int) -> tuple[list[str], int] | None:
        found = None
        seen: tuple[str, ...] = ()
        for end in range(start + 1, len(words) + 1):
            if parts := words_in(words[end - 1]):
                seen += parts
                if seen not in self._prefixes:
                    break
                if seen in self._by_words:
                    found = self._by_words[seen], end
            elif words[end - 1] not in ("-", "'"):
                break
        return found


@cache
def conditions() -> frozenset[str]:
    """The scenes that are times or weather."""
    return frozenset(read_scenes(bundled("conditions")))


def _forms(name: str, to_singular: bool) -> set[tuple[str, ...]]:
    """An other name that is typed in the plural stays so: "woods" is a forest and "wood" is not."""
    forms = set()
    for *rest, last in map(words_in, spellings(name)):
        lemma = singular(last)
        numbers = (lemma, *plurals(lemma)) if to_singular or lemma == last else ()
        forms |= {(*rest, word) for word in (last, *numbers)}
    return forms
