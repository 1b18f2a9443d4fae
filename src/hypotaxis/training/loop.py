"""The training loop, which runs until a budget of time or steps is spent, and resumes from its last checkpoint."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn import Parameter
from torch.optim import Optimizer

from hypotaxis.core.atomic import atomic_file
from hypotaxis.parsing.networks.device import DEVICE, USE_BFLOAT16, mixed_precision

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 180
MIN_STEPS = 40  # of a budget in epochs, which for a tiny corpus would be a step or two
ADAM_BETAS = (0.9, 0.98)
WEIGHT_DECAY = 0.03

# The learning rate rises over the first share of the budget, holds, and falls over the last.
_WARMUP_SHARE = 0.05
_DECAY_SHARE = 0.7
_MIN_RATE_FACTOR = 1e-3

_LOGGED_STEPS = 200  # the latest steps, whose mean loss is logged
_SEED_STRIDE = 1_000_003  # so that runs with neighbouring seeds share no step's seed


@dataclass(frozen=True)
class Budget:
    """Training ends when the minutes or the steps run out, whichever is first."""

    minutes: float = math.inf
    steps: float = math.inf

    def or_epochs(self, epochs: int, steps_per_epoch: float) -> "Budget":
        """Returns this budget with a limit of so many epochs, unless it has a step count already."""
        if self.steps < math.inf:
            return self
        return replace(self, steps=max(epochs * steps_per_epoch, MIN_STEPS))

    def used(self, seconds: float, steps: int) -> float:
        """Returns the share of the budget that is spent, which is 1 or more at the end."""
        return max(seconds / 60 / self.minutes, steps / self.steps)


@dataclass(frozen=True)
class StepSettings:
    """How `fit` takes a step, and whom it tells.

    Attributes:
        clip: The largest norm of the gradient.
        passes: The number of batches whose gradients add up to one step.
        half: Whether the loss is computed in bfloat16.
        watch: Is called with the number and the loss of each step.
        reviews: How often the model is validated, at even intervals.
        enough: Says, given the number of finished steps, whether to stop early.
        resume: Is called before the first step, with the number of steps that earlier runs finished.
        seed: Seeds torch anew at each step, so that a resumed run has the dropout of an unbroken one.
    """

    clip: float = 1.0
    passes: int = 1
    half: bool = USE_BFLOAT16
    watch: Callable[[int, float], object] | None = None
    reviews: int = 5
    enough: Callable[[int], bool] = lambda _: False
    resume: Callable[[int], object] = lambda _: None
    seed: int | None = None


class Trainable(Protocol):
    def trained(self) -> dict[str, Parameter]: ...
    def train(self, mode: bool = True) -> object: ...
    def load_state_dict(self, state_dict: Mapping[str, Any], strict: bool = True) -> object: ...


def adam(parameters: Iterable[Tensor], rate: float) -> Optimizer:
    return torch.optim.AdamW(parameters, rate, ADAM_BETAS, weight_decay=WEIGHT_DECAY, fused=True)


def matrix_optimizer(matrices: Iterable[Tensor], rate: float) -> Optimizer:
    """Returns Muon, which needs fewer steps than Adam, where the bfloat16 in which it computes is fast."""
    if not USE_BFLOAT16:
        return adam(matrices, rate)
    return torch.optim.Muon(matrices, rate, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw")


def _parameter_groups(optimizers: Sequence[Optimizer]) -> list[dict[str, Any]]:
    return [group for optimizer in optimizers for group in optimizer.param_groups]


def _rate_factor(progress: float) -> float:
    return max(_MIN_RATE_FACTOR, min(progress / _WARMUP_SHARE, (1 - progress) / _DECAY_SHARE, 1))


def _save_checkpoint(path: Path, model: Trainable, optimizers: Sequence[Optimizer], seconds: float, steps: int) -> None:
    states = [optimizer.state_dict() for optimizer in optimizers]
    with atomic_file(path) as draft:
        torch.save({"weights": model.trained(), "optimizers": states, "spent": seconds, "steps": steps}, draft)


def _restore_checkpoint(path: Path, model: Trainable, optimizers: Sequence[Optimizer]) -> tuple[float, int]:
    """Returns the seconds and the steps that earlier runs spent."""
    if not path.exists():
        return 0.0, 0
    checkpoint = torch.load(path, DEVICE, weights_only=True)
    model.load_state_dict(checkpoint["weights"], strict=False)
    for optimizer, state in zip(optimizers, checkpoint["optimizers"], strict=True):
        optimizer.load_state_dict(state)
    log.info("going on from step %d", checkpoint["steps"])
    return checkpoint["spent"], checkpoint["steps"]


def _accumulate_gradients(loss: Callable[[], Tensor], settings: StepSettings) -> Tensor:
    """Returns the mean loss of one step's passes."""
    step_loss = torch.zeros((), device=DEVICE)
    for _ in range(settings.passes):
        with mixed_precision(settings.half):
            pass_loss = loss() / settings.passes
        pass_loss.backward()
        step_loss += pass_loss.detach()
    return step_loss


def _apply_gradients(weights: Iterable[Parameter], optimizers: Sequence[Optimizer], max_norm: float) -> None:
    dense_weights = [weight for weight in weights if weight.grad is not None and not weight.grad.is_sparse]
    torch.nn.utils.clip_grad_norm_(dense_weights, max_norm)
    for optimizer in optimizers:
        optimizer.step()
        optimizer.zero_grad()


def fit(
    model: Trainable,
    optimizers: Sequence[Optimizer],
    loss: Callable[[], Tensor],
    validate: Callable[[], str],
    budget: Budget,
    checkpoint: Path,
    settings: StepSettings = StepSettings(),
) -> None:
    """Trains until this run and the earlier ones with the same checkpoint have spent the budget.

    `loss` computes the loss of the next batch. `validate` returns scores for the log, and its time is not counted.
    """
    weights = list(model.trained().values())
    peak_rates = [group["lr"] for group in _parameter_groups(optimizers)]
    seconds, steps = _restore_checkpoint(checkpoint, model, optimizers)
    seconds_at_checkpoint = seconds
    recent_losses = []
    settings.resume(steps)
    progress = budget.used(seconds, steps)
    while progress < 1 and not settings.enough(steps):
        began = time.monotonic()
        for group, peak_rate in zip(_parameter_groups(optimizers), peak_rates, strict=True):
            group["lr"] = peak_rate * _rate_factor(progress)
        if settings.seed is not None:
            torch.manual_seed(settings.seed * _SEED_STRIDE + steps)
        model.train()
        step_loss = _accumulate_gradients(loss, settings)
        if settings.watch:
            settings.watch(steps, step_loss.item())
        _apply_gradients(weights, optimizers, settings.clip)
        model.train(False)
        recent_losses.append(step_loss)
        seconds += time.monotonic() - began
        steps += 1

        validations_before = int(settings.reviews * progress)
        progress = budget.used(seconds, steps)
        if int(settings.reviews * progress) > validations_before:
            mean_loss = torch.stack(recent_losses[-_LOGGED_STEPS:]).mean().item()
            log.info("%d%%, step %d, loss %.3f; %s", min(100 * progress, 100), steps, mean_loss, validate())
            recent_losses = []
        if seconds - seconds_at_checkpoint > CHECKPOINT_SECONDS:
            _save_checkpoint(checkpoint, model, optimizers, seconds, steps)
            seconds_at_checkpoint = seconds
