"""Training the LSTM: pretrained vectors for words, learned ones for dependency relations, and a softmax."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from soundkb_spark.models.fit import fit
from soundkb_spark.models.vectors import Vectors
from soundkb_spark.relations.labels import Example
from soundkb_spark.relations.lstm import SHIPPED, steps_of

WIDTH = 48
BATCH = 64
MEMBERS = {"paper": 1, "context": 4, "passage": 4}
EPOCHS = {"paper": 30, "context": 3, "passage": 3}
MIN_SEEN = 4000  # examples, so that a user's few labels are learned too
MIN_COUNT = 20
# Of the usual learning rate. Fine-tuning adjusts a model, and must not make it forget.
TUNING_RATE = 0.3
FEATURE_DROPOUT, DROPOUT = 0.3, 0.25
# The model keeps its own copy of the commonest words' vectors, so it needs no other file.
KEPT_WORDS = 15_000

Batch = tuple[Tensor, Tensor, Tensor]


class Network(nn.Module):
    def __init__(self, features: int, vector_width: int, pooled: bool) -> None:
        super().__init__()
        self.pooled = pooled
        self.learned = nn.EmbeddingBag(features + 1, WIDTH, mode="sum", padding_idx=features)
        nn.init.normal_(self.learned.weight, std=0.05)
        self.project = nn.Linear(vector_width, WIDTH, bias=False)
        self.lstm = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.out = nn.Linear(WIDTH, 2, bias=False)

    def loss(self, batch: Batch) -> Tensor:
        features, words, labels = batch
        kept = (torch.rand(features.shape) > FEATURE_DROPOUT) / (1 - FEATURE_DROPOUT)
        learned = self.learned(features.flatten(0, 1), per_sample_weights=kept.flatten(0, 1))
        inputs = learned.unflatten(0, features.shape[:2]) + self.project(functional.dropout(words, DROPOUT))
        states = self.lstm(functional.dropout(inputs, DROPOUT))[0]
        state = states.amax(1) if self.pooled else states[:, -1]
        return functional.cross_entropy(self.out(functional.dropout(state, DROPOUT)), labels, reduction="sum") / BATCH


def train_relations(
    ours: Sequence[Example], theirs: Sequence[Example], vectors: Vectors, fine_tune: bool, folder: Path
) -> Iterator[float]:
    """All three models. With `fine_tune`, the default recipe's two go on from the shipped ones.

    A label of a path as such also applies as it stands: a user's in both recipes, ours in the paper's.
    """

    def by_path(examples: Sequence[Example]) -> dict[str, bool]:
        return {bare: one.label for one in examples if not one.context for bare in one.bare_contexts()}

    kept = Vectors(vectors.words[:KEPT_WORDS], (127 * vectors.matrix[:KEPT_WORDS]).round().astype(np.int8))
    paths = by_path([*ours, *theirs])
    sentences = [(bare, one.label) for one in theirs if one.context for bare in one.bare_contexts()]
    if paths or sentences:
        yield from _train("paper", [*paths.items(), *sentences], paths, kept, False, folder)
    for recipe, labelled in (("context", by_path(theirs)), ("passage", {})):
        is_passage = recipe == "passage"
        contexts = [
            (one.context, one.label) for one in (*ours, *theirs) if one.context and is_passage != bool(one.path)
        ]
        if contexts or fine_tune:
            yield from _train(recipe, contexts, labelled, kept, fine_tune, folder)


def _restore(recipe: str) -> tuple[list[str], Vectors, list[Network]]:
    """A shipped model's features, vectors and members."""
    with np.load(SHIPPED / f"{recipe}.npz") as file:
        arrays = dict(file)
    features, words = (str(arrays[name]).split("\n") for name in ("features", "words"))
    members = [Network(len(features), arrays["vectors"].shape[1], pooled=True) for _ in arrays["gates"]]
    for number, network in enumerate(members):
        gates, bias, out = (arrays[name][number] for name in ("gates", "bias", "out"))
        weights = {
            "learned.weight": arrays["learned"][:, number],
            "project.weight": 127 * arrays["project"][number].T,
            "lstm.weight_ih_l0": gates[:WIDTH].T,
            "lstm.weight_hh_l0": gates[WIDTH:].T,
            "lstm.bias_ih_l0": bias,
            "lstm.bias_hh_l0": 0 * bias,
            "out.weight": np.vstack([-out.T, out.T]) / 2,
        }
        network.load_state_dict({name: torch.tensor(weight).float() for name, weight in weights.items()})
    return features, Vectors(words, arrays["vectors"]), members


