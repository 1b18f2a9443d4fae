"""One stretch of training: validation, early stopping and checkpoint averaging, on the common loop."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.optim import Optimizer
from torch.utils.tensorboard import SummaryWriter

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.parsing.networks.device import mixed_precision
from hypotaxis.tasks.translation.backend import LONGEST
from hypotaxis.training.loop import Budget, StepSettings, adam, fit, matrix_optimizer
from hypotaxis.training.translator.network import Network
from hypotaxis.training.translator.pairs import Pieces, by_size, stream
from hypotaxis.training.translator.presets import Preset

log = logging.getLogger(__name__)
SMOOTHING = 0.1
REVIEWS, REVIEW_STEPS = 10, 150  # at most so many, and about so far apart at least, since each translates every pair
PATIENCE = 4  # reviews in which neither BLEU nor the loss got better
AVERAGED = 3  # of the best checkpoints


def _optimizers(network: Network, rate: float) -> list[Optimizer]:
    weights = network.trained()
    matrices = {name for name, weight in weights.items() if weight.dim() == 2 and name != "table"}
    inner, rest = ([own for name, own in weights.items() if (name in matrices) == wanted] for wanted in (True, False))
    return [matrix_optimizer(inner, rate), adam(rest, 1.5 * rate)]


@torch.no_grad()
def mean_loss(network: Network, pieces: Pieces) -> float:
    """Of the pairs that are short enough."""
    usable = np.flatnonzero(pieces.sizes.max(1) <= LONGEST)
    if not len(usable):
        return 0.0
    with mixed_precision():
        total = sum(network.loss(pieces.take(usable[own]), 0).item() for own in by_size(pieces.sizes[usable], 1_500))
    return total / int(pieces.sizes[usable, 1].sum())


def has_stalled(history: Sequence[tuple[float, float]]) -> bool:
    """Given the BLEU and the loss of each review."""
    if not history:
        return False
    bleus, losses = np.array(history).T
    return bool(len(history) - 1 - max(bleus.argmax(), losses.argmin()) >= PATIENCE)


@dataclass
class Fitting:
    """`bleu` scores the network as it stands, on the pairs that `dev` holds."""

    network: Network
    dev: Pieces
    bleu: Callable[[], float]
    preset: Preset
    seed: int
    work: Path
    board: Path

    def run(self, pieces: Pieces, steps: int) -> float:
        """Leaves the network with the best weights, and returns their BLEU. Each pass has a seed of its own, so a run
        that is stopped and resumed ends as one that was not.
        """
        self.work.mkdir(parents=True, exist_ok=True)
        preset, passes = self.preset, 0
        batches: Iterator[Array] = iter(())

        def resume(done: int) -> None:
            nonlocal passes, batches
            passes = done * preset.passes
            batches = islice(stream(pieces.sizes, preset.batch, self.seed), passes, None)

        def loss() -> Tensor:
            nonlocal passes
            torch.manual_seed(self.seed * 1_000_003 + (passes := passes + 1))
            return self.network.loss(pieces.take(next(batches)), SMOOTHING) / preset.batch

        def review() -> str:
            step, bleu, loss = passes // preset.passes, self.bleu(), mean_loss(self.network, self.dev)
            with atomic_file(self.work / f"{step}.safetensors") as draft:
                save_file(self.network.stored(), draft)
            with atomic_file(self.work / "history.json") as draft:
                draft.write_text(json.dumps([*self._history(step - 1), (step, bleu, loss)]))
            board.add_scalar("development BLEU", bleu, step)
            board.add_scalar("development loss", loss, step)
            return f"development BLEU {bleu:.2f}, loss {loss:.3f}"

        with SummaryWriter(str(self.board)) as board:
            way = StepSettings(
                passes=preset.passes,
                watch=lambda step, value: board.add_scalar("loss", value, step),
                reviews=min(REVIEWS, max(steps // REVIEW_STEPS, 2)),
                enough=lambda done: has_stalled([row[1:] for row in self._history(done)]),
                resume=resume,
            )
            optimizers = _optimizers(self.network, preset.rate)
            fit(self.network, optimizers, loss, review, Budget(np.inf, steps), self.work / "checkpoint.pt", way)
        return self._settle(self._history(steps))

    def _history(self, until: int) -> list[tuple[int, float, float]]:
        path = self.work / "history.json"
        return [row for row in json.loads(path.read_text()) if row[0] <= until] if path.exists() else []

    def _settle(self, history: list[tuple[int, float, float]]) -> float:
        """The mean of the best checkpoints, unless the very best is better alone."""
        best = sorted(history, key=lambda row: (-row[1], row[2]))[:AVERAGED]
        states = [load_file(self.work / f"{step}.safetensors") for step, _, _ in best]
        self.network.load_state_dict({name: torch.stack([own[name] for own in states]).mean(0) for name in states[0]})
        if (averaged := self.bleu()) > best[0][1]:
            log.info("Keeping the mean of %d checkpoints: development BLEU %.2f", len(best), averaged)
            return averaged
        self.network.load_state_dict(states[0])
        log.info("Keeping step %d: development BLEU %.2f", best[0][0], best[0][1])
        return best[0][1]
