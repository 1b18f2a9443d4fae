"""Syntax-GNN: gated graph convolutions over the tree's arcs and the word order (Marcheggiani and Titov 2017)."""

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.packing import shift
from hypotaxis.training.recognizer.tagger import Tagger, TaggerConfig, head_matrix

CONVOLUTIONS = 3
NEIGHBOUR_KINDS = 5  # the word itself, its head, its dependents, and the words on its two sides


class GraphConvolution(nn.Module):
    def __init__(self, config: TaggerConfig) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.state_width)
        self.dropout = nn.Dropout(config.dropout)
        self.gates = nn.Linear(config.state_width, 2)  # how much passes down and up the arc above a word
        self.mix = nn.Linear(NEIGHBOUR_KINDS * config.state_width, config.state_width)

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        """`states` is [sentences, words, state_width], and `heads` is the tree's `head_matrix`."""
        normalized = self.norm(states)
        down_gate, up_gate = self.gates(normalized).sigmoid().split(1, -1)
        from_head = down_gate * (heads @ normalized)
        from_dependents = heads.transpose(1, 2) @ (up_gate * normalized)
        messages = [normalized, from_head, from_dependents, shift(normalized, -1, 1), shift(normalized, 1, 1)]
        return states + self.dropout(self.mix(torch.cat(messages, -1)).relu())


class SyntaxGnn(Tagger):
    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config, config.state_width)
        self.layers = nn.ModuleList(GraphConvolution(config) for _ in range(CONVOLUTIONS))
        self.norm = nn.LayerNorm(config.state_width)

    def encode(self, embedded: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        heads = head_matrix(tree)
        states = embedded
        for layer in self.layers:
            states = layer(states, heads)
        return self.norm(states)
