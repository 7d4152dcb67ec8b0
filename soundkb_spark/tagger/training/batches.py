"""Labelled sentences as the tensors that the tagger learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from soundkb_spark.tagger.labels import Labelled
from soundkb_spark.tagger.marks import ACTION, ALONE, MODIFIER, NO_PLACE, NO_ROLE, SOURCE
from soundkb_spark.tagger.words import PAD, WordIds

BATCH_WORDS = 1200
NO_TARGET = -1


class Batch(NamedTuple):
    """By sentence and word, with the start of the sentence as word 0."""

    words: Tensor  # see WordIds
    tags: Tensor
    roles: Tensor
    partners: Tensor
    implied: Tensor
    places: Tensor


def make_batches(examples: Sequence[Tensor]) -> list[Batch]:
    """Batches of sentences of like length."""
    groups: list[list[Tensor]] = []
    for example in sorted(examples, key=len):
        if not groups or (len(groups[-1]) + 1) * len(example) > BATCH_WORDS:
            groups.append([])
        groups[-1].append(example)
    padded = (pad_sequence(group, batch_first=True, padding_value=NO_TARGET) for group in groups)
    return [Batch(rows[..., :3].clamp(min=PAD), *rows[..., 3:].unbind(2)) for rows in padded]


def encode(sentence: Labelled, tags: Sequence[int], ids: WordIds) -> Tensor:
    """A row for each word, with the fields of a Batch."""
    size = len(sentence.tokens)
    roles, partners, implied, places = [NO_ROLE] * size, [0] * size, [0] * size, [NO_PLACE] * size
    for span, kind in sentence.places.items():
        places[span.start : span.end] = [kind] * (span.end - span.start)
    for sound in sentence.sounds:
        for span in filter(None, (sound.span, sound.source)):
            roles[span.start : span.end - 1] = [MODIFIER] * (span.end - 1 - span.start)
    # The nearest pair goes last, so that a word in several sounds keeps its nearest partner.
    for sound in sorted(sentence.sounds, key=lambda sound: -abs(sound.end - (sound.source_end or -size))):
        head = sound.end - 1
        roles[head], implied[head] = ALONE, sound.implied
        if sound.source and sound.source.end != sound.end:
            roles[head], partners[head] = ACTION, sound.source.end
            roles[sound.source.end - 1], partners[sound.source.end - 1] = SOURCE, sound.end
    targets = [(NO_TARGET,) * 5, *zip(tags, roles, partners, implied, places, strict=True)]
    return torch.tensor([word + target for word, target in zip(ids.encode(sentence.tokens), targets, strict=True)])
