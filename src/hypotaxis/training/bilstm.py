"""The recogniser's network: a BiLSTM with self-attention, which scores tags for a CRF. Sentences come unpadded."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.recognition.decoding import inside, moves
from hypotaxis.recognition.features import FEATURES, FORMS
from hypotaxis.recognition.spans import DEPTHS, KINDS, LAYERS, TAGS
from hypotaxis.training.crf import banning, log_partition, path_score
from hypotaxis.training.network import HIDDEN

HEADS = 4
MASKED = 0.1  # share of words whose tag, or relation, is hidden for an auxiliary task
_OF_RELATION = [name == "relation" or name.endswith("phrase") or name.startswith("constr") for name in FEATURES]


@dataclass(frozen=True)
class Design:
    width: int  # of the input to the LSTM
    units: int  # in each direction
    dropout: float
    vector_width: int
    without: frozenset[str] = frozenset()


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
            scores = scores + ((place - place[:, None]) ** 2 > 4 * (place[-1] + 1)).float() * HIDDEN
        return self.merge((scores.softmax(-1) @ value).transpose(1, 2).flatten(2))


class BiLstmCrf(nn.Module):
    origins: Tensor
    moves: Tensor

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, wide, sizes = design, 2 * design.units, list(FEATURES.values())
        self.hashed = "vectors" in design.without
        self.words = nn.Embedding(FORMS, design.width) if self.hashed else nn.Linear(design.vector_width, design.width)
        self.features = None if "features" in design.without else nn.Embedding(sum(sizes), design.width)
        for table in (own for own in self.children() if isinstance(own, nn.Embedding)):
            nn.init.normal_(table.weight, std=0.1)
        self.lstm = nn.LSTM(design.width, design.units, 2, batch_first=True, dropout=design.dropout, bidirectional=True)
        self.attention = None if "attention" in design.without else Attention(design)
        self.out, self.drop = nn.Linear(wide, LAYERS * TAGS + 1), nn.Dropout(design.dropout)
        self.auxiliary = nn.ModuleList(nn.Linear(wide, FEATURES[name]) for name in ("tag", "relation"))
        self.transitions = nn.Parameter(torch.zeros(LAYERS, TAGS, TAGS))
        self.register_buffer("origins", torch.tensor(np.cumsum([0, *sizes[:-1]])), persistent=False)
        self.register_buffer(
            "moves", torch.from_numpy(moves(TAGS) | ("constraints" in design.without)), persistent=False
        )

    def trained(self) -> dict[str, nn.Parameter]:
        return dict(self.named_parameters())

    def states(self, words: Tensor, features: Tensor, guides: Tensor) -> Tensor:
        x = self.words(words) * (1 if self.hashed else 4)
        if self.features is not None:
            x = x + self.features(features.permute(2, 0, 1) + self.origins[:, None, None]).sum(0)
        x = self.lstm(self.drop(x))[0]
        return self.drop(x if self.attention is None else x + self.attention(x, guides))

    def _outputs(self, states: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.out(states)
        return scores[..., 1:].reshape(states.shape[0], -1, LAYERS, TAGS), scores[..., 0]

    def forward(self, words: Tensor, features: Tensor, guides: Tensor) -> tuple[Tensor, Tensor]:
        """Tag scores [sentences, words, LAYERS, TAGS], and the logit that each word is shifted."""
        return self._outputs(self.states(words, features, guides))

    def loss(self, words: Tensor, features: Tensor, guides: Tensor, tags: Tensor, glued: Tensor) -> Tensor:
        """Summed over the words."""
        masks = torch.rand(2, *glued.shape, device=glued.device) < MASKED * ("auxiliary" not in self.design.without)
        shown = features.masked_fill(masks[1, ..., None] & features.new_tensor(_OF_RELATION).bool(), 0)
        shown[..., 0] *= ~masks[0]
        states = self.states(words, shown, guides)
        scores, shifted = self._outputs(states)
        loss = self._crf_loss(scores.permute(2, 0, 1, 3), tags.permute(2, 0, 1), glued)
        loss = loss + F.binary_cross_entropy_with_logits(shifted, (tags[..., DEPTHS] > 0).float(), reduction="sum")
        for at, (head, mask) in enumerate(zip(self.auxiliary, masks, strict=True)):
            loss = loss + 0.3 * F.cross_entropy(head(states[mask]), features[..., at][mask], reduction="sum")
        return loss

    def _crf_loss(self, scores: Tensor, tags: Tensor, glued: Tensor) -> Tensor:
        """Each layer of constructions is conditioned on the true layer above it."""
        allowed = np.arange(TAGS) < np.array([1 + 2 * len(kinds) for kinds in KINDS])[:, None, None, None]
        allowed = np.broadcast_to(allowed, scores.shape).copy()
        if "constraints" not in self.design.without:
            allowed[1:DEPTHS] &= inside(tags[: DEPTHS - 1].cpu().numpy(), TAGS)
        # The labels may come from another tree than the input's; a constraint that they break is lifted.
        scores = banning(scores, torch.from_numpy(allowed).to(scores.device).scatter(-1, tags[..., None], True))
        glued = glued & self.moves[1, F.pad(tags, (1, -1)), tags]
        transitions = banning(4 * self.transitions[:, None].expand(-1, 2, -1, -1), self.moves)
        return (log_partition(scores, transitions, glued) - path_score(scores, transitions, glued, tags)).sum()
