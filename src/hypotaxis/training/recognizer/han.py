"""HAN-Syntax: attention pools words into the tree's clauses, and clauses into the sentence (Yang and others 2016).

Each word stands for its clause, so that no shape depends on the number of clauses.
"""

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.layers import MASKED
from hypotaxis.training.recognizer.tagger import Design, Tagger, pointing


class Level(nn.Module):
    """A BiLSTM, and for each word the weighted mean of its states over the word's members."""

    def __init__(self, width: int, design: Design) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, design.units, batch_first=True, bidirectional=True)
        self.weigh = nn.Sequential(nn.Linear(design.wide, design.units), nn.Tanh(), nn.Linear(design.units, 1))

    def forward(self, x: Tensor, members: Tensor) -> tuple[Tensor, Tensor]:
        states = self.lstm(x)[0]
        return states, (self.weigh(states).transpose(1, 2) + (1 - members) * MASKED).softmax(-1) @ states


class HanSyntax(Tagger):
    def __init__(self, design: Design) -> None:
        super().__init__(design, design.width)
        self.lower, self.upper = Level(design.width, design), Level(design.wide, design)
        self.mix = nn.Linear(4 * design.wide, design.wide)

    def encode(self, x: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        top = pointing(tree[..., 1])
        words, clause = self.lower(x, top @ top.transpose(1, 2))
        clauses, sentence = self.upper(self.drop(clause), (tree[:, None, :, 1] == 0).float())
        return words + self.mix(torch.cat([words, clause, clauses, sentence.expand_as(words)], -1)).relu()
