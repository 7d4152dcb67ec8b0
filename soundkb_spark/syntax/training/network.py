"""The tagger-parser: an encoder with heads for the tag, the head word and the label."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from soundkb_spark.models.encoder import DROPOUT, EXCLUDED, GAIN, Encoder

ARC_SIZE = 192
LABEL_SIZE = 128
ARC_REACH = 24
SMOOTHING = 0.03


class Network(nn.Module):
    """A word is read at its first piece, and the start piece stands for the root."""

    def __init__(self, encoder: Encoder, tags: list[str], labels: list[str]) -> None:
        super().__init__()
        self.encoder, self.tags, self.labels = encoder, tags, labels
        self.word_starts = nn.Buffer(torch.tensor(encoder.vocabulary.word_starts()))
        self.tagger = nn.Linear(encoder.width, len(tags))
        self.arc_dependent = nn.Sequential(nn.Linear(encoder.width, ARC_SIZE), nn.GELU(), nn.Linear(ARC_SIZE, ARC_SIZE))
        self.arc_head = nn.Sequential(nn.Linear(encoder.width, ARC_SIZE), nn.GELU())
        self.arc_lengths = nn.Linear(encoder.width, 2 * ARC_REACH + 1)
        self.label_dependent = nn.Linear(encoder.width, LABEL_SIZE)
        self.label_head = nn.Linear(encoder.width, LABEL_SIZE)
        self.label_sides = nn.Parameter(torch.zeros(2, LABEL_SIZE))
        self.labeller = nn.Linear(LABEL_SIZE, len(labels))

    def loss(self, ids: Tensor, tags: Tensor, heads: Tensor, labels: Tensor) -> Tensor:
        """The targets are given for each piece, negative where no word starts; `heads` are piece positions."""
        states = functional.dropout(self.encoder(ids), 2 * DROPOUT, self.training)
        words = tags >= 0
        label_scores = self._label_scores(states, heads.clamp(min=0)[..., None])[:, :, 0]
        return (
            functional.cross_entropy(self.tagger(states)[words], tags[words], label_smoothing=SMOOTHING)
            + functional.cross_entropy(self._arc_scores(states, ids)[words], heads[words])
            + functional.cross_entropy(label_scores[words], labels[words], label_smoothing=SMOOTHING)
        )

    def guess(self, ids: Tensor, candidates: int) -> Tensor:
        """For each piece: its tag, how near its second head comes to its first, and each head's word and label."""
        states = self.encoder(ids)
        # Padding lets a sentence of one word have as many candidates as any other.
        scores = functional.pad(self._arc_scores(states, ids), (0, candidates), value=2 * EXCLUDED)
        scores, heads = scores.topk(candidates)
        heads = heads * (scores > EXCLUDED / 2)
        numbers = self._word_numbers(ids).gather(1, heads.flatten(1)).reshape(heads.shape)
        labels = self._label_scores(states, heads).argmax(-1)
        tags = self.tagger(states).argmax(-1, keepdim=True)
        arcs = numbers * len(self.labels) + labels
        return torch.cat([tags.float(), scores[..., 1:2] - scores[..., :1], arcs.float()], -1)

    def _word_numbers(self, ids: Tensor) -> Tensor:
        return self.word_starts[ids].long().cumsum(1)

    def _arc_scores(self, states: Tensor, ids: Tensor) -> Tensor:
        """Scores by sentence, dependent piece and head piece."""
        numbers, places = self._word_numbers(ids), torch.arange(ids.shape[1])
        lengths = (numbers[:, None] - numbers[:, :, None]).clamp(-ARC_REACH, ARC_REACH) + ARC_REACH
        scores = self.arc_dependent(states) @ self.arc_head(states).transpose(1, 2) * ARC_SIZE**-0.5
        scores = scores.float() + self.arc_lengths(states).float().gather(2, lengths) * (places > 0)
        allowed = (self.word_starts[ids] | (places == 0))[:, None] & (places[None] != places[:, None])
        return scores + (~allowed).float() * EXCLUDED

    def _label_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        """Scores by sentence, dependent piece, candidate head and label."""
        sentences, places = torch.arange(states.shape[0]), torch.arange(states.shape[1])
        as_head = self.label_head(states).flatten(0, 1)[heads + sentences[:, None, None] * states.shape[1]]
        sides = (GAIN * self.label_sides)[(heads > places[:, None]).long()]
        return self.labeller(functional.relu(self.label_dependent(states)[:, :, None] + as_head + sides))
