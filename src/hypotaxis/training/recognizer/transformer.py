"""Syntax-Transformer: self-attention that is biased by two words' distance and by their kinship in the tree."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.networks.layers import MASKED, Block
from hypotaxis.training.recognizer.tagger import Design, Tagger, heads_of, pointing

DEPTH, HEADS, REACH = 2, 4, 16


def kinship(tree: Tensor) -> Tensor:
    """[sentences, words, words, 6]: whether the second is the first one's head, dependent, sibling, grandparent or
    grandchild, or is in its clause.
    """
    above, clause = heads_of(tree), pointing(tree[..., 1])
    below = above.transpose(1, 2)
    return torch.stack([above, below, above @ below, above @ above, below @ below, clause @ clause.transpose(1, 2)], -1)


class TreeAttention(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(design.wide, HEADS, design.dropout) for _ in range(DEPTH))
        self.distances = nn.Parameter(-torch.arange(-REACH, REACH + 1.0).abs()[:, None].repeat(1, DEPTH * HEADS) / 32)
        self.kin, self.norm = nn.Parameter(torch.rand(6, DEPTH * HEADS) / 2), nn.LayerNorm(design.wide)

    def forward(self, x: Tensor, tree: Tensor, mask: Tensor | None = None) -> Tensor:
        place = torch.arange(x.shape[1], device=x.device)
        biases = F.embedding((place - place[:, None]).clamp(-REACH, REACH) + REACH, self.distances)
        biases = 4 * (biases + kinship(tree) @ self.kin).permute(0, 3, 1, 2)
        biases = biases if mask is None else biases + ~mask[:, None, None] * MASKED
        for block, bias in zip(self.blocks, biases.split(HEADS, 1), strict=True):
            x = block(x, bias, mask)
        return self.norm(x)


class SyntaxTransformer(Tagger):
    def __init__(self, design: Design) -> None:
        super().__init__(design, design.wide)
        self.attention = TreeAttention(design)

    def encode(self, x: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        return self.attention(x, tree)
