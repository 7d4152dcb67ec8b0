"""Saving the network as the folder that Spark NLP's BertEmbeddings loads."""

import json
from collections.abc import Sequence
from pathlib import Path

import onnx
from torch import Tensor, nn

from soundkb_spark.models.quantise import export_int8
from soundkb_spark.syntax.guesses import CANDIDATES, MODEL_FILE, NAMES_FILE, PIECES_FILE
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.training.batches import make_batches
from soundkb_spark.syntax.training.network import Network


class _Guesser(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> Tensor:
        return self.network.guess(ids, CANDIDATES)


def export(network: Network, sample: Sequence[Parse], folder: Path) -> None:
    batches = [row[row > 0][None] for batch in make_batches(sample, network) for row in batch.ids]
    model = export_int8(_Guesser(network), batches, {"last_hidden_state": 2})
    for unused in ("attention_mask", "token_type_ids"):  # Spark NLP always passes them
        model.graph.input.append(onnx.helper.make_tensor_value_info(unused, onnx.TensorProto.INT64, ["rows", "pieces"]))
    (folder / PIECES_FILE).parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / MODEL_FILE)
    (folder / PIECES_FILE).write_text("\n".join(network.encoder.vocabulary.pieces) + "\n")
    (folder / NAMES_FILE).write_text(json.dumps({"tags": network.tags, "labels": network.labels}) + "\n")
