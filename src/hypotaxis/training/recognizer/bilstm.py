"""The paper's network: a BiLSTM with self-attention. Without any of its parts, it is the plain BiLSTM-CRF."""

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.packing import MASKED
from hypotaxis.training.recognizer.tagger import GUIDES, Tagger, TaggerConfig

LSTM_LAYERS = 2
HEADS = 4
INITIAL_GUIDE_WEIGHT = 0.3
WINDOW_FACTOR = 2  # in a sentence of n words, a word attends to so many times √n words on each side


class GuidedAttention(nn.Module):
    """Self-attention within a window, which syntax draws towards some words."""

    def __init__(self, config: TaggerConfig) -> None:
        super().__init__()
        self.head_width = config.units // HEADS
        self.has_window = config.has("window")
        self.project = nn.Linear(config.state_width, 3 * config.units)
        self.merge = nn.Linear(config.units, config.state_width)
        self.guide = None
        if config.has("guidance"):
            self.guide = nn.Parameter(torch.full((GUIDES, HEADS), INITIAL_GUIDE_WEIGHT))

    def forward(self, states: Tensor, guides: Tensor) -> Tensor:
        projected = self.project(states).reshape(states.shape[0], states.shape[1], 3 * HEADS, self.head_width)
        query, key, value = projected.transpose(1, 2).split(HEADS, 1)  # each [sentences, HEADS, words, head_width]
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5  # [sentences, HEADS, words, words]
        if self.guide is not None:
            scores = scores + (guides @ self.guide).transpose(1, 2)[:, :, None]
        if self.has_window:
            positions = torch.arange(states.shape[1], device=states.device).float()
            squared_distances = (positions - positions[:, None]) ** 2
            length = positions[-1] + 1
            scores = scores + (squared_distances > WINDOW_FACTOR**2 * length).float() * MASKED
        attended = scores.softmax(-1) @ value
        return self.merge(attended.transpose(1, 2).flatten(2))


class BiLstmCrf(Tagger):
    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config, config.width)
        self.lstm = nn.LSTM(
            config.width, config.units, LSTM_LAYERS, batch_first=True, dropout=config.dropout, bidirectional=True
        )
        self.attention = GuidedAttention(config) if config.has("attention") else None

    def encode(self, embedded: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        states, _ = self.lstm(embedded)
        if self.attention is None:
            return states
        return states + self.attention(states, guides)
