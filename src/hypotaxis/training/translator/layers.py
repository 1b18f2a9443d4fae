"""Dropout and the loss, which are much of a step's time on a CPU when they are done the usual way."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Dropout(nn.Module):
    """Draws eight choices from each random number."""

    share = 0.0

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not (below := round(256 * self.share)):
            return x
        drawn = torch.empty(x.numel() // 8 + 1, dtype=torch.int64, device=x.device).random_(-(2**63), None)
        kept = drawn.view(torch.uint8)[: x.numel()].view(x.shape) >= below
        return x * kept.to(x.dtype).mul_(256 / (256 - below))


class _Surprise(torch.autograd.Function):
    """The softmax becomes the gradient in place, at the logits' own precision."""

    @staticmethod
    def forward(context: Any, logits: Tensor, wanted: Tensor) -> Tensor:
        rows = torch.arange(len(wanted), device=wanted.device)
        with torch.autocast(logits.device.type, enabled=False):
            chances = logits.softmax(-1)
        surprise = -chances[rows, wanted].float().clamp(min=1e-30).log()
        chances[rows, wanted] -= 1
        context.save_for_backward(chances)
        return surprise.sum()

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None]:
        return context.saved_tensors[0].mul_(outer), None


def smoothed_entropy(states: Tensor, table: Tensor, bias: Tensor, wanted: Tensor, smoothing: float) -> Tensor:
    """Cross-entropy with label smoothing, summed over the rows.

    Smoothing adds the wanted logit's lead over the mean logit, which needs only the table's mean row.
    """
    lead = (states * (F.embedding(wanted, table) - table.mean(0))).sum() + (bias[wanted] - bias.mean()).sum()
    return _Surprise.apply(F.linear(states, table, bias), wanted) + smoothing * lead
