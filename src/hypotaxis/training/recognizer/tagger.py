"""What all architectures share: the input, the output and the CRF. A batch's sentences are equally long."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.core.arrays import Array
from hypotaxis.recognition.decoding import allowed_transitions, inside
from hypotaxis.recognition.features import FEATURES, FORMS
from hypotaxis.recognition.spans import DEPTHS, KINDS, LAYERS, TAGS
from hypotaxis.training.recognizer.crf import banning, log_partition, path_score
from hypotaxis.training.recognizer.examples import Batch, Examples

INPUTS = "words", "features", "guides", "tree"
MASKED = 0.1  # share of words whose tag, or relation, is hidden for an auxiliary task
_OF_RELATION = [name == "relation" or name.endswith("phrase") or name.startswith("constr") for name in FEATURES]


@dataclass(frozen=True)
class Design:
    width: int  # of the input to an LSTM
    units: int  # in each of its directions; every encoder's states are twice as wide
    dropout: float
    vector_width: int
    without: frozenset[str] = frozenset()
    architecture: str = "optimized"
    encoder: str | None = None  # the pretrained one

    @property
    def wide(self) -> int:
        return 2 * self.units


def table(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(rows, width) * 0.1, freeze=False)


class Features(nn.Module):
    """The sum of a vector for each of a word's features."""

    origins: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        sizes = list(FEATURES.values())
        self.table = table(sum(sizes), width)
        self.register_buffer("origins", torch.tensor(np.cumsum([0, *sizes[:-1]])), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        return self.table(features.permute(2, 0, 1) + self.origins[:, None, None]).sum(0)


def pointing(reach: Tensor) -> Tensor:
    """[sentences, words, words]: 1 where the second word stands so far from the first."""
    place = torch.arange(reach.shape[1], device=reach.device)
    return ((place + reach)[..., None] == place).float()


def heads_of(tree: Tensor) -> Tensor:
    """[sentences, words, words]: 1 where the second word is the first one's head."""
    return pointing(tree[..., 0]) * (tree[..., :1] != 0).float()


class Tagger(nn.Module):
    moves: Tensor

    def __init__(self, design: Design, width: int) -> None:
        """`width` is that of the encoder's input."""
        super().__init__()
        self.design, self.hashed = design, "vectors" in design.without
        self.words = table(FORMS, width) if self.hashed else nn.Linear(design.vector_width, width)
        self.features = None if "features" in design.without else Features(width)
        self.out, self.drop = nn.Linear(design.wide, LAYERS * TAGS + 1), nn.Dropout(design.dropout)
        self.auxiliary = nn.ModuleList(nn.Linear(design.wide, FEATURES[name]) for name in ("tag", "relation"))
        self.transitions = nn.Parameter(torch.zeros(LAYERS, TAGS, TAGS))
        self.register_buffer(
            "moves", torch.from_numpy(allowed_transitions(TAGS) | ("constraints" in design.without)), persistent=False
        )

    def encode(self, x: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        """[sentences, words, design.wide]"""
        raise NotImplementedError

    def batch(self, examples: Examples, chosen: Array) -> Batch:
        batch = examples.batch(chosen)
        return batch | {"words": batch["forms" if self.hashed else "vectors"]}

    def further_loss(self, states: Tensor, examples: Examples, chosen: Array) -> Tensor | float:
        """What an architecture learns besides."""
        return 0.0

    def save_reader(self, folder: Path) -> None:
        """Writes what turns text into its `words`, where that is not the parser."""

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def groups(self) -> list[tuple[list[nn.Parameter], float]]:
        """The weights, with their shares of the learning rate."""
        return [(list(self.parameters()), 1)]

    def states(self, words: Tensor, features: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        x = self.words(words) * (1 if self.hashed else 4)
        x = x if self.features is None else x + self.features(features)
        return self.drop(self.encode(self.drop(x), guides, tree))

    def _outputs(self, states: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.out(states)
        return scores[..., 1:].reshape(states.shape[0], -1, LAYERS, TAGS), scores[..., 0]

    def forward(self, words: Tensor, features: Tensor, guides: Tensor, tree: Tensor) -> tuple[Tensor, Tensor]:
        """Tag scores [sentences, words, LAYERS, TAGS], and the logit that each word is shifted."""
        return self._outputs(self.states(words, features, guides, tree))

    def loss(self, examples: Examples, chosen: Array) -> Tensor:
        """Summed over the words. Outside training, it is that of the labels alone."""
        batch = self.batch(examples, chosen)
        features, tags, glued = batch["features"], batch["tags"], batch["glued"]
        auxiliary = self.training and "auxiliary" not in self.design.without
        masks = torch.rand(2, *glued.shape, device=glued.device) < MASKED * auxiliary
        shown = features.masked_fill(masks[1, ..., None] & features.new_tensor(_OF_RELATION).bool(), 0)
        shown[..., 0] *= ~masks[0]
        states = self.states(batch["words"], shown, batch["guides"], batch["tree"])
        scores, shifted = self._outputs(states)
        loss = self._crf_loss(scores.permute(2, 0, 1, 3), tags.permute(2, 0, 1), glued)
        loss = loss + F.binary_cross_entropy_with_logits(shifted, (tags[..., DEPTHS] > 0).float(), reduction="sum")
        for at, (head, mask) in enumerate(zip(self.auxiliary, masks, strict=True) if auxiliary else ()):
            loss = loss + 0.3 * F.cross_entropy(head(states[mask]), features[..., at][mask], reduction="sum")
        return loss + (self.further_loss(states, examples, chosen) if self.training else 0)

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
