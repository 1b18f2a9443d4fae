"""One network for both languages: atoms become words, and words get tags, heads, relations and alignment vectors.

The modules' attribute names are the keys of stored weights, and cannot change.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from hypotaxis.parsing.atoms import HASH_MODULUS, HASH_MULTIPLIER
from hypotaxis.parsing.dictionary import HINT_COUNT
from hypotaxis.parsing.engine import VECTOR_WIDTH
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.networks.packing import QUARTERS, Packing, WindowLinear, shift, take

MAX_DISTANCE = 48  # between two words; greater ones look alike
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
    attention_width: int | None = None  # of all heads together; by default, `width`
    hidden_width: int | None = None  # of the feed-forward layers; by default, twice `width`
    scorer_per_language: bool = False  # twice the weights for the same work, since a sentence passes through one

    @property
    def block_widths(self) -> tuple[int, int]:
        return self.attention_width or self.width, self.hidden_width or 2 * self.width


# A teacher's encoder knows the words, so its own tables are small.
TEACHER = NetworkConfig(
    atom_width=384, dilations=[1], width=384, layers=2, form_rows=8_191, gram_rows=1, word_rows=1, dropout=0.2
)


def distance_biases(table: Tensor, length: int) -> Tensor:
    """Turns [heads, distances from -MAX_DISTANCE to MAX_DISTANCE] into [heads, length, length], from word to word.

    Each word's row is the previous word's, moved by one. So one long row is repeated, and read in lines that are one
    shorter, which copies whole runs where a lookup would copy single numbers.
    """
    distances = (torch.arange(2 * length + 1, device=table.device) - length).clamp(-MAX_DISTANCE, MAX_DISTANCE)
    repeated = table.index_select(1, distances + MAX_DISTANCE).repeat(1, length)
    return repeated[:, : 2 * length * length].reshape(len(table), length, -1)[:, :, length:]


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
        self.windows = nn.ModuleList(
            WindowLinear(3 * config.atom_width, config.atom_width, config.atom_width) for _ in config.dilations
        )
        self.begins = nn.Linear(config.atom_width, 1)
        self.drop = nn.Dropout(config.dropout)

    def forward(self, atoms: Tensor, context: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Returns each atom's state [atoms, width], and the logit that a word begins at it [atoms]."""
        form, symbol, prefix, suffix, shape, hints = atoms.unbind(-1)
        bigram = (symbol * HASH_MULTIPLIER + shift(symbol, 1, 0)) % HASH_MODULUS
        trigram = bigram * HASH_MULTIPLIER + shift(symbol, 2, 0)
        keys = form, bigram, trigram, prefix, suffix, shape
        embeddings = torch.cat([table(key) for table, key in zip(self.tables, keys, strict=True)], -1)
        x = self.mix(self.drop(embeddings)) + self.hints(hints)
        if context is not None:
            x = x + context
        rows = (torch.arange(form.shape[0], device=form.device) + 1) * form.sign()  # a gap reads as the row of zeros
        for norm, convolution, dilation in zip(self.norms, self.windows, self.dilations, strict=False):
            window = torch.stack([shift(rows, -dilation, 0), rows, shift(rows, dilation, 0)], 1)
            x = x + self.drop(convolution(norm(x), window).relu())
        x = self.norms[-1](x)
        return x, self.begins(x).flatten()


class Block(nn.Module):
    """Attention with a bias by distance, then a feed-forward layer that sees a quarter of each neighbour."""

    def __init__(self, width: int, heads: int, dropout: float, attention_width: int, hidden_width: int) -> None:
        super().__init__()
        self.head_width = attention_width // heads
        self.before = nn.LayerNorm(width)
        self.between = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * attention_width)
        self.merge = nn.Linear(attention_width, width)
        self.up = WindowLinear(width, hidden_width, width // QUARTERS)
        self.down = nn.Linear(hidden_width, width)
        self.drop = nn.Dropout(dropout)

    def forward(self, x: Tensor, bias: Tensor, packing: Packing) -> Tensor:
        """Takes the words' states end to end [words, width], and a bias for [sentences, heads, length, length]."""
        query, key, value = packing.split_heads(self.project(self.before(x)), self.head_width)
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5 + bias + packing.padding_bias
        x = x + self.drop(self.merge(packing.join_heads(scores.softmax(-1) @ value, self.head_width)))
        return x + self.drop(self.down(self.up(self.between(x), packing.neighbours).relu()))


def _initial_distance_biases(layers: int) -> Tensor:
    """Returns [distances, heads of all layers and one for arcs]. Heads start out looking near or far, to one side."""
    slopes = torch.tensor([0.5, -0.5, 0.05, -0.05] * layers + [0])
    signed_distances = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0)[:, None] * slopes
    return -signed_distances.abs().clamp(max=6) - 2.0 * (signed_distances < 0)


class ArcScorer(nn.Module):
    def __init__(self, config: NetworkConfig, labels: Labels, words: HashedEmbedding | None = None) -> None:
        """`words` is the table of another scorer, to be shared with it."""
        super().__init__()
        self.heads = config.heads
        self.words = words or HashedEmbedding(config.word_rows, _WORD_EMBEDDING_WIDTH)
        self.mix = nn.Linear(2 * config.atom_width + _WORD_EMBEDDING_WIDTH, config.width)
        self.blocks = nn.ModuleList(
            Block(config.width, config.heads, config.dropout, *config.block_widths) for _ in range(config.layers)
        )
        self.distances = nn.Parameter(_initial_distance_biases(config.layers) / _DISTANCE_GAIN)
        self.norm = nn.LayerNorm(config.width)
        self.projection_widths = [SCORER_WIDTH] * 4 + [VECTOR_WIDTH, SCORER_WIDTH]
        self.project = nn.Linear(config.width, sum(self.projection_widths))
        self.tags = nn.Linear(SCORER_WIDTH, len(labels.tags))
        self.lemmas = nn.Linear(SCORER_WIDTH, len(labels.lemmas))
        self.drop = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, first: Tensor, last: Tensor, keys: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        """Reads words [sentences, length] that run from atom `first` to atom `last`. `mask` is False at padding.

        Returns the arc scores [sentences, dependents, heads]. Then, for the words end to end, the labeller's two
        inputs, the alignment vectors, and the scores of tags and of lemma rules.
        """
        packing = Packing(mask, self.heads)
        first, last, keys = map(packing.packed, (first, last, keys))
        word_embeddings = self.words(keys) + self.words(keys // SECOND_HASH_DIVISOR)
        x = self.mix(self.drop(torch.cat([take(states, first), take(states, last), word_embeddings], -1))).float()
        biases = distance_biases(self.distances.T * _DISTANCE_GAIN, mask.shape[1])
        biases = biases.split([self.heads] * len(self.blocks) + [1])
        for block, bias in zip(self.blocks, biases, strict=False):
            x = block(x, bias, packing)
        projections = self.project(self.drop(self.norm(x)))
        arc_dep, arc_head, rel_dep, rel_head, vectors, lexical = projections.split(self.projection_widths, -1)
        arc_scores = packing.padded(arc_dep) @ packing.padded(arc_head).transpose(1, 2) * SCORER_WIDTH**-0.5
        arc_scores = arc_scores + biases[-1] + packing.padding_bias.flatten(0, 1)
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
        of_head = take(rel_head.flatten(0, 1), head_rows)
        return (self.out(torch.cat([(rel_dep + of_head + self.side(side)).relu(), rel_dep * of_head], -1)),)
