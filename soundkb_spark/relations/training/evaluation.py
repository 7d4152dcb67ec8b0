"""Both recipes on sentences whose path, or whose scene, was kept out of training; and the paper's Table 7."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from soundkb_spark.relations.labels import FOLDER, Example, read_examples
from soundkb_spark.relations.lstm import load_lstm
from soundkb_spark.store.reader import Reader

# The scenes of the paper's table.
TABLE_7 = ("forest", "restaurant", "airport", "park", "ranch", "church", "beach", "construction", "street", "bar")


def scores(test: Sequence[Example], folder: Path) -> Iterator[dict[str, Any]]:
    table_3 = {example.path for example in read_examples(FOLDER / "paper_paths.tsv") if example.label}
    for held_out in sorted({example.held_out for example in test}):
        chosen = [example for example in test if example.held_out == held_out]
        bare = [example.bare_contexts()[0] for example in chosen]
        contexts = [example.context or path for example, path in zip(chosen, bare, strict=True)]
        recipes = {
            "Table 3's paths": [float(example.path in table_3) for example in chosen],
            "paper's LSTM": load_lstm(folder, "paper").judge(bare, bare),
            "default": load_lstm(folder, "context").judge(bare, contexts),
        }
        for recipe, found in recipes.items():
            pairs = [(score >= 0.5, example.label) for score, example in zip(found, chosen, strict=True)]
            right, said, true = pairs.count((True, True)), sum(p for p, _ in pairs), sum(t for _, t in pairs)
            shares = {
                "accuracy": (right + pairs.count((False, False))) / len(pairs),
                "precision": right / max(said, 1),
                "recall": right / max(true, 1),
                "f1": 2 * right / max(said + true, 1),
            }
            row = {"held out by": held_out, "sentences": len(pairs), "recipe": recipe}
            yield row | {name: round(100 * share, 1) for name, share in shares.items()}


def table_7(kb: Reader) -> list[dict[str, Any]]:
    query = f"""SELECT object AS scene, list(concept ORDER BY rank) AS sounds FROM relations
        WHERE relation = 'found_in' AND rank <= 5 AND object IN {TABLE_7} GROUP BY object ORDER BY object"""
    return kb.rows(query, "relations")
