"""Fine-tuning a sentence encoder to tell sounds, while it keeps the embeddings that search and align need."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from soundkb_spark.concepts.classifier import ENCODER_FILE, PIECES_FILE, piece_ids
from soundkb_spark.concepts.training.labels import Labelled
from soundkb_spark.models.encoder import Encoder
from soundkb_spark.models.fit import fit
from soundkb_spark.models.pretrained import model_folder
from soundkb_spark.models.quantise import export_int8

ENCODER_RATE = 2.5e-4
BATCH_PHRASES = 96
KEEP_MEANING = 1.0
# An unclear phrase leans to "no": a vocabulary that is used unread needs precision first.
TARGETS = {True: 1.0, False: 0.0, None: 0.3}
CALIBRATION_BATCHES = 24
# Mined phrases have no article, and those that people type often do.
ARTICLES, ARTICLE_SHARE = ("the", "the", "a"), 0.1


class Network(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(encoder.width, 1)

    def read(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The logit, from the start piece, and the embedding. The rows have no padding."""
        states = self.encoder(ids)
        return self.head(states[:, 0])[:, 0].float(), functional.normalize(states.float().mean(1))

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        logit, embedding = self.read(ids)
        return logit.sigmoid(), embedding


def train_encoder(labels: Sequence[Labelled], encoder: str, epochs: int, folder: Path) -> Iterator[float]:
    """Yields each epoch's loss, then saves the model."""
    torch.manual_seed(0)
    random = Random(0)
    network = Network(Encoder(model_folder(encoder))).eval()
    vocabulary = network.encoder.vocabulary
    targets = torch.tensor([TARGETS[label.is_sound] for label in labels])

    def batches(article_share: float = ARTICLE_SHARE) -> list[tuple[Tensor, Tensor]]:
        by_length = defaultdict(list)
        for row in random.sample(range(len(labels)), len(labels)):
            article = random.choice(ARTICLES) if random.random() < article_share else ""
            ids = piece_ids(f"{article} {labels[row].phrase}", vocabulary)
            by_length[len(ids)].append([row, *ids])
        groups = (group for rows in by_length.values() for group in torch.tensor(rows).split(BATCH_PHRASES))
        return [(group[:, 0], group[:, 1:]) for group in groups]

    meanings = torch.zeros(len(labels), network.encoder.width)
    with torch.no_grad():
        for rows, ids in batches(0):
            meanings[rows] = network.read(ids)[1]

    def loss(batch: tuple[Tensor, Tensor]) -> Tensor:
        rows, ids = batch
        logits, embeddings = network.read(ids)
        drift = 1 - (embeddings * meanings[rows]).sum(1)
        error = functional.binary_cross_entropy_with_logits(logits, targets[rows], reduction="none")
        return (error + KEEP_MEANING * drift).sum() / BATCH_PHRASES

    yield from fit(network, batches, loss, epochs, ENCODER_RATE)
    sample = sorted((ids for _, ids in batches()), key=lambda _: random.random())[:CALIBRATION_BATCHES]
    onnx.save(export_int8(network, sample, {"score": 1, "embedding": 1}), folder / ENCODER_FILE)
    (folder / PIECES_FILE).write_text("\n".join(vocabulary.plain) + "\n")
