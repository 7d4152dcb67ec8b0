"""The models on labels that were kept out of training, beside simpler judges; and the paper's Table 7."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from soundkb_spark.relations.labels import FOLDER, Example, read_paths
from soundkb_spark.relations.lstm import load_lstm
from soundkb_spark.store.reader import Reader

# The scenes of the paper's table.
TABLE_7 = ("forest", "restaurant", "airport", "park", "ranch", "church", "beach", "construction", "street", "bar")


def scores(test: Sequence[Example], folder: Path) -> Iterator[dict[str, Any]]:
    for is_passage, kind in sorted({(not example.path, example.kind) for example in test}):
        chosen = [example for example in test if (not example.path, example.kind) == (is_passage, kind)]
        judges = _passage_judges(chosen, folder) if is_passage else _sentence_judges(chosen, folder)
        for recipe, found in ({"always yes": [1.0] * len(chosen)} | judges).items():
            pairs = [(score >= 0.5, example.label) for score, example in zip(found, chosen, strict=True)]
            right, said, true = pairs.count((True, True)), sum(p for p, _ in pairs), sum(t for _, t in pairs)
            shares = {
                "accuracy": (right + pairs.count((False, False))) / len(pairs),
                "precision": right / max(said, 1),
                "recall": right / max(true, 1),
                "f1": 2 * right / max(said + true, 1),
            }
            row = {
                "basis": "context" if is_passage else "sentence",
                "text": kind,
                "pairs": len(pairs),
                "recipe": recipe,
            }
            yield row | {name: round(100 * share, 1) for name, share in shares.items()}


def _sentence_judges(examples: Sequence[Example], folder: Path) -> dict[str, list[float]]:
    table_3 = {example.path for example in read_paths(FOLDER / "paper_paths.tsv") if example.label}
    bare = [example.bare_contexts()[0] for example in examples]
    contexts = [example.context or path for example, path in zip(examples, bare, strict=True)]
    return {
        "Table 3's paths": [float(example.path in table_3) for example in examples],
        "paper's LSTM": load_lstm(folder, "paper").judge(bare, bare),
        "default": load_lstm(folder, "context").judge(bare, contexts),
    }


def _passage_judges(examples: Sequence[Example], folder: Path) -> dict[str, list[float]]:
    return {"default": load_lstm(folder, "passage").score([example.context for example in examples])}


def table_7(kb: Reader) -> list[dict[str, Any]]:
    query = f"""SELECT object AS scene, list(concept ORDER BY rank) AS sounds FROM relations
        WHERE relation = 'found_in' AND rank <= 5 AND object IN {TABLE_7} GROUP BY object ORDER BY object"""
    return kb.rows(query, "relations")
