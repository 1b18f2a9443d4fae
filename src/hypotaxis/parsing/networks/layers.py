"""One network for both languages: atoms become words, and words get tags, heads, relations and alignment vectors."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.atoms import PRIME
from hypotaxis.parsing.dictionary import HINTS
from hypotaxis.parsing.engine import VECTOR_WIDTH
from hypotaxis.parsing.labels import Labels

REACH = 48  # distances beyond this look alike
MASKED = -1e4


@dataclass(frozen=True)
class NetworkConfig:
    atom_width: int
    dilations: list[int]
    width: int
    layers: int
    form_rows: int
    gram_rows: int
    word_rows: int
    dropout: float
    heads: int = 4


TEACHER = NetworkConfig(384, [1], 384, 2, 8_191, 1, 1, 0.2)


def shift(x: Tensor, by: int, axis: int) -> Tensor:
    """Along the axis, place i gets what stood at i + by, or zero."""
    return F.pad(x, (0, 0) * (x.dim() - 1 - axis) + (-by, by))


class HashedEmbedding(nn.Embedding):
    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.1)

    def forward(self, keys: Tensor) -> Tensor:
        return super().forward(keys % self.num_embeddings)


class Segmenter(nn.Module):
    """Convolutions over the atoms of all sentences end to end; rows of zeros keep the sentences apart."""

    def __init__(self, shape: NetworkConfig) -> None:
        super().__init__()
        sizes = (shape.form_rows, 64), (shape.gram_rows, 32), (shape.gram_rows, 16), (8191, 32), (8191, 32), (1021, 16)
        self.tables = nn.ModuleList(HashedEmbedding(*size) for size in sizes)
        self.mix = nn.Linear(sum(width for _, width in sizes), shape.atom_width)
        self.hints = HashedEmbedding(HINTS, shape.atom_width)
        self.dilations = shape.dilations
        self.norms = nn.ModuleList(nn.LayerNorm(shape.atom_width) for _ in range(len(shape.dilations) + 1))
        self.windows = nn.ModuleList(nn.Linear(3 * shape.atom_width, shape.atom_width) for _ in shape.dilations)
        self.begins = nn.Linear(shape.atom_width, 1)
        self.drop = nn.Dropout(shape.dropout)

    def forward(self, atoms: Tensor, context: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each atom's state [atoms, width], and the logit that a word begins at it [atoms]."""
        form, symbol, prefix, suffix, shape, hints = atoms.unbind(-1)
        pair = (symbol * 1_000_003 + shift(symbol, 1, 0)) % PRIME
        keys = form, pair, pair * 1_000_003 + shift(symbol, 2, 0), prefix, suffix, shape
        x = torch.cat([table(key) for table, key in zip(self.tables, keys, strict=True)], -1)
        x = self.mix(self.drop(x)[None]) + self.hints(hints)
        x = x if context is None else x + context
        present = (form > 0)[:, None].to(x.dtype)
        for norm, window, by in zip(self.norms, self.windows, self.dilations, strict=False):
            y = norm(x) * present
            x = x + self.drop(window(torch.cat([shift(y, -by, 1), y, shift(y, by, 1)], -1)).relu())
        x = self.norms[-1](x)
        return x.squeeze(0), self.begins(x).flatten()


class Block(nn.Module):
    """Attention with a bias by distance, then a feed-forward layer that sees a quarter of each neighbour."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.width = heads, width
        self.before, self.between = nn.LayerNorm(width), nn.LayerNorm(width)
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)
        self.drop = nn.Dropout(dropout)

    def forward(self, x: Tensor, bias: Tensor, mask: Tensor | None) -> Tensor:
        size, quarter = self.width // self.heads, self.width // 4
        parts = self.project(self.before(x)).reshape(x.shape[0], -1, 3 * self.heads, size)
        query, key, value = parts.transpose(1, 2).split(self.heads, 1)  # [sentences, heads, words, size]
        seen = (query @ key.transpose(2, 3) * size**-0.5 + bias).softmax(-1) @ value
        x = x + self.drop(self.merge(seen.transpose(1, 2).reshape(x.shape[0], -1, self.width)))
        left, right, own = self.between(x).split([quarter, quarter, 2 * quarter], -1)
        right = right if mask is None else right * mask[..., None]
        near = torch.cat([shift(left, -1, 1), shift(right, 1, 1), own], -1)
        return x + self.drop(self.down(self.up(near).relu()))


class ArcScorer(nn.Module):
    def __init__(self, shape: NetworkConfig, labels: Labels) -> None:
        super().__init__()
        self.heads = shape.heads
        self.words = HashedEmbedding(shape.word_rows, 96)
        self.mix = nn.Linear(2 * shape.atom_width + 96, shape.width)
        self.blocks = nn.ModuleList(Block(shape.width, shape.heads, shape.dropout) for _ in range(shape.layers))
        # Attention heads start out looking near or far, left or right.
        leaning = torch.arange(-REACH, REACH + 1.0)[:, None] * torch.tensor(
            [0.5, -0.5, 0.05, -0.05] * shape.layers + [0]
        )
        self.distances = nn.Parameter((-leaning.abs().clamp(max=6) - 2.0 * (leaning < 0)) / 8)
        self.norm = nn.LayerNorm(shape.width)
        self.sizes = [128, 128, 128, 128, VECTOR_WIDTH, 128]
        self.project = nn.Linear(shape.width, sum(self.sizes))
        self.tags, self.lemmas = nn.Linear(128, len(labels.tags)), nn.Linear(128, len(labels.lemmas))
        self.drop = nn.Dropout(shape.dropout)

    def forward(
        self, states: Tensor, first: Tensor, last: Tensor, keys: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """Words [sentences, words] run from atom `first` to atom `last`. Only training pads them, and has a mask."""
        parts = [F.embedding(first, states), F.embedding(last, states), self.words(keys) + self.words(keys // 131)]
        x = self.mix(self.drop(torch.cat(parts, -1))).float()
        place = torch.arange(first.shape[1], device=x.device)
        distance = (place - place[:, None]).clamp(-REACH, REACH) + REACH
        biases = F.embedding(distance, self.distances * 8).permute(2, 0, 1)[None].split(self.heads, 1)
        if mask is not None:
            biases = tuple(bias + ~mask[:, None, None] * MASKED for bias in biases)
        for block, bias in zip(self.blocks, biases, strict=False):
            x = block(x, bias, mask)
        seeks, offers, below, above, vectors, word = self.project(self.drop(self.norm(x))).split(self.sizes, -1)
        arcs = seeks @ offers.transpose(1, 2) * 128**-0.5 + biases[-1][:, 0]  # [sentences, dependents, heads]
        return arcs, below, above, vectors, self.tags(word), self.lemmas(word)


class Labeller(nn.Module):
    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self.side, self.out = nn.Embedding(3, 128), nn.Linear(256, len(labels.relations))

    def forward(self, below: Tensor, above: Tensor, heads: Tensor) -> tuple[Tensor]:
        """Scores of each word's relation to its head. The root is its own head."""
        side = (heads - torch.arange(heads.shape[1], device=heads.device)).sign() + 1
        rows = heads + torch.arange(heads.shape[0], device=heads.device)[:, None] * heads.shape[1]
        head = F.embedding(rows, above.flatten(0, 1))
        return (self.out(torch.cat([(below + head + self.side(side)).relu(), below * head], -1)),)
