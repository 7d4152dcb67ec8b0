"""What the passage model sees: each naming of a scene around a sentence, as one step of features."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from soundkb_spark.corpus.cues import Cues, words_of
from soundkb_spark.corpus.passages import Passage
from soundkb_spark.relations.context import as_step, graded, place_features
from soundkb_spark.relations.neighbours import AFTER, BEFORE, HEADING, Neighbour
from soundkb_spark.relations.scenes import Scenes, conditions
from soundkb_spark.settings import bundled
from soundkb_spark.syntax.parse import Span
from soundkb_spark.tagger.marks import Marked
from soundkb_spark.words import all_forms

MIN_SETTING_SCORE = 0.05
WORDS_BEFORE, WORDS_AFTER = 4, 2


class Naming(NamedTuple):
    """A scene's name in a sentence, with what that sentence alone says of it."""

    scenes: list[str]
    start: int  # in characters
    end: int
    setting: float
    features: str  # a step


class Candidate(NamedTuple):
    neighbour: Neighbour
    naming: Naming


def find_namings(sentence: Marked, scenes: Scenes) -> Iterator[Naming]:
    by_span: dict[Span, list[str]] = {}
    for scene, span in scenes.find(sentence.words):
        by_span.setdefault(span, []).append(scene)
    for span, named in by_span.items():
        if (mark := sentence.place_at(span)).setting >= MIN_SETTING_SCORE:
            yield Naming(
                named, *sentence.characters(span), mark.setting, as_step(_naming_features(sentence, span, named))
            )


def _naming_features(sentence: Marked, span: Span, named: list[str]) -> list[str]:
    words, tags = ["^", "^", *sentence.words, "$"], ["^", "^", *sentence.tags, "$"]
    start, end = span.start + 2, span.end + 2
    others = [mark for mark in sentence.places if mark.setting >= 0.5 and not span.start <= mark.token < span.end]
    features = [words[end - 1], *(f"scene:{scene}" for scene in named), *place_features(sentence, span)]
    features += [f"previous:{words[start - 1]}", f"next:{words[end]}", f"tags:{tags[start - 1]}_{tags[end]}"]
    features += [f"near:{word}" for word in words[max(2, start - WORDS_BEFORE) : end + WORDS_AFTER]]
    features += [f"has:{tag}" for tag in sentence.tags if tag[0] in "VM"]
    features += [f"length:{len(sentence.words).bit_length()}", f"last:{words[-2]}", f"sounds:{bool(sentence.sounds)}"]
    features += [f"other:{'later' if mark.token > span.start else 'earlier'}" for mark in others]
    return [*features, f"capitals:{sentence.tokens[span.end - 1].isupper()}"]


def describe_passage(
    passage: Passage, sureness: float, own: Sequence[Naming], candidates: Sequence[Candidate]
) -> Iterator[str]:
    """A context for each candidate. `sureness` and `own` are the best sound's score, and the namings, in its text."""
    shared = as_step([*_passage_features(passage), *graded("sure", sureness)])
    distances = [_distance(passage, candidate) for candidate in candidates]
    for (neighbour, naming), distance in zip(candidates, distances, strict=True):
        part, gap = neighbour.part, _gap(passage, neighbour)
        is_condition = not conditions().isdisjoint(naming.scenes)
        features = [f"part:{part}", f"condition:{is_condition}_{part == HEADING}"]
        features += graded(f"{part}:setting", naming.setting) + _gap_features(part, gap)
        if part == HEADING:
            features.append(f"opening:{_heading_kind(passage)}_{is_condition}")
        rivals = [(other, "own") for other in own] + [
            (other.naming, f"{other.neighbour.part}_{'nearer' if away < distance else 'further'}")
            for other, away in zip(candidates, distances, strict=True)
            if other.naming is not naming
        ]
        for rival, where in rivals:
            if not set(rival.scenes).isdisjoint(naming.scenes):
                features.append(f"again:{where}_{rival.setting >= 0.5}")
            elif rival.setting >= 0.5 and conditions().isdisjoint(rival.scenes) != is_condition:
                features.append(f"{part}:rival:{where}")
        yield f"{naming.features}|{shared}|{as_step(features)}"


def _passage_features(passage: Passage) -> list[str]:
    """Where nearly every paragraph speaks of hearing, the page is a list of quotations and not one story."""
    paragraphs = _paragraphs(f"{passage.before}{passage.text}{passage.after}")
    with_cue = sum(_cues().are_in(words_of(paragraph)) for paragraph in paragraphs)
    stands_alone = passage.before[-1:] in "\n" and passage.after[:1] in "\n"
    return [
        f"cues:{min(len(paragraphs), 4)}_{round(3 * with_cue / max(len(paragraphs), 1))}_{stands_alone}",
        f"heading:{_heading_kind(passage)}",
        f"speech:{_has_quote(passage.text)}",
        f"size:{len(passage.text).bit_length()}",
    ]


def _gap_features(part: str, gap: str) -> list[str]:
    """How far off the naming is, and a sign that a screenplay has moved on: a line in capitals."""
    breaks = len(re.findall(r"\n\s*", gap))
    features = [f"{part}:gap:{bits}" for bits in range(len(gap.strip()).bit_length() + 1)]
    features += [f"{part}:breaks:{count}" for count in range(min(breaks, 4) + 1)]
    return [*features, f"quotes:{_has_quote(gap)}", f"{part}:capitals:{any(map(str.isupper, _paragraphs(gap)))}"]


def _heading_kind(passage: Passage) -> str:
    """Whether a screenplay's scene is indoors or out: the sounds of EXT. HOSPITAL are not a hospital's."""
    found = re.search(r"\b(INT|EXT)\b", passage.heading)
    return found[1] if found else str(bool(passage.heading))


def _gap(passage: Passage, neighbour: Neighbour) -> str:
    """The text between a neighbour and the passage's own sentence."""
    if neighbour.part == AFTER:
        return passage.after[: neighbour.start]
    return passage.before[neighbour.end :] if neighbour.part == BEFORE else passage.before


def _distance(passage: Passage, candidate: Candidate) -> int:
    neighbour, naming = candidate
    if neighbour.part == AFTER:
        return neighbour.start + naming.start
    rest = len(getattr(passage, neighbour.part)) - neighbour.start - naming.start
    return rest if neighbour.part == BEFORE else rest + len(passage.before)


def _paragraphs(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _has_quote(text: str) -> bool:
    return any(mark in text for mark in '"“”')


@cache
def _cues() -> Cues:
    return Cues(all_forms(bundled("cues")))
