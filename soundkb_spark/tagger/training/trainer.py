"""From labelled sentences to a tagger's folder: a new tagger, or one that goes on from another."""

import json
import string
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array

from soundkb_spark.concepts.classifier import PhraseEncoder
from soundkb_spark.models.fit import fit
from soundkb_spark.models.quantise import OPSET
from soundkb_spark.models.vectors import Vectors
from soundkb_spark.syntax.local import load_parser
from soundkb_spark.tagger.labels import Labelled
from soundkb_spark.tagger.model import MODEL_FILE, NAMES_FILE, load_tagger
from soundkb_spark.tagger.training.batches import Batch, encode, make_batches
from soundkb_spark.tagger.training.network import Network
from soundkb_spark.tagger.words import SPECIAL, UNKNOWN, WordIds

MAX_WORDS = 40_000
MEANING_WIDTH = 96
HIDDEN_WORDS = 0.05
# Of the usual learning rate. Fine-tuning adjusts a tagger, and must not make it forget.
NEW_RATE, TUNING_RATE = 1.5, 0.2


def new_network(vectors: Vectors) -> tuple[Network, WordIds]:
    """A word's fixed vector says how it is used, by word2vec, and what it means, by the phrase encoder."""
    usage = {word: row for word, row in zip(*vectors, strict=True) if word.isascii()}
    words = [*string.punctuation, *list(usage)[:MAX_WORDS]]
    meanings = PhraseEncoder().embed(words)
    meanings -= meanings.mean(0)
    components = np.linalg.eigh(meanings.T @ meanings)[1][:, -MEANING_WIDTH:]
    unused = np.zeros(vectors.matrix.shape[1])
    parts = [np.array([usage.get(word, unused) for word in words]), meanings @ components]
    table = np.hstack([part / part.std() for part in parts])
    table = np.vstack([np.zeros((len(SPECIAL), table.shape[1])), table])
    torch.manual_seed(0)
    whole = torch.tensor((24 * table).clip(-127, 127).round(), dtype=torch.int8)
    return Network(whole, len(load_parser().decoder.tags)), WordIds(words)


def saved_network(folder: Path) -> tuple[Network, WordIds]:
    tagger = load_tagger(folder)
    stored = onnx.load(folder / MODEL_FILE).graph.initializer
    weights = {weight.name: torch.tensor(to_array(weight)) for weight in stored}
    network = Network(weights["table"], len(tagger.tags))
    network.load_state_dict(weights)
    return network, tagger.ids


def train_tagger(
    labelled: Sequence[Labelled], network: Network, ids: WordIds, epochs: int, rate: float, output: Path
) -> Iterator[float]:
    """Yields each epoch's loss, then saves the model. The parser teaches it the tags."""
    torch.manual_seed(0)
    random = Random(0)
    parser = load_parser(threads=0)
    tags = parser.decoder.tags.tolist()
    examples = [encode(one, list(map(tags.index, parser.parse(one.tokens).tags)), ids) for one in labelled]

    def loss(batch: Batch) -> torch.Tensor:
        """A few words are made unknown, so that the network learns from context and endings too."""
        words = batch.words.clone()
        is_word = words[..., 0] >= len(SPECIAL)
        words[..., 0].masked_fill_(is_word & (torch.rand(is_word.shape) < HIDDEN_WORDS), UNKNOWN)
        return network.loss(batch._replace(words=words))

    yield from fit(network, lambda: make_batches(random.sample(examples, len(examples))), loss, epochs, rate_share=rate)
    output.mkdir(parents=True, exist_ok=True)
    _export(network, output / MODEL_FILE)
    (output / NAMES_FILE).write_text(json.dumps({"tags": tags, "words": ids.words}) + "\n")


def _export(network: Network, file: Path) -> None:
    """Without constant folding each weight keeps its name, so `saved_network` can read the file back."""
    outputs = ["tags", "sounds", "places"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, 3, 3, dtype=torch.int64),),
            file,
            input_names=["words"],
            output_names=outputs,
            dynamic_axes={name: {0: "sentences", 1: "words"} for name in ("words", *outputs)},
            opset_version=OPSET,
            do_constant_folding=False,
            dynamo=False,
        )
