"""The training loop, which stops on the clock and goes on from its last checkpoint."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn import Parameter
from torch.optim import Optimizer

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.parsing.networks.device import DEVICE, USE_BFLOAT16, mixed_precision

log = logging.getLogger(__name__)
MOST_EPOCHS = 20
CHECKPOINT_SECONDS = 180


@dataclass(frozen=True)
class Budget:
    """Training ends with whichever runs out first."""

    minutes: float
    steps: float

    @classmethod
    def of(cls, minutes: float, sizes: Array, batch: int, epochs: int = MOST_EPOCHS) -> "Budget":
        return cls(minutes, max(epochs * int(sizes.sum()) / batch, 40))

    def used(self, seconds: float, steps: int) -> float:
        return max(seconds / 60 / self.minutes, steps / self.steps)


@dataclass(frozen=True)
class StepSettings:
    clip: float = 1.0  # the gradient's largest norm
    passes: int = 1  # whose gradients add up to a step
    half: bool = USE_BFLOAT16
    watch: Callable[[int, float], object] | None = None  # is told each step's loss
    reviews: int = 5
    enough: Callable[[int], bool] = lambda _: False  # whether to stop early, after so many steps
    resume: Callable[[int], object] = lambda _: None  # is told the steps that are done, before the first of this run


class Trainable(Protocol):
    def trained(self) -> dict[str, Parameter]: ...
    def train(self, mode: bool = True) -> object: ...
    def load_state_dict(self, state_dict: Mapping[str, Any], strict: bool = True) -> object: ...


def adam(parameters: Iterable[Tensor], rate: float) -> Optimizer:
    return torch.optim.AdamW(parameters, rate, (0.9, 0.98), weight_decay=0.03, fused=True)


def matrix_optimizer(matrices: Iterable[Tensor], rate: float) -> Optimizer:
    """Muon needs fewer steps than Adam, but computes in bfloat16."""
    return (
        torch.optim.Muon(matrices, rate, 0.03, adjust_lr_fn="match_rms_adamw") if USE_BFLOAT16 else adam(matrices, rate)
    )


def fit(
    model: Trainable,
    optimizers: Sequence[Optimizer],
    loss: Callable[[], Tensor],
    review: Callable[[], str],
    budget: Budget,
    checkpoint: Path,
    way: StepSettings = StepSettings(),
) -> None:
    """Trains until all runs together have used the budget. The rate warms up, holds, and falls to zero by the end."""
    weights = model.trained()
    groups = [group for optimizer in optimizers for group in optimizer.param_groups]
    peaks, spent, steps = [group["lr"] for group in groups], 0.0, 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        model.load_state_dict(saved["weights"], strict=False)
        for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        groups = [group for optimizer in optimizers for group in optimizer.param_groups]
        spent, steps = saved["spent"], saved["steps"]
        log.info("going on from step %d", steps)
    recent, saved_at = [], spent
    way.resume(steps)
    while (done := budget.used(spent, steps)) < 1 and not way.enough(steps):
        began = time.monotonic()
        for group, peak in zip(groups, peaks, strict=True):
            group["lr"] = peak * max(1e-3, min(done / 0.05, (1 - done) / 0.7, 1))
        model.train()
        value = torch.zeros((), device=DEVICE)
        for _ in range(way.passes):
            with mixed_precision(way.half):
                part = loss() / way.passes
            part.backward()
            value += part.detach()
        if way.watch:
            way.watch(steps, value.item())
        dense = [weight for weight in weights.values() if weight.grad is not None and not weight.grad.is_sparse]
        torch.nn.utils.clip_grad_norm_(dense, way.clip)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        model.train(False)
        recent.append(value)
        spent, steps = spent + time.monotonic() - began, steps + 1
        if int(way.reviews * (now := budget.used(spent, steps))) > int(way.reviews * done):
            mean = torch.stack(recent[-200:]).mean().item()
            log.info("%d%%, step %d, loss %.3f; %s", min(100 * now, 100), steps, mean, review())
            recent = []
        if spent - saved_at > CHECKPOINT_SECONDS:
            states = [optimizer.state_dict() for optimizer in optimizers]
            with atomic_file(checkpoint) as draft:
                torch.save({"weights": weights, "optimizers": states, "spent": spent, "steps": steps}, draft)
            saved_at = spent
