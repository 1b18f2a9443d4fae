"""The layers of a recogniser that learn from people's ratings: each word's share of the penalty, and its hardness."""

import math

import torch
from torch import Tensor, nn

from hypotaxis.metrics.familiarity import FAMILIARITY_WIDTH
from hypotaxis.recognition.recognizer import HARDNESS, PENALTY
from hypotaxis.training.recognizer.examples import Batch
from hypotaxis.training.recognizer.pooling import PENALTY_PER_WORD

HIDDEN_UNITS = 16
STATE_SCALE = 0.2  # few sentences are rated, so the states, which could learn them by heart, count for less
PENALTY_WEIGHT = 20.0
HARDNESS_WEIGHT = 1.0
MAX_LOG_RATE = 3.0  # about the logarithm of MQM's worst penalty


class RatingLayers(nn.Module):
    """Gives the logarithms of two rates for each word, from its state and straight from its familiarity."""

    def __init__(self, state_width: int, reads_familiarity: bool) -> None:
        super().__init__()
        self.from_states = nn.Linear(state_width, 2)
        self.from_familiarity = None
        if reads_familiarity:
            self.from_familiarity = nn.Sequential(
                nn.Linear(FAMILIARITY_WIDTH, HIDDEN_UNITS), nn.Tanh(), nn.Linear(HIDDEN_UNITS, 2)
            )

    def forward(self, states: Tensor, familiarity: Tensor) -> Tensor:
        log_rates = math.log(PENALTY_PER_WORD) + STATE_SCALE * self.from_states(states)
        if self.from_familiarity is not None:
            log_rates = log_rates + self.from_familiarity(familiarity)
        return log_rates.clamp(max=MAX_LOG_RATE)


def _poisson_deviance(log_rates: Tensor, gold: Tensor) -> Tensor:
    return log_rates.exp() - gold * log_rates + torch.xlogy(gold, gold) - gold


def rating_loss(logits: Tensor, batch: Batch) -> Tensor:
    """Returns the loss of the sentences' penalties, on a logarithmic scale, and of their words' hardness."""
    penalties = logits[..., PENALTY].exp().sum(1)
    penalty_losses = (penalties.log1p() - batch["penalty"].sum(1).log1p()) ** 2 * batch["penalty weight"][:, 0]
    hardness_losses = _poisson_deviance(logits[..., HARDNESS], batch["hardness"]) * batch["hardness weight"]
    return PENALTY_WEIGHT * penalty_losses.sum() + HARDNESS_WEIGHT * hardness_losses.sum()
