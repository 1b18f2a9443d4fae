"""The losses that both estimators learn by. Penalties are compared as logarithms, so that no long segment rules."""

import torch
import torch.nn.functional as F
from torch import Tensor

RANKING_WEIGHT = 2.0  # of the differences between the translations of one source, beside the penalties themselves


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
