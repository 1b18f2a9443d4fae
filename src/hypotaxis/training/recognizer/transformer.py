"""Syntax-Transformer: self-attention that is biased by two words' distance and by their kinship in the tree."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.networks.layers import Block
from hypotaxis.parsing.networks.packing import Packing
from hypotaxis.training.recognizer.tagger import Tagger, TaggerConfig, head_matrix, same_clause_matrix

BLOCKS = 2
HEADS = 4
KINSHIPS = 6
MAX_DISTANCE = 16  # words that are further apart share a bias
BIAS_SCALE = 4  # the biases are so many times their parameters, and so learn that much faster


def kinship(tree: Tensor) -> Tensor:
    """Returns [sentences, words, words, KINSHIPS], which tells what the second word is to the first.

    It may be its head, dependent, sibling, grandparent or grandchild, and it may be in its clause.
    """
    heads = head_matrix(tree)
    dependents = heads.transpose(1, 2)
    siblings = heads @ dependents
    grandparents = heads @ heads
    grandchildren = dependents @ dependents
    return torch.stack([heads, dependents, siblings, grandparents, grandchildren, same_clause_matrix(tree)], -1)


class TreeAttention(nn.Module):
    """Transformer blocks in which each head learns a bias for each distance and for each kinship."""

    def __init__(self, config: TaggerConfig) -> None:
        super().__init__()
        width = config.state_width
        self.blocks = nn.ModuleList(Block(width, HEADS, config.dropout, width, 2 * width) for _ in range(BLOCKS))
        # At first, every head prefers near words and kin.
        distances = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0).abs()
        self.distances = nn.Parameter(-distances[:, None].repeat(1, BLOCKS * HEADS) / (2 * MAX_DISTANCE))
        self.kin = nn.Parameter(torch.rand(KINSHIPS, BLOCKS * HEADS) / 2)
        self.norm = nn.LayerNorm(config.state_width)

    def forward(self, states: Tensor, tree: Tensor, mask: Tensor | None = None) -> Tensor:
        """`states` is [sentences, words, state_width]. `mask` is [sentences, words], and False at padding."""
        positions = torch.arange(states.shape[1], device=states.device)
        offsets = (positions - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE)
        biases = F.embedding(offsets + MAX_DISTANCE, self.distances) + kinship(tree) @ self.kin
        biases = BIAS_SCALE * biases.permute(0, 3, 1, 2)  # [sentences, BLOCKS * HEADS, words, words]
        packing = Packing(torch.ones_like(states[..., 0], dtype=torch.bool) if mask is None else mask, HEADS)
        states = packing.packed(states)
        for block, bias in zip(self.blocks, biases.split(HEADS, 1), strict=True):
            states = block(states, bias, packing)
        return packing.padded(self.norm(states))


class SyntaxTransformer(Tagger):
    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config, config.state_width)
        self.attention = TreeAttention(config)

    def encode(self, embedded: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        return self.attention(embedded, tree)
