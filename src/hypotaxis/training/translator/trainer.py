"""Trains a network for one stage on the common loop, with validation, early stopping and checkpoint averaging."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.optim import Optimizer
from torch.utils.tensorboard import SummaryWriter

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.errors import InputError
from hypotaxis.tasks.translation.backend import MAX_PIECES
from hypotaxis.tasks.translation.networks.base import Network
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, batches_by_size, short_enough
from hypotaxis.training.loop import Budget, StepSettings, adam, fit, matrix_optimizer
from hypotaxis.training.translator.loss import batch_loss
from hypotaxis.training.translator.settings import Preset
from hypotaxis.training.translator.validation import mean_loss

log = logging.getLogger(__name__)

LABEL_SMOOTHING = 0.1
ADAM_RATE_FACTOR = 1.5  # of the learning rate, for the embeddings and the parameters that are no matrices
# Validations are few, since each translates the whole development set.
MIN_VALIDATIONS = 2
MAX_VALIDATIONS = 10
STEPS_PER_VALIDATION = 150
PATIENCE = 4  # validations in which neither BLEU nor the loss got better
AVERAGED_CHECKPOINTS = 3
_SEEDS_PER_RUN = 1_000_003  # each pass takes one


class Validation(NamedTuple):
    step: int
    bleu: float
    loss: float


def has_stalled(history: Sequence[Validation]) -> bool:
    if not history:
        return False
    best_bleu = np.argmax([validation.bleu for validation in history])
    best_loss = np.argmin([validation.loss for validation in history])
    return bool(len(history) - 1 - max(best_bleu, best_loss) >= PATIENCE)


def shuffled_batches(sizes: Array, batch_pieces: int, seed: int) -> Iterator[Array]:
    """Yields the indices of each batch's pairs, epoch after epoch, and the same for the same seed."""
    usable = short_enough(sizes)
    if not len(usable):
        raise InputError(f"No pair is short enough to train on. Give some of at most {MAX_PIECES} pieces a side.")
    for epoch in count():
        generator = np.random.default_rng([seed, epoch])
        batches = batches_by_size(sizes, generator.permutation(usable), batch_pieces)
        for index in generator.permutation(len(batches)):
            yield batches[index]


class _Passes:
    """The forward passes of training. Each has its batch and its seed, so a resumed run ends as an unbroken one."""

    def __init__(self, network: Network, pairs: EncodedPairs, preset: Preset, seed: int) -> None:
        self._network = network
        self._pairs = pairs
        self._preset = preset
        self._seed = seed
        self.resume(steps_done=0)

    @property
    def steps_done(self) -> int:
        return self._passes_done // self._preset.passes

    def resume(self, steps_done: int) -> None:
        self._passes_done = steps_done * self._preset.passes
        batches = shuffled_batches(self._pairs.sizes, self._preset.pass_pieces, self._seed)
        self._batches = islice(batches, self._passes_done, None)

    def next_loss(self) -> Tensor:
        self._passes_done += 1
        torch.manual_seed(self._seed * _SEEDS_PER_RUN + self._passes_done)
        batch = self._pairs.batch(next(self._batches))
        return batch_loss(self._network, batch, LABEL_SMOOTHING) / self._preset.pass_pieces


def _optimizers(network: Network, learning_rate: float) -> list[Optimizer]:
    matrices = []
    others = []
    for parameter in network.parameters():
        if parameter.dim() == 2 and parameter is not network.table:
            matrices.append(parameter)
        else:
            others.append(parameter)
    return [matrix_optimizer(matrices, learning_rate), adam(others, ADAM_RATE_FACTOR * learning_rate)]


@dataclass(frozen=True)
class Trainer:
    network: Network
    dev: EncodedPairs
    measure_bleu: Callable[[], float]  # of the network as it stands, on the development set
    preset: Preset
    seed: int
    checkpoint_folder: Path
    tensorboard_folder: Path

    def train(self, pairs: EncodedPairs, steps: int) -> float:
        """Leaves the network with the best weights, and returns their BLEU."""
        self.checkpoint_folder.mkdir(parents=True, exist_ok=True)
        passes = _Passes(self.network, pairs, self.preset, self.seed)
        with SummaryWriter(str(self.tensorboard_folder)) as tensorboard:
            step_settings = StepSettings(
                passes=self.preset.passes,
                watch=lambda step, loss: tensorboard.add_scalar("loss", loss, step),
                reviews=min(MAX_VALIDATIONS, max(steps // STEPS_PER_VALIDATION, MIN_VALIDATIONS)),
                enough=lambda steps_done: has_stalled(self._history(steps_done)),
                resume=passes.resume,
            )
            fit(
                self.network,
                _optimizers(self.network, self.preset.learning_rate),
                passes.next_loss,
                lambda: self._validate(passes.steps_done, tensorboard),
                Budget(steps=steps),
                self.checkpoint_folder / "checkpoint.pt",
                step_settings,
            )
        return self._load_best(self._history(steps))

    @property
    def _history_path(self) -> Path:
        return self.checkpoint_folder / "history.json"

    def _weights_path(self, step: int) -> Path:
        return self.checkpoint_folder / f"{step}.safetensors"

    def _history(self, last_step: int) -> list[Validation]:
        """Returns the validations up to a step. A run that was killed may have stored later ones."""
        if not self._history_path.exists():
            return []
        history = map(Validation._make, json.loads(self._history_path.read_text()))
        return [validation for validation in history if validation.step <= last_step]

    def _validate(self, step: int, tensorboard: SummaryWriter) -> str:
        """Scores and stores the present weights, and returns a line for the log."""
        bleu = self.measure_bleu()
        loss = mean_loss(self.network, self.dev)
        with atomic_file(self._weights_path(step)) as draft:
            save_file(self.network.cpu_state_dict(), draft)
        with atomic_file(self._history_path) as draft:
            draft.write_text(json.dumps([*self._history(step - 1), Validation(step, bleu, loss)]))
        tensorboard.add_scalar("development BLEU", bleu, step)
        tensorboard.add_scalar("development loss", loss, step)
        return f"development BLEU {bleu:.2f}, loss {loss:.3f}"

    def _load_best(self, history: Sequence[Validation]) -> float:
        """Loads the mean of the best checkpoints, unless the very best is as good alone, and returns the BLEU."""
        ranking = sorted(history, key=lambda validation: (-validation.bleu, validation.loss))
        best = ranking[0]
        checkpoints = [load_file(self._weights_path(step)) for step, _, _ in ranking[:AVERAGED_CHECKPOINTS]]
        mean = {name: torch.stack([weights[name] for weights in checkpoints]).mean(0) for name in checkpoints[0]}
        self.network.load_state_dict(mean)
        mean_bleu = self.measure_bleu()
        if mean_bleu > best.bleu:
            log.info("Keeping the mean of %d checkpoints: development BLEU %.2f", len(checkpoints), mean_bleu)
            return mean_bleu
        self.network.load_state_dict(checkpoints[0])
        log.info("Keeping step %d: development BLEU %.2f", best.step, best.bleu)
        return best.bleu
