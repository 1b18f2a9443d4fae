"""One network for both languages: atoms become words, and words get tags, heads, relations and alignment vectors.

The modules' attribute names are the keys of stored weights, and cannot change.
"""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.atoms import HASH_MODULUS, HASH_MULTIPLIER
from hypotaxis.parsing.dictionary import HINT_COUNT
from hypotaxis.parsing.engine import VECTOR_WIDTH
from hypotaxis.parsing.labels import Labels

MAX_DISTANCE = 48  # between two words; greater ones look alike
MASKED = -1e4
SCORER_WIDTH = 128  # of a word's projections for arcs, relations and tags

_WORD_EMBEDDING_WIDTH = 96
SECOND_HASH_DIVISOR = 131  # a word has two rows, so that two words seldom share both
_DISTANCE_GAIN = 8  # the biases by distance are stored divided by this, so that they learn faster
_TABLE_DEVIATION = 0.1


@dataclass(frozen=True)
class NetworkConfig:
    atom_width: int
    dilations: list[int]  # of the segmenter's convolutions
    width: int
    layers: int
    form_rows: int
    gram_rows: int
    word_rows: int
    dropout: float
    heads: int = 4


# A teacher's encoder knows the words, so its own tables are small.
TEACHER = NetworkConfig(
    atom_width=384, dilations=[1], width=384, layers=2, form_rows=8_191, gram_rows=1, word_rows=1, dropout=0.2
)


def shift(x: Tensor, by: int, axis: int) -> Tensor:
    """Returns a tensor in which position i along the axis has what stood at i + by, or zero."""
    return F.pad(x, (0, 0) * (x.dim() - 1 - axis) + (-by, by))


def distance_indices(length: int, device: torch.device, max_distance: int = MAX_DISTANCE) -> Tensor:
    """Returns [words, words]: the row for the distance from each word to each other, in a table of distances."""
    positions = torch.arange(length, device=device)
    return (positions - positions[:, None]).clamp(-max_distance, max_distance) + max_distance


class HashedEmbedding(nn.Embedding):
    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=_TABLE_DEVIATION)

    def forward(self, keys: Tensor) -> Tensor:
        return super().forward(keys % self.num_embeddings)


class Segmenter(nn.Module):
    """Convolutions over the atoms of all sentences end to end. Rows of zeros keep the sentences apart."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        table_sizes = [
            (config.form_rows, 64),
            (config.gram_rows, 32),  # bigrams
            (config.gram_rows, 16),  # trigrams
            (8_191, 32),  # prefixes
            (8_191, 32),  # suffixes
            (1_021, 16),  # shapes
        ]
        self.tables = nn.ModuleList(HashedEmbedding(rows, width) for rows, width in table_sizes)
        self.mix = nn.Linear(sum(width for _, width in table_sizes), config.atom_width)
        self.hints = HashedEmbedding(HINT_COUNT, config.atom_width)
        self.dilations = config.dilations
        self.norms = nn.ModuleList(nn.LayerNorm(config.atom_width) for _ in range(len(config.dilations) + 1))
        self.windows = nn.ModuleList(nn.Linear(3 * config.atom_width, config.atom_width) for _ in config.dilations)
        self.begins = nn.Linear(config.atom_width, 1)
        self.drop = nn.Dropout(config.dropout)

    def forward(self, atoms: Tensor, context: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Returns each atom's state [atoms, width], and the logit that a word begins at it [atoms]."""
        form, symbol, prefix, suffix, shape, hints = atoms.unbind(-1)
        bigram = (symbol * HASH_MULTIPLIER + shift(symbol, 1, 0)) % HASH_MODULUS
        trigram = bigram * HASH_MULTIPLIER + shift(symbol, 2, 0)
        keys = form, bigram, trigram, prefix, suffix, shape
        embeddings = torch.cat([table(key) for table, key in zip(self.tables, keys, strict=True)], -1)
        x = self.mix(self.drop(embeddings)[None]) + self.hints(hints)  # [1, atoms, width]
        if context is not None:
            x = x + context
        is_atom = (form > 0)[:, None].to(x.dtype)
        for norm, convolution, dilation in zip(self.norms, self.windows, self.dilations, strict=False):
            normed = norm(x) * is_atom
            window = torch.cat([shift(normed, -dilation, 1), normed, shift(normed, dilation, 1)], -1)
            x = x + self.drop(convolution(window).relu())
        x = self.norms[-1](x)
        return x.squeeze(0), self.begins(x).flatten()


class Block(nn.Module):
    """Attention with a bias by distance, then a feed-forward layer that sees a quarter of each neighbour."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.width = width
        self.before = nn.LayerNorm(width)
        self.between = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.up = nn.Linear(width, 2 * width)
        self.down = nn.Linear(2 * width, width)
        self.drop = nn.Dropout(dropout)

    def forward(self, x: Tensor, bias: Tensor, mask: Tensor | None) -> Tensor:
        head_width = self.width // self.heads
        projections = self.project(self.before(x)).reshape(x.shape[0], -1, 3 * self.heads, head_width)
        query, key, value = projections.transpose(1, 2).split(self.heads, 1)  # [sentences, heads, words, head width]
        attention = (query @ key.transpose(2, 3) * head_width**-0.5 + bias).softmax(-1)
        attended = (attention @ value).transpose(1, 2).reshape(x.shape[0], -1, self.width)
        x = x + self.drop(self.merge(attended))

        quarter = self.width // 4
        for_next, for_previous, for_itself = self.between(x).split([quarter, quarter, 2 * quarter], -1)
        if mask is not None:
            for_previous = for_previous * mask[..., None]
        window = torch.cat([shift(for_next, -1, 1), shift(for_previous, 1, 1), for_itself], -1)
        return x + self.drop(self.down(self.up(window).relu()))


def _initial_distance_biases(layers: int) -> Tensor:
    """Returns [distances, heads of all layers and one for arcs]. Heads start out looking near or far, to one side."""
    slopes = torch.tensor([0.5, -0.5, 0.05, -0.05] * layers + [0])
    signed_distances = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0)[:, None] * slopes
    return -signed_distances.abs().clamp(max=6) - 2.0 * (signed_distances < 0)


class ArcScorer(nn.Module):
    def __init__(self, config: NetworkConfig, labels: Labels) -> None:
        super().__init__()
        self.heads = config.heads
        self.words = HashedEmbedding(config.word_rows, _WORD_EMBEDDING_WIDTH)
        self.mix = nn.Linear(2 * config.atom_width + _WORD_EMBEDDING_WIDTH, config.width)
        self.blocks = nn.ModuleList(Block(config.width, config.heads, config.dropout) for _ in range(config.layers))
        self.distances = nn.Parameter(_initial_distance_biases(config.layers) / _DISTANCE_GAIN)
        self.norm = nn.LayerNorm(config.width)
        self.projection_widths = [SCORER_WIDTH] * 4 + [VECTOR_WIDTH, SCORER_WIDTH]
        self.project = nn.Linear(config.width, sum(self.projection_widths))
        self.tags = nn.Linear(SCORER_WIDTH, len(labels.tags))
        self.lemmas = nn.Linear(SCORER_WIDTH, len(labels.lemmas))
        self.drop = nn.Dropout(config.dropout)

    def forward(
        self, states: Tensor, first: Tensor, last: Tensor, keys: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """Reads words [sentences, words] that run from atom `first` to atom `last`. Only training pads and masks them.

        Returns the arc scores [sentences, dependents, heads], the labeller's two inputs, the alignment vectors, and
        the scores of tags and of lemma rules.
        """
        word_embeddings = self.words(keys) + self.words(keys // SECOND_HASH_DIVISOR)
        inputs = torch.cat([F.embedding(first, states), F.embedding(last, states), word_embeddings], -1)
        x = self.mix(self.drop(inputs)).float()
        by_distance = F.embedding(distance_indices(first.shape[1], x.device), self.distances * _DISTANCE_GAIN)
        biases = by_distance.permute(2, 0, 1)[None].split(self.heads, 1)  # each [1, heads, words, words]
        if mask is not None:
            biases = tuple(bias + ~mask[:, None, None] * MASKED for bias in biases)
        for block, bias in zip(self.blocks, biases, strict=False):
            x = block(x, bias, mask)
        projections = self.project(self.drop(self.norm(x)))
        arc_dep, arc_head, rel_dep, rel_head, vectors, lexical = projections.split(self.projection_widths, -1)
        arc_scores = arc_dep @ arc_head.transpose(1, 2) * SCORER_WIDTH**-0.5 + biases[-1][:, 0]
        return arc_scores, rel_dep, rel_head, vectors, self.tags(lexical), self.lemmas(lexical)


class Labeller(nn.Module):
    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self.side = nn.Embedding(3, SCORER_WIDTH)  # the head is to the left, the word itself, or to the right
        self.out = nn.Linear(2 * SCORER_WIDTH, len(labels.relations))

    def forward(self, rel_dep: Tensor, rel_head: Tensor, heads: Tensor) -> tuple[Tensor]:
        """Scores each word's relation to its head [sentences, words, relations]. The root is its own head."""
        sentence_count, word_count = heads.shape
        side = (heads - torch.arange(word_count, device=heads.device)).sign() + 1
        head_rows = heads + torch.arange(sentence_count, device=heads.device)[:, None] * word_count
        of_head = F.embedding(head_rows, rel_head.flatten(0, 1))
        return (self.out(torch.cat([(rel_dep + of_head + self.side(side)).relu(), rel_dep * of_head], -1)),)
