"""The training loop."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

HEAD_RATE = 2e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.04

Batch = TypeVar("Batch")


def fit(
    network: nn.Module,
    make_batches: Callable[[], Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    epochs: int,
    encoder_rate: float | None = None,
    rate_share: float = 1.0,
) -> Iterator[float]:
    """Train in place, yielding each epoch's mean loss. A pretrained `network.encoder` learns at its own rate."""
    weights = dict(network.named_parameters())
    pretrained = [weights.pop(name) for name in list(weights) if name.startswith("encoder.")]
    groups: list[dict[str, Any]] = [
        {"params": list(weights.values()), "peak": rate_share * HEAD_RATE},
        {"params": pretrained, "peak": rate_share * (encoder_rate or 0)},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
    # Without the instructions for it, bfloat16 is many times slower than float32.
    use_bfloat16 = bool(pretrained) and torch.cpu._is_avx512_bf16_supported()
    for epoch in range(epochs):
        batches = make_batches()
        network.train()
        total = 0.0
        for step, index in enumerate(torch.randperm(len(batches)).tolist()):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            with torch.autocast("cpu", torch.bfloat16, enabled=use_bfloat16):
                loss = loss_of(batches[index])
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            total += loss.item()
        network.eval()
        yield total / len(batches)
