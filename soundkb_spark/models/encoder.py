"""The first layers of a BERT encoder, with word shapes and a bias for the distance between pieces."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from soundkb_spark.models.spelling import SHAPES
from soundkb_spark.models.vocabulary import Vocabulary

EXCLUDED = -1e4
REACH = 16
DROPOUT = 0.1
# Tables that start from zero are read at this gain, so that they learn as fast as the pretrained weights adapt.
GAIN = 10.0

Weights = dict[str, Tensor]


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value = (
            _linear(weights, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        )
        self.mix = _linear(weights, f"{name}.attention.output.dense")
        self.mix_norm = _norm(weights, f"{name}.attention.output.LayerNorm")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.narrow_norm = _norm(weights, f"{name}.output.LayerNorm")
        self.nearness = nn.Parameter(torch.zeros(heads, 2 * REACH + 1))
        self.head_size = self.query.out_features // heads

    def forward(self, states: Tensor, distances: Tensor, padding: Tensor | None) -> Tensor:
        states = self.attend(states, distances, padding)
        update = self.narrow(functional.gelu(self.widen(states)))
        return self.narrow_norm(states + functional.dropout(update, DROPOUT, self.training))

    def attend(self, states: Tensor, distances: Tensor, padding: Tensor | None) -> Tensor:
        query, key, value = (
            project(states).reshape(states.shape[0], -1, self.heads, self.head_size).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        with torch.autocast("cpu", enabled=False):  # small batched products are slower in bfloat16
            scores = query.float() @ key.float().transpose(2, 3) * self.head_size**-0.5
            scores = scores + (GAIN * self.nearness @ distances).reshape(scores.shape[1:])
            attended = (scores if padding is None else scores + padding).softmax(-1) @ value.float()
        return self.mix_norm(states + self.mix(attended.transpose(1, 2).flatten(2)))

    @torch.no_grad()
    def prune(self, attended: Tensor, units: int) -> None:
        """Keep the feed-forward units whose output varies most on `attended`; the others become their mean."""
        activity = functional.gelu(self.widen(attended))
        ranked = (activity.std(0) * self.narrow.weight.norm(dim=0)).argsort(descending=True)
        kept, dropped = ranked[:units], ranked[units:]
        self.narrow.bias.add_(self.narrow.weight[:, dropped] @ activity.mean(0)[dropped])
        self.narrow.weight = nn.Parameter(self.narrow.weight[:, kept])
        self.widen.weight = nn.Parameter(self.widen.weight[kept])
        self.widen.bias = nn.Parameter(self.widen.bias[kept])


class Encoder(nn.Module):
    """Piece ids to a vector a piece. `folder` holds a BERT model as Hugging Face saves it."""

    def __init__(self, folder: Path, layers: int | None = None) -> None:
        super().__init__()
        saved = load_file(folder / "model.safetensors")
        weights = {name.removeprefix("bert."): weight for name, weight in saved.items()}
        config = json.loads((folder / "config.json").read_text())
        heads, layers = config["num_attention_heads"], layers or config["num_hidden_layers"]
        pieces = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        self.vocabulary = Vocabulary(pieces)
        row_of = {piece: row for row, piece in enumerate(pieces)}
        table = weights["embeddings.word_embeddings.weight"][[row_of[piece] for piece in self.vocabulary.plain]]
        self.width = table.shape[1]

        # The table is frozen, so it can be int8 from the start and training sees what ships.
        self.scales = nn.Buffer(table.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127)
        self.table = nn.Buffer((table / self.scales).round().to(torch.int8))
        self.rows = nn.Buffer(torch.tensor(self.vocabulary.rows(), dtype=torch.int32))
        self.shape_of = nn.Buffer(torch.tensor(self.vocabulary.shapes(), dtype=torch.int32))
        self.shapes = nn.Parameter(torch.zeros(len(SHAPES) + 1, self.width))
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Buffer(weights["embeddings.position_embeddings.weight"] + segment)
        self.one_hot = nn.Buffer(torch.eye(2 * REACH + 1), persistent=False)
        self.norm = _norm(weights, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{layer}", heads) for layer in range(layers))

    def forward(self, ids: Tensor) -> Tensor:
        states, distances, padding = self._inputs(ids)
        for layer in self.layers:
            states = layer(states, distances, padding)
        return states

    @torch.no_grad()
    def prune(self, ids: Tensor, units: int) -> None:
        states, distances, padding = self._inputs(ids)
        for layer in self.layers:
            assert isinstance(layer, Layer)
            layer.prune(layer.attend(states, distances, padding)[ids > 0], units)
            states = layer(states, distances, padding)

    def _inputs(self, ids: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        rows, places = self.rows[ids], torch.arange(ids.shape[1])
        states = self.table[rows].float() * self.scales[rows] + self.shapes[self.shape_of[ids]] + self.positions[places]
        # One-hot, a column for each pair of pieces: a product is several times as fast as a look-up.
        distances = self.one_hot[(places[None] - places[:, None]).clamp(-REACH, REACH).flatten() + REACH].T
        # An exported graph is only ever given rows of one length.
        padding = None if torch.onnx.is_in_onnx_export() else (ids == 0)[:, None, None].float() * EXCLUDED
        return functional.dropout(self.norm(states), DROPOUT, self.training), distances, padding


def _linear(weights: Weights, name: str) -> nn.Linear:
    outputs, inputs = weights[f"{name}.weight"].shape
    linear = nn.Linear(inputs, outputs)
    linear.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return linear


def _norm(weights: Weights, name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.weight"]), eps=1e-12)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm
