"""The tagger: two bidirectional LSTMs over word vectors, with heads for each word's role, partner, place and tag."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from soundkb_spark.tagger.marks import ACTION, ALONE, MODIFIER, NO_PLACE, NO_ROLE, PLACE_KINDS, ROLES, SETTING
from soundkb_spark.tagger.training.batches import Batch
from soundkb_spark.tagger.words import ENDINGS, SHAPE_COUNT

WIDTH = 256
LEARNED_WORDS, LEARNED_WIDTH = 12_000, 24
PARTNER_SIZE, PARTNER_REACH = 48, 8
INPUT_DROPOUT, DROPOUT = 0.2, 0.25
# Few words have a role or name a place, so those losses are small beside the others.
ROLE_WEIGHT, PLACE_WEIGHT, IMPLIED_WEIGHT, PARTNER_WEIGHT, TAG_WEIGHT = 8.0, 4.0, 0.2, 0.3, 0.5


class Network(nn.Module):
    """`table` holds a fixed int8 vector for each word. The commonest words also learn a small one of their own."""

    def __init__(self, table: Tensor, tags: int) -> None:
        super().__init__()
        self.table = nn.Buffer(table)
        self.own = nn.Embedding(LEARNED_WORDS + 1, LEARNED_WIDTH)
        self.endings = nn.Embedding(ENDINGS, LEARNED_WIDTH)
        self.shapes = nn.Embedding(SHAPE_COUNT, WIDTH)
        for embedding in (self.own, self.endings, self.shapes):
            nn.init.normal_(embedding.weight, std=0.05)
        self.project = nn.Linear(table.shape[1] + 2 * LEARNED_WIDTH, WIDTH)
        self.lstms = nn.ModuleList(nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True) for _ in range(2))
        self.hidden = nn.Linear(2 * WIDTH, WIDTH // 2)
        self.sizes = [len(ROLES), len(PLACE_KINDS), 1, tags]
        self.classes = nn.Linear(WIDTH // 2, sum(self.sizes))
        self.partners = nn.Linear(WIDTH, 2 * PARTNER_SIZE + 2 * PARTNER_REACH + 1)

    def loss(self, batch: Batch) -> Tensor:
        roles, places, implied, tags, partners = self._scores(batch.words)
        words, names_sound = batch.roles >= 0, (batch.roles == ACTION) | (batch.roles == ALONE)
        loss = ROLE_WEIGHT * functional.cross_entropy(roles[words], batch.roles[words])
        loss += PLACE_WEIGHT * functional.cross_entropy(places[words], batch.places[words])
        loss += TAG_WEIGHT * functional.cross_entropy(tags[words], batch.tags[words])
        if names_sound.any():
            heads, is_implied = batch.roles > MODIFIER, batch.implied[names_sound].float()
            loss += PARTNER_WEIGHT * functional.cross_entropy(partners[heads], batch.partners[heads])
            loss += IMPLIED_WEIGHT * functional.binary_cross_entropy_with_logits(implied[names_sound, 0], is_implied)
        return loss

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For each word: its tag, the fields of a WordGuess, and the probabilities of a place and of a setting."""
        roles, places, implied, tags, partners = self._scores(words)
        roles, places = roles.softmax(-1), places.softmax(-1)
        role = roles[..., MODIFIER:].argmax(-1) + MODIFIER
        sounds = [1 - roles[..., NO_ROLE], role.float(), implied[..., 0].sigmoid(), partners.argmax(-1).float()]
        return (
            tags.argmax(-1),
            torch.stack(sounds, -1),
            torch.stack([1 - places[..., NO_PLACE], places[..., SETTING]], -1),
        )

    def _scores(self, words: Tensor) -> list[Tensor]:
        ids, endings, shapes = words.unbind(2)
        vectors = [self.table[ids].float() / 32, 4 * self.own(ids.clamp(max=LEARNED_WORDS)), 4 * self.endings(endings)]
        inputs = self.project(self._drop(torch.cat(vectors, -1), INPUT_DROPOUT)) + self.shapes(shapes)
        first = self.lstms[0](inputs)[0]
        second = first + self.lstms[1](self._drop(first, DROPOUT))[0]
        states = self._drop(second, DROPOUT)
        hidden = functional.relu(self.hidden(torch.cat([states, inputs], -1)))
        return [*self.classes(hidden).split(self.sizes, -1), self._partner_scores(states)]

    def _partner_scores(self, states: Tensor) -> Tensor:
        """Scores by sentence, word and partner. The start of the sentence stands for no partner."""
        seeker, sought, by_length = self.partners(states).split([PARTNER_SIZE, PARTNER_SIZE, 2 * PARTNER_REACH + 1], -1)
        places = torch.arange(states.shape[1])
        lengths = (places[None] - places[:, None]).clamp(-PARTNER_REACH, PARTNER_REACH) + PARTNER_REACH
        nearness = by_length.gather(2, lengths.expand(states.shape[0], -1, -1)) * (places > 0)
        return seeker @ sought.transpose(1, 2) * PARTNER_SIZE**-0.5 + nearness

    def _drop(self, states: Tensor, share: float) -> Tensor:
        """The same units for a whole sentence, which suits an LSTM and draws far fewer random numbers."""
        if not self.training:
            return states
        return states * functional.dropout(torch.ones(states.shape[0], 1, states.shape[2]), share)
