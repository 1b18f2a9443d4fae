"""One seeded and resumable stage in the training of a parsing network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import Tensor
from torch.optim import Optimizer

from hypotaxis.core.arrays import Array
from hypotaxis.core.batching import endless_batches
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.loop import Budget, StepSettings, fit

MAX_EPOCHS = 20


@dataclass(frozen=True)
class Stage:
    """A stage ends with its budget or, if that has no step count, after `epochs` at the latest."""

    budget: Budget
    checkpoint: Path
    validate: Callable[[], str]
    seed: int = 0
    epochs: int = MAX_EPOCHS

    def run(
        self,
        model: ParsingNetwork,
        optimizers: Sequence[Optimizer],
        loss: Callable[[Array], Tensor],
        sizes: Array,
        batch_size: int,
    ) -> None:
        """Trains on sentences of these sizes. `loss` is given the indices of one batch of them.

        A resumed stage skips the batches that it has seen, so it ends with the weights of an unbroken one.
        """
        batches = endless_batches(sizes, batch_size, np.random.default_rng(self.seed))

        def skip_batches(count: int) -> None:
            for _ in range(count):
                next(batches)

        budget = self.budget.or_epochs(self.epochs, int(sizes.sum()) / batch_size)
        settings = StepSettings(resume=skip_batches, seed=self.seed)
        fit(model, optimizers, lambda: loss(next(batches)), self.validate, budget, self.checkpoint, settings)
