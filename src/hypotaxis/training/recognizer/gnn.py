"""Syntax-GNN: gated graph convolutions over the tree's arcs and the word order (Marcheggiani and Titov 2017)."""

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.layers import shift
from hypotaxis.training.recognizer.tagger import Design, Tagger, heads_of

DEPTH = 3
KINDS = 5  # of neighbours: the word itself, its head, its dependents, the word before and the word after


class Convolution(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.norm, self.drop = nn.LayerNorm(design.wide), nn.Dropout(design.dropout)
        self.gates, self.mix = nn.Linear(design.wide, 2), nn.Linear(KINDS * design.wide, design.wide)

    def forward(self, x: Tensor, above: Tensor) -> Tensor:
        own = self.norm(x)
        down, up = self.gates(own).sigmoid().split(1, -1)  # how much passes along a word's arc, each way
        heard = [own, down * (above @ own), above.transpose(1, 2) @ (up * own), shift(own, -1, 1), shift(own, 1, 1)]
        return x + self.drop(self.mix(torch.cat(heard, -1)).relu())


class SyntaxGnn(Tagger):
    def __init__(self, design: Design) -> None:
        super().__init__(design, design.wide)
        self.layers, self.norm = nn.ModuleList(Convolution(design) for _ in range(DEPTH)), nn.LayerNorm(design.wide)

    def encode(self, x: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        above = heads_of(tree)
        for layer in self.layers:
            x = layer(x, above)
        return self.norm(x)