def _train(
    recipe: str,
    examples: Sequence[tuple[str, bool]],
    labelled: Mapping[str, bool],
    kept: Vectors,
    fine_tune: bool,
    folder: Path,
) -> Iterator[float]:
    torch.manual_seed(0)
    pooled = recipe != "paper"  # the paper reads the last state; each unit's highest does better on long contexts
    if fine_tune:
        features, kept, members = _restore(recipe)
    else:
        counts = Counter(name for context, _ in examples for step in steps_of(context) for name in step)
        least = min(MIN_COUNT, 1 + len(examples) // 200)
        features = sorted(name for name, count in counts.items() if count >= least or "(" in name)
        members = [Network(len(features), kept.matrix.shape[1], pooled) for _ in range(MEMBERS[recipe])]
    batches = partial(_batches, _encode(examples, features, kept), Random(0))
    epochs = max(EPOCHS[recipe], MIN_SEEN // max(len(examples), BATCH))
    for network in members if examples else ():
        *_, loss = fit(network, batches, network.loss, epochs, rate_share=TUNING_RATE if fine_tune else 1)
        yield loss
    parts = [{name: weight.numpy() for name, weight in network.state_dict().items()} for network in members]
    np.savez_compressed(
        folder / f"{recipe}.npz",
        pooled=pooled,
        labelled=json.dumps(labelled),
        features="\n".join(features),
        words="\n".join(kept.words),
        vectors=kept.matrix,
        learned=np.stack([part["learned.weight"] for part in parts], 1).astype(np.float16),
        project=np.stack([part["project.weight"].T / 127 for part in parts]),
        gates=np.stack([np.hstack([part["lstm.weight_ih_l0"], part["lstm.weight_hh_l0"]]).T for part in parts]),
        bias=np.stack([part["lstm.bias_ih_l0"] + part["lstm.bias_hh_l0"] for part in parts]),
        out=np.stack([np.diff(part["out.weight"], axis=0).T for part in parts]),
    )


def _encode(examples: Sequence[tuple[str, bool]], features: list[str], vectors: Vectors) -> list[Batch]:
    """The examples of each length, as one large batch."""
    number_of = {name: number for number, name in enumerate(features)}
    row_of = {word: row for row, word in enumerate(vectors.words)}
    by_length = defaultdict(list)
    for context, label in examples:
        steps = steps_of(context)
        by_length[len(steps)].append((steps, label))
    encoded = []
    for length, group in by_length.items():
        widest = max(len(step) for steps, _ in group for step in steps)
        numbers = np.full((len(group), length, widest), len(features))
        words = np.zeros((len(group), length, vectors.matrix.shape[1]), np.float32)
        for row, (steps, _) in enumerate(group):
            for place, step in enumerate(steps):
                numbers[row, place, : len(step)] = [number_of.get(name, len(features)) for name in step]
                words[row, place] = vectors.matrix[[row_of[name] for name in step if name in row_of]].sum(0) / 127
        encoded.append((torch.tensor(numbers), torch.tensor(words), torch.tensor([int(label) for _, label in group])))
    return encoded


def _batches(encoded: Sequence[Batch], random: Random) -> list[Batch]:
    return [
        (features[rows], words[rows], labels[rows])
        for features, words, labels in encoded
        for rows in torch.tensor(random.sample(range(len(labels)), len(labels))).split(BATCH)
    ]
