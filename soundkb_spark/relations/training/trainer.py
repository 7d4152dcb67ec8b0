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
from soundkb_spark.relations.lstm import steps_of

WIDTH = 48
BATCH = 64
MEMBERS = {"paper": 1, "context": 5}
EPOCHS = {"paper": 30, "context": 7}
MIN_SEEN = 4000  # examples, so that a user's few labels are learned too
MIN_COUNT = 3
FEATURE_DROPOUT, DROPOUT = 0.45, 0.25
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
    ours: Sequence[Example], theirs: Sequence[Example], vectors: Vectors, folder: Path
) -> Iterator[float]:
    """Both recipes. A label of a path as such is also applied as it stands: a user's in both, ours in the paper's."""

    def by_path(examples: Sequence[Example]) -> dict[str, bool]:
        return {bare: one.label for one in examples if not one.context for bare in one.bare_contexts()}

    paths = by_path([*ours, *theirs])
    sentences = [(bare, one.label) for one in theirs if one.context for bare in one.bare_contexts()]
    yield from _train("paper", [*paths.items(), *sentences], paths, vectors, folder)
    if contexts := [(one.context, one.label) for one in (*ours, *theirs) if one.context]:
        yield from _train("context", contexts, by_path(theirs), vectors, folder)


def _train(
    recipe: str, examples: Sequence[tuple[str, bool]], labelled: Mapping[str, bool], vectors: Vectors, folder: Path
) -> Iterator[float]:
    torch.manual_seed(0)
    counts = Counter(name for context, _ in examples for step in steps_of(context) for name in step)
    features = sorted(name for name, count in counts.items() if count >= MIN_COUNT or "(" in name)
    kept = Vectors(vectors.words[:KEPT_WORDS], (127 * vectors.matrix[:KEPT_WORDS]).round().astype(np.int8))
    batches = partial(_batches, _encode(examples, features, kept), Random(0))
    pooled = recipe != "paper"  # the paper reads the last state; each unit's highest does better on long contexts
    members = [Network(len(features), kept.matrix.shape[1], pooled) for _ in range(MEMBERS[recipe])]
    for network in members:
        *_, loss = fit(network, batches, network.loss, max(EPOCHS[recipe], MIN_SEEN // max(len(examples), BATCH)))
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
