"""Scoring the tagger on labelled sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from soundkb_spark.tagger.labels import Labelled
from soundkb_spark.tagger.marks import SETTING, Marks, SoundMark


def score_tagger(gold: Sequence[Labelled], found: Sequence[Marks]) -> Iterator[dict[str, Any]]:
    """For each kind of text. A mention is found if a marked one shares a head word with it, and exact if both agree."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, marks in zip(gold, found, strict=True):
        counts[sentence.kind].update(_count(sentence, marks))
    for kind, count in sorted(counts.items()):
        mentions = count["true"] + count["marked"]
        shares = {
            "precision": (count["found"], count["marked"]),
            "recall": (count["found"], count["true"]),
            "f1": (2 * count["found"], mentions),
            "exact f1": (2 * count["exact"], mentions),
            "place f1": (2 * count["places found"], count["places"]),
            "setting f1": (2 * count["settings found"], count["settings"]),
        }
        row = {"text": kind, "sentences": count["sentences"], "mentions": count["true"]}
        yield row | {name: round(100 * part / max(whole, 1), 1) for name, (part, whole) in shares.items()}


def _count(sentence: Labelled, marks: Marks) -> dict[str, int]:
    sounds, places = marks.sounds, marks.places
    true_places = {token for span in sentence.places for token in range(*span)}
    true_settings = {token for span, kind in sentence.places.items() if kind == SETTING for token in range(*span)}
    marked_places = {mark.token for mark in places if mark.place >= 0.5}
    marked_settings = {mark.token for mark in places if mark.setting >= 0.5}
    exact, overlapping = _match(sentence.sounds, sounds)
    return {
        "sentences": 1,
        "true": len(sentence.sounds),
        "marked": len(sounds),
        "found": exact + overlapping,
        "exact": exact,
        "places": len(true_places) + len(marked_places),
        "places found": len(true_places & marked_places),
        "settings": len(true_settings) + len(marked_settings),
        "settings found": len(true_settings & marked_settings),
    }


def _match(true: Sequence[SoundMark], marked: Sequence[SoundMark]) -> tuple[int, int]:
    """How many pair off exactly, and how many of the rest by one word. No mention is used twice."""
    free = [mark.head_words for mark in marked]
    unmatched = []
    for words in (mark.head_words for mark in true):
        if words in free:
            free.remove(words)
        else:
            unmatched.append(words)
    overlapping = 0
    for words in unmatched:
        if partner := next((other for other in free if other & words), None):
            free.remove(partner)
            overlapping += 1
    return len(true) - len(unmatched), overlapping
