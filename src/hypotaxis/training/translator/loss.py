"""Cross-entropy with label smoothing, which is much of a step's time on a CPU when it is done the usual way."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.tasks.translation.networks.base import Network

_MIN_PROBABILITY = 1e-30  # keeps the logarithm finite


class _SummedCrossEntropy(torch.autograd.Function):
    """The softmax becomes the gradient in place, at the precision of the logits."""

    @staticmethod
    def forward(context: Any, logits: Tensor, gold_ids: Tensor) -> Tensor:
        rows = torch.arange(len(gold_ids), device=gold_ids.device)
        with torch.autocast(logits.device.type, enabled=False):
            probabilities = logits.softmax(-1)
        losses = -probabilities[rows, gold_ids].float().clamp(min=_MIN_PROBABILITY).log()
        probabilities[rows, gold_ids] -= 1
        context.save_for_backward(probabilities)
        return losses.sum()

    @staticmethod
    def backward(context: Any, loss_gradient: Tensor) -> tuple[Tensor, None]:
        (logit_gradients,) = context.saved_tensors
        return logit_gradients.mul_(loss_gradient), None


def smoothed_cross_entropy(outputs: Tensor, table: Tensor, bias: Tensor, gold_ids: Tensor, smoothing: float) -> Tensor:
    """Returns the summed loss of the outputs [pieces, width], whose logits come from the table [vocabulary, width].

    Smoothing adds the gold logit's lead over the mean logit, which needs only the table's mean row.
    """
    table_lead = (outputs * (F.embedding(gold_ids, table) - table.mean(0))).sum()
    bias_lead = (bias[gold_ids] - bias.mean()).sum()
    lead = table_lead + bias_lead
    return _SummedCrossEntropy.apply(F.linear(outputs, table, bias), gold_ids) + smoothing * lead


def batch_loss(network: Network, batch: Batch, smoothing: float) -> Tensor:
    """Returns the loss, summed over the pieces of the batch's targets."""
    mask = batch["target_mask"]
    return smoothed_cross_entropy(network(batch)[mask], network.table, network.bias, batch["target"][mask], smoothing)
