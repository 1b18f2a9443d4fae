"""The paper's network: a BiLSTM with self-attention. Without any of its parts, it is the plain BiLSTM-CRF."""

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.layers import MASKED
from hypotaxis.training.recognizer.tagger import Design, Tagger

HEADS = 4


class Attention(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.size, self.windowed = design.units // HEADS, "window" not in design.without
        self.project, self.merge = (
            nn.Linear(2 * design.units, 3 * design.units),
            nn.Linear(design.units, 2 * design.units),
        )
        self.guide = None if "guidance" in design.without else nn.Parameter(torch.full((3, HEADS), 0.3))

    def forward(self, x: Tensor, guides: Tensor) -> Tensor:
        parts = self.project(x).reshape(x.shape[0], x.shape[1], 3 * HEADS, self.size)
        query, key, value = parts.transpose(1, 2).split(HEADS, 1)
        scores = query @ key.transpose(2, 3) * self.size**-0.5
        if self.guide is not None:
            scores = scores + (guides @ self.guide).transpose(1, 2)[:, :, None]
        if self.windowed:  # 2√n words to each side
            place = torch.arange(x.shape[1], device=x.device).float()
            scores = scores + ((place - place[:, None]) ** 2 > 4 * (place[-1] + 1)).float() * MASKED
        return self.merge((scores.softmax(-1) @ value).transpose(1, 2).flatten(2))


class BiLstmCrf(Tagger):
    def __init__(self, design: Design) -> None:
        super().__init__(design, design.width)
        self.lstm = nn.LSTM(design.width, design.units, 2, batch_first=True, dropout=design.dropout, bidirectional=True)
        self.attention = None if "attention" in design.without else Attention(design)

    def encode(self, x: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        x = self.lstm(x)[0]
        return x if self.attention is None else x + self.attention(x, guides)
