"""The training loop."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor

from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.training.batches import make_batches, with_long_sentences
from soundkb_spark.syntax.training.network import Network
from soundkb_spark.syntax.training.vocabulary import UNKNOWN

ENCODER_RATE = 6e-4
HEAD_RATE = 2e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.04
HIDDEN_WORDS = 0.04


def fit(network: Network, parses: Sequence[Parse], epochs: int, random: Random) -> Iterator[float]:
    """Train in place, yielding each epoch's mean loss."""
    heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
    rates = (ENCODER_RATE, HEAD_RATE)
    groups = [{"params": list(network.encoder.parameters())}, {"params": heads}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
    for epoch in range(epochs):
        batches = make_batches(list(with_long_sentences(parses, random)), network)
        random.shuffle(batches)
        network.train()
        total = 0.0
        for step, (ids, *targets) in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            with torch.autocast("cpu", torch.bfloat16, enabled=_has_bfloat16()):
                loss = network.loss(_hide_words(ids, network), *targets)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            total += loss.item()
        network.eval()
        yield total / len(batches)


def _hide_words(ids: Tensor, network: Network) -> Tensor:
    """A few words made unknown, so that the network learns from context too."""
    hidden = network.word_starts[ids] & (torch.rand(ids.shape) < HIDDEN_WORDS)
    return ids.masked_fill(hidden, network.encoder.vocabulary.ids[UNKNOWN])


def _has_bfloat16() -> bool:
    """Without the instructions for it, bfloat16 is many times slower than float32."""
    return torch.cpu._is_avx512_bf16_supported()
