"""The likelihood of a linear-chain CRF under hard constraints."""

import torch
from torch import Tensor

from hypotaxis.parsing.networks.layers import MASKED


def log_partition(scores: Tensor, transitions: Tensor, glued: Tensor) -> Tensor:
    """`scores` is [layers, sentences, words, tags] and `transitions` is [layers, free or glued, tags, tags], both
    very low where banned. `glued` is [layers, sentences, words]. A sentence starts as if after an O.
    """
    peak, steps = scores.detach().amax(-1, keepdim=True), transitions.double().exp()
    odds, totals = (scores - peak).double().exp().unbind(2), []
    both = torch.cat(steps.unbind(1), -1)
    paths = torch.zeros_like(odds[0]).index_fill(-1, scores.new_zeros(1, dtype=torch.long), 1)
    for own, glue in zip(odds, glued[..., None].unbind(2), strict=True):
        free, held = (paths @ both).chunk(2, -1)
        paths = torch.where(glue, held, free) * own
        totals.append(paths.sum(-1, keepdim=True).clamp(min=1e-300))
        paths = paths / totals[-1]
    return torch.cat(totals, -1).log().sum(-1).float() + peak.sum((2, 3))


def path_score(scores: Tensor, transitions: Tensor, glued: Tensor, tags: Tensor) -> Tensor:
    before, layer = torch.nn.functional.pad(tags, (1, -1)), torch.arange(len(tags), device=tags.device)[:, None, None]
    return (scores.gather(-1, tags[..., None])[..., 0] + transitions[layer, glued.long(), before, tags]).sum(-1)


def banning(values: Tensor, allowed: Tensor) -> Tensor:
    return values.masked_fill(~allowed, MASKED)
