"""From a treebank to a parser's folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from torch.nn.utils.rnn import pad_sequence

from soundkb_spark.pretrained import model_folder
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.training.batches import make_batches
from soundkb_spark.syntax.training.encoder import Encoder
from soundkb_spark.syntax.training.export import export
from soundkb_spark.syntax.training.fit import fit
from soundkb_spark.syntax.training.network import Network

LAYERS = 3
FEED_FORWARD_UNITS = 768
SAMPLE_SENTENCES = 512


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
    yield from fit(network, parses, epochs, random)
    export(network, sample, output)
