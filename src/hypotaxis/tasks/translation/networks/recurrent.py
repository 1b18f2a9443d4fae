"""The LSTM encoder-decoder: plain, with additive attention, and with that attention biased by distance in the tree."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.tasks.translation.manifest import ModelConfig
from hypotaxis.tasks.translation.networks.base import Network
from hypotaxis.tasks.translation.networks.piece_trees import PIECE_RELATIONS

ATTENTION_WIDTH = 64
_MATCH_INITIAL_SCALE = 0.3
_EMBEDDING_RESIDUAL = 0.3  # the weight of a piece's embedding in its encoding
_INITIAL_PULL = -0.5
_LOG_SCALE = 3  # the degrees are few and their gradients small, so their steps are made longer
_MASKED_SCORE = -1e4


class Memory(NamedTuple):
    """What the decoder has of the sources. A tensor that the architecture does not use is [sentences, 0]."""

    encodings: Tensor  # [sentences, pieces, width]
    summary: Tensor  # [sentences, width]: the last outputs of both directions
    keys: Tensor  # [sentences, pieces, ATTENTION_WIDTH]
    padding_bias: Tensor  # [sentences, 1, pieces], added to the attention scores
    distances: Tensor  # [sentences, pieces, pieces]


class State(NamedTuple):
    lower: Tensor  # [sentences, 2, width]: a layer's output and its cell
    upper: Tensor
    focus: Tensor  # [sentences, pieces]: the last step's attention, before the tree biased it


def tree_distances(heads: Tensor, arc_lengths: Tensor) -> Tensor:
    """Returns [sentences, pieces, pieces]: the summed lengths of the arcs between each two pieces.

    Both arguments are [sentences, pieces]. A root's head is -1.
    """
    size = heads.shape[1]
    with torch.no_grad():
        # Whether one piece is another or stands above it. Each squaring doubles the reach.
        ancestors = F.one_hot(heads + 1, size + 1)[..., 1:].float() + torch.eye(size, device=heads.device)
        for _ in range(size.bit_length()):
            ancestors = (ancestors @ ancestors).clamp(max=1)
    shared_depths = (ancestors * arc_lengths[:, None]) @ ancestors.transpose(1, 2)
    depths = shared_depths.diagonal(0, 1, 2)
    return depths[:, :, None] + depths[:, None] - 2 * shared_depths


def _run_lstm(lstm: nn.LSTM, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """Runs an LSTM from a state [sentences, 2, width], and returns its outputs and its last state in that shape."""
    hidden_and_cell = tuple(state.float().transpose(0, 1).contiguous().split(1))
    outputs, hidden_and_cell = lstm(inputs, hidden_and_cell)
    return outputs, torch.cat(hidden_and_cell).transpose(0, 1)


class Recurrent(Network):
    """The decoder's lower layer makes the queries and its upper one reads the context, so all steps train at once.

    Without attention the context is always the encoder's summary. With grammar, a piece's score falls with its
    expected distance in the tree from the pieces that were attended to one step before.
    """

    def __init__(self, config: ModelConfig, vocabulary_size: int) -> None:
        super().__init__(config, vocabulary_size)
        self.has_attention = config.architecture != "lstm"
        self.has_grammar = config.architecture == "grammar"
        width = config.width
        self.onwards = nn.LSTM(width, width // 2, batch_first=True)  # the encoder's two directions
        self.backwards = nn.LSTM(width, width // 2, batch_first=True)
        self.lower = nn.LSTM(width, width, batch_first=True)  # the decoder's two layers
        self.upper = nn.LSTM(2 * width, width, batch_first=True)
        self.bridge = nn.Linear(width, width)  # from the summary to the decoder's first state
        self.out = nn.Linear(2 * width, width)
        self.read_norm = nn.LayerNorm(width)  # of the encoder's output
        self.norm = nn.LayerNorm(width)  # of the decoder's
        if self.has_attention:
            self.query = nn.Linear(width, ATTENTION_WIDTH)
            self.key = nn.Linear(width, ATTENTION_WIDTH, bias=False)
            self.match = nn.Parameter(torch.randn(ATTENTION_WIDTH) * _MATCH_INITIAL_SCALE)  # additive attention's v
        if self.has_grammar:
            self.logs = nn.Parameter(torch.zeros(len(PIECE_RELATIONS)))  # the logarithms of the degrees
            self.pull = nn.Parameter(torch.tensor([_INITIAL_PULL]))  # the logarithm of the distances' weight

    @property
    def degrees(self) -> Tensor:
        """The degree of dependence of each of PIECE_RELATIONS, which is the length of its arcs. All start at 1."""
        return (_LOG_SCALE * self.logs).exp()

    def forward(self, batch: Batch) -> Tensor:
        outputs, _ = self.decode(self.embed_shifted(batch["target"]), *self.encode(batch))
        return outputs

    def attention_weights(self, batch: Batch) -> Tensor:
        """Returns the attention [pairs, target pieces, source pieces] with which the targets would be written."""
        memory, state = self.encode(batch)
        queries, _ = _run_lstm(self.lower, self.dropout(self.embed_shifted(batch["target"])), state.lower)
        _, weights, _ = self._attend(queries, memory, state.focus)
        return weights

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        mask = batch["source_mask"]
        encodings, summary = self._read_both_ways(self.dropout(self.embed(batch["source"])), mask)
        unused = summary[:, :0]
        keys = self.key(encodings) if self.has_attention else unused
        distances = self._weighted_distances(batch["trees"], mask) if self.has_grammar else unused
        memory = Memory(encodings, summary, keys, ~mask[:, None] * _MASKED_SCORE, distances)

        cell = self.bridge(summary).float()
        lower = torch.stack([cell.tanh(), cell], 1)
        return memory, State(lower, torch.zeros_like(lower), focus=mask * 0.0)

    def _read_both_ways(self, embeddings: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the encodings and the summary. Each sentence is reversed in place, so its padding stays last."""
        rows = torch.arange(len(mask), device=mask.device)
        last = mask.sum(1) - 1
        positions = torch.arange(mask.shape[1], device=mask.device)
        reverse = rows[:, None], (last[:, None] - positions).abs() * mask
        onwards, _ = self.onwards(embeddings)
        backwards, _ = self.backwards(embeddings[reverse])
        both_ways = torch.cat([onwards, backwards[reverse]], -1).float()
        encodings = self.dropout(self.read_norm(both_ways + _EMBEDDING_RESIDUAL * embeddings))
        summary = self.read_norm(torch.cat([onwards[rows, last], backwards[rows, last]], -1).float())
        return encodings, summary

    def _weighted_distances(self, trees: Tensor, mask: Tensor) -> Tensor:
        heads, relations = trees.unbind(-1)
        with torch.autocast(mask.device.type, enabled=False):
            weight = (_LOG_SCALE * self.pull).exp()
            return weight * tree_distances(heads.masked_fill(~mask, -1), self.degrees[relations])

    def decode(self, inputs: Tensor, memory: Memory, state: State) -> tuple[Tensor, State]:
        """Takes any number of steps: the inputs and the outputs are [sentences, steps, width]."""
        queries, lower = _run_lstm(self.lower, self.dropout(inputs), state.lower)
        if self.has_attention:
            context, _, focus = self._attend(queries, memory, state.focus)
        else:
            context = memory.summary[:, None].expand(-1, inputs.shape[1], -1)
            focus = state.focus
        outputs, upper = _run_lstm(self.upper, torch.cat([self.dropout(queries).float(), context], -1), state.upper)
        outputs = self.out(self.dropout(torch.cat([(outputs + queries).float(), context], -1)))
        return self.norm(outputs.float()), State(lower, upper, focus)

    def _attend(self, queries: Tensor, memory: Memory, focus: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the context [sentences, steps, width], the weights [sentences, steps, pieces] and the next focus."""
        energies = (self.query(queries)[:, :, None] + memory.keys[:, None]).tanh()
        with torch.autocast(queries.device.type, enabled=False):
            scores = energies.float() @ self.match + memory.padding_bias
            unbiased = scores.softmax(-1)
            weights = unbiased
            if self.has_grammar:
                previous = torch.cat([focus[:, None], unbiased[:, :-1]], 1)
                weights = (scores - previous @ memory.distances).softmax(-1)
            return weights @ memory.encodings, weights, unbiased[:, -1]
