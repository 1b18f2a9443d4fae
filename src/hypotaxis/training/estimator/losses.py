"""The losses that both estimators learn by. Penalties are compared as logarithms, so that no long segment rules."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.metrics.quality.pair_pieces import ERROR, MAJOR, OMITTED, OUTPUTS, PENALTY

RANKING_WEIGHT = 2.0  # of the differences between the translations of one source, beside the penalties themselves
MAX_CAMPAIGNS = 16
SEVERITY_SCALE = 10  # a campaign's offsets are so many times their parameters, and so learn that much faster
_PRIOR_LOGITS = {PENALTY: -3.2, ERROR: -2.0, MAJOR: -2.5, OMITTED: -6.0}  # about their rates in people's ratings


class Severity(nn.Module):
    """An offset to the outputs for each campaign but the first, which takes up how severe its raters were."""

    def __init__(self) -> None:
        super().__init__()
        self.offsets = nn.Parameter(torch.zeros(MAX_CAMPAIGNS, OUTPUTS))

    def forward(self, logits: Tensor, campaign: int) -> Tensor:
        return logits + SEVERITY_SCALE * self.offsets[campaign] if campaign else logits


def start_at_priors(output_layer: nn.Linear) -> None:
    output_layer.weight.data *= 0.1
    output_layer.bias.data = torch.tensor([_PRIOR_LOGITS[output] for output in range(OUTPUTS)])


def penalty_loss(predicted: Tensor, gold: Tensor, sources: Tensor) -> Tensor:
    """Returns the mean loss of some pairs' penalties. `sources` numbers their sources."""
    residuals = predicted.log1p() - gold.log1p()
    same_source = (sources[:, None] == sources).float()
    source_means = (same_source * residuals).sum(1) / same_source.sum(1)
    return (residuals**2).mean() + RANKING_WEIGHT * ((residuals - source_means) ** 2).mean()


def any_loss(logits: Tensor, mask: Tensor, gold: Tensor) -> Tensor:
    """Returns the mean loss of saying that at least one word of each row is so, where only that is known."""
    rate = (F.softplus(logits) * mask).sum(1).clamp(min=1e-4)  # minus the log probability that none is
    return ((1 - gold) * rate - gold * torch.log(-torch.expm1(-rate))).mean()


def tagging_loss(logits: Tensor, mask: Tensor, gold: Tensor) -> Tensor:
    """Returns the mean loss of the words in the mask."""
    losses = F.binary_cross_entropy_with_logits(logits, gold, reduction="none")
    return (losses * mask).sum() / mask.sum().clamp(min=1)
