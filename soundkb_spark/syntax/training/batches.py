"""Treebank sentences as the tensors that the network learns from."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from soundkb_spark.models.spelling import spell
from soundkb_spark.models.vocabulary import END, START
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.training.network import Network

BATCH_PIECES = 900
JOINED_SHARE = 0.12
NO_TARGET = -1


class Batch(NamedTuple):
    ids: Tensor
    tags: Tensor
    heads: Tensor
    labels: Tensor


def make_batches(parses: Sequence[Parse], network: Network) -> list[Batch]:
    """Batches of sentences of like length. One that is too long for the encoder is left out."""
    examples = sorted((_example(parse, network) for parse in parses), key=len)
    groups: list[list[Tensor]] = [[]]
    for example in examples:
        if len(example) > len(network.encoder.positions):
            break
        if groups[-1] and (len(groups[-1]) + 1) * len(example) > BATCH_PIECES:
            groups.append([])
        groups[-1].append(example)
    padded = (pad_sequence(group, batch_first=True, padding_value=NO_TARGET).unbind(2) for group in groups)
    return [Batch(ids.clamp(min=0), *targets) for ids, *targets in padded]


def with_long_sentences(parses: Sequence[Parse], random: Random) -> Iterator[Parse]:
    """The sentences shuffled, some joined by a semicolon or dash: books are full of those, and web treebanks aren't."""
    waiting = random.sample(parses, len(parses))
    while waiting:
        parse = waiting.pop()
        if waiting and _is_statement(parse) and _is_statement(waiting[-1]) and random.random() < 2 * JOINED_SHARE:
            parse = join(parse, waiting.pop(), random.choice([";", ";", ";", "--"]))
        yield parse


def join(first: Parse, second: Parse, mark: str) -> Parse:
    """One sentence of two, with `mark` in place of the first one's full stop."""
    shift, root = len(first.tokens), first.heads.index(0) + 1
    opening = second.tokens[0]
    if opening != "I" and not second.tags[0].startswith("NNP"):
        opening = opening.lower()
    link = "conj" if second.tags[0] == "CC" else "parataxis"
    return Parse(
        [*first.tokens[:-1], mark, opening, *second.tokens[1:]],
        [*first.tags[:-1], ",", *second.tags],
        [
            *first.heads[:-1],
            second.heads.index(0) + 1 + shift,
            *(head + shift if head else root for head in second.heads[:-1]),
            root,
        ],
        [*first.labels, *(link if label == "root" else label for label in second.labels)],
    )


def _is_statement(parse: Parse) -> bool:
    return len(parse.tokens) > 4 and parse.tokens[-1] == "." and parse.labels[-1] == "punct"


def _example(parse: Parse, network: Network) -> Tensor:
    """A row for each piece: id, tag, position of the head, label."""
    vocabulary = network.encoder.vocabulary
    ids, starts = [vocabulary.ids[START]], [0]
    for token in parse.tokens:
        starts.append(len(ids))
        ids += vocabulary.encode(spell(token))
    rows = [[piece, NO_TARGET, NO_TARGET, NO_TARGET] for piece in [*ids, vocabulary.ids[END]]]
    for start, tag, head, label in zip(starts[1:], parse.tags, parse.heads, parse.labels, strict=True):
        rows[start][1:] = network.tags.index(tag), starts[head], network.labels.index(label)
    return torch.tensor(rows)
