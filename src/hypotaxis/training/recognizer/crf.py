"""The likelihood of a linear-chain CRF under hard constraints. Each layer of tags is a separate chain.

The functions share these arguments:
    scores: [layers, sentences, words, tags], very low where a tag is banned.
    transitions: [layers, 2, tags, tags], very low where a transition is banned. The first of the two matrices leads to
        a free word, and the second to one that is glued to the word before.
    glued: [layers, sentences, words].

A sentence starts as if after an O, which is tag 0.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.parsing.networks.packing import MASKED

MIN_TOTAL = 1e-300  # keeps the logarithm finite where no path is left


def log_partition(scores: Tensor, transitions: Tensor, glued: Tensor) -> Tensor:
    """Returns the log of the sum over all paths, [layers, sentences].

    This is the forward algorithm with scaling (Rabiner 1989): it multiplies probabilities and normalises them at each
    word, so that a step is one matrix product.
    """
    max_scores = scores.detach().amax(-1, keepdim=True)
    transition_weights = transitions.double().exp()
    emissions = (scores - max_scores).double().exp().unbind(2)
    free_and_glued = torch.cat(transition_weights.unbind(1), -1)
    alpha = torch.zeros_like(emissions[0])
    alpha[..., 0] = 1
    totals = []
    for emission, is_glued in zip(emissions, glued[..., None].unbind(2), strict=True):
        if_free, if_glued = (alpha @ free_and_glued).chunk(2, -1)
        alpha = torch.where(is_glued, if_glued, if_free) * emission
        total = alpha.sum(-1, keepdim=True).clamp(min=MIN_TOTAL)
        totals.append(total)
        alpha = alpha / total
    return torch.cat(totals, -1).log().sum(-1).float() + max_scores.sum((2, 3))


def previous_tags(tags: Tensor) -> Tensor:
    """Returns the tag before each word, which for the first word is O."""
    return F.pad(tags, (1, -1))


def path_score(scores: Tensor, transitions: Tensor, glued: Tensor, tags: Tensor) -> Tensor:
    """Returns the score [layers, sentences] of the path `tags`, which is [layers, sentences, words]."""
    layers = torch.arange(len(tags), device=tags.device)[:, None, None]
    emission_scores = scores.gather(-1, tags[..., None])[..., 0]
    transition_scores = transitions[layers, glued.long(), previous_tags(tags), tags]
    return (emission_scores + transition_scores).sum(-1)


def banning(scores: Tensor, allowed: Tensor) -> Tensor:
    """Returns the scores, made very low wherever they are not allowed."""
    return scores.masked_fill(~allowed, MASKED)
