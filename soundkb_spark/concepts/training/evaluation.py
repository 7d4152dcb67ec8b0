"""The paper's Tables 5 and 6, and the classifiers' figures on the test phrases. Each function gives a table's rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from soundkb_spark.concepts.classifier import load_classifier
from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.concepts.patterns import PATTERNS, match_patterns
from soundkb_spark.concepts.training.labels import Labelled
from soundkb_spark.concepts.training.svm import KINDS, clear_bigrams, fold_accuracies
from soundkb_spark.models.vectors import Vectors
from soundkb_spark.store.reader import Reader
from soundkb_spark.syntax.parse import plain_words

TOP = 100
REJECTED, WRITTEN = "rejected", "written"

Row = dict[str, Any]
Scorer = Callable[[Sequence[str]], Sequence[float]]


def table_5(kb: Reader, labels: Sequence[Labelled]) -> Iterator[Row]:
    """The paper's recipe is run over the same annotated sentences."""
    label_of = {label.phrase: label.is_sound for label in labels}
    of_variant = {concept_key(label.phrase): label.is_sound for label in labels}
    for recipe, by_pattern in (("paper", _paper_concepts(kb)), ("default", _kept_concepts(kb))):
        for pattern in sorted(PATTERNS):
            top = by_pattern[pattern][:TOP]
            found = Counter(label_of.get(phrase, of_variant.get(concept_key(phrase), "unlabelled")) for phrase in top)
            counts = {"sounds in top 100": found[True], "unclear": found[None], "not": found[False]}
            row = {"recipe": recipe, "pattern": pattern, "concepts": len(by_pattern[pattern])}
            yield row | counts | {"unlabelled": found["unlabelled"]}


def table_6(labels: Sequence[Labelled], vectors: Vectors) -> Iterator[Row]:
    for negatives, chosen in _negative_sets(clear_bigrams(labels)).items():
        for kind in KINDS:
            folds = fold_accuracies(kind, chosen, vectors)
            by_fold = {f"fold {number}": _percent(fold) for number, fold in enumerate(folds, 1)}
            yield {"negatives": negatives, "features": kind.upper(), **by_fold, "mean": _percent(mean(folds))}


def test_accuracy(test: Sequence[Labelled], folder: Path) -> Iterator[Row]:
    clear = [label for label in test if label.is_sound is not None]
    sets = {f"{name} negatives": chosen for name, chosen in _negative_sets(clear).items()}
    sets |= {f"bigrams, {name} negatives": chosen for name, chosen in _negative_sets(clear_bigrams(clear)).items()}
    sets["same-pattern, clear in both passes"] = [label for label in sets["same-pattern negatives"] if label.confirmed]
    sets["modern, written"] = [label for label in clear if label.origin == WRITTEN]
    for name, chosen in sets.items():
        if chosen:
            yield {"test set": name, "phrases": len(chosen)} | {
                title: _percent(mean(map(_is_right, chosen, scorer([label.phrase for label in chosen]))))
                for title, scorer in _scorers(folder).items()
            }


def unseen_precision(kb: Reader, test: Sequence[Labelled]) -> Iterator[Row]:
    """Test phrases share no key with a training phrase."""
    label_of = {label.phrase: label.is_sound for label in test}
    sounds = kb.rows("SELECT concept, support FROM concepts WHERE is_sound", "concepts")
    for least in (1, 2):
        kept = [row["concept"] for row in sounds if row["support"] >= least]
        found = Counter(label_of[concept] for concept in kept if concept in label_of)
        shares = {"sound": found[True], "unclear": found[None], "not": found[False]}
        row = {"support": f"{least} or more", "marked as sounds": len(kept), "in the test set": found.total()}
        yield row | {f"% {name}": _percent(count / max(found.total(), 1)) for name, count in shares.items()}


def acceptance(references: Mapping[str, Sequence[str]], folder: Path) -> Iterator[Row]:
    for name, phrases in references.items():
        yield {"labels": name, "count": len(phrases)} | {
            title: sum(score >= 0.5 for score in scorer(phrases)) for title, scorer in _scorers(folder).items()
        }


def _scorers(folder: Path) -> dict[str, Scorer]:
    return {
        "has -ing": lambda phrases: [float("ing " in f"{phrase} ") for phrase in phrases],
        **{kind.upper(): load_classifier(kind, folder).score for kind in KINDS},
        "default": load_classifier("encoder", folder).score,
    }


def _negative_sets(labels: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    """The same mined sounds, with non-sounds from the tag patterns that the paper rejects, or from their own."""
    mined = [label for label in labels if label.origin not in (REJECTED, WRITTEN)]
    rejected = [label for label in labels if label.origin == REJECTED and not label.is_sound]
    sounds = [label for label in mined if label.is_sound]
    return {"same-pattern": mined} | ({"paper's": sounds + rejected} if rejected else {})


def _paper_concepts(kb: Reader) -> dict[str, list[str]]:
    table = "marks" if kb.manifest.tables.get("marks", {}).get("rows") else "parses"
    query = f"SELECT tokens, tags FROM {table} WHERE regexp_matches(array_to_string(tokens, ' '), '(?i)sounds? of')"
    matches = (
        match for row in kb.rows(query, table) for match in match_patterns(plain_words(row["tokens"]), row["tags"])
    )
    found = Counter((match.name, match.pattern) for match in matches)
    return _by_pattern(sorted(found, key=lambda item: (-found[item], item[0])))


def _kept_concepts(kb: Reader) -> dict[str, list[str]]:
    rows = kb.rows("SELECT concept, pattern FROM concepts WHERE is_sound ORDER BY mentions DESC, concept", "concepts")
    return _by_pattern((row["concept"], row["pattern"]) for row in rows)


def _by_pattern(concepts: Iterable[tuple[str, Any]]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for concept, pattern in concepts:
        grouped[pattern].append(concept)
    return grouped


def _is_right(label: Labelled, score: float) -> bool:
    return label.is_sound == (score >= 0.5)


def _percent(share: float) -> float:
    return round(100 * share, 1)
