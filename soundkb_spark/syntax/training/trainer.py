"""From a treebank to a parser's folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from torch.nn.utils.rnn import pad_sequence

from soundkb_spark.models.encoder import Encoder
from soundkb_spark.models.fit import fit
from soundkb_spark.models.pretrained import model_folder
from soundkb_spark.models.vocabulary import UNKNOWN
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.training.batches import Batch, make_batches, with_long_sentences
from soundkb_spark.syntax.training.export import export
from soundkb_spark.syntax.training.network import Network

LAYERS = 3
FEED_FORWARD_UNITS = 768
SAMPLE_SENTENCES = 512
ENCODER_RATE = 6e-4
HIDDEN_WORDS = 0.04


def train_parser(parses: Sequence[Parse], encoder: str, epochs: int, output: Path) -> Iterator[float]:
    """Yields each epoch's loss, then saves the model."""
    torch.manual_seed(0)
    random = Random(0)
    tags = sorted({tag for parse in parses for tag in parse.tags})
    labels = sorted({label for parse in parses for label in parse.labels})
    network = Network(Encoder(model_folder(encoder), LAYERS), tags, labels).eval()
    sample = random.sample(parses, min(SAMPLE_SENTENCES, len(parses)))
    rows = [row for batch in make_batches(sample, network) for row in batch.ids]
    network.encoder.prune(pad_sequence(rows, batch_first=True), FEED_FORWARD_UNITS)

    def batches() -> list[Batch]:
        return make_batches(list(with_long_sentences(parses, random)), network)

    def loss(batch: Batch) -> torch.Tensor:
        """A few words are made unknown, so that the network learns from context too."""
        hidden = network.word_starts[batch.ids] & (torch.rand(batch.ids.shape) < HIDDEN_WORDS)
        return network.loss(batch.ids.masked_fill(hidden, network.encoder.vocabulary.ids[UNKNOWN]), *batch[1:])

    yield from fit(network, batches, loss, epochs, ENCODER_RATE)
    export(network, sample, output)
