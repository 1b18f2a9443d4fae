"""The LSTM encoder-decoder, with additive attention, and with that attention biased by distance in the tree."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.training.translator.network import Network, Shape
from hypotaxis.training.translator.pairs import ARCS

ATTENTION_WIDTH = 64
_PACE = 3  # the degrees are few and their gradients small, so their steps are made longer


class Memory(NamedTuple):
    """What the decoder has of the source, a row a sentence."""

    states: Tensor  # [sentences, pieces, width]
    summary: Tensor
    keys: Tensor
    hidden: Tensor  # added to the scores of padding
    distances: Tensor  # [sentences, pieces, pieces], with grammar


class State(NamedTuple):
    lower: Tensor  # [sentences, 2, width]: a layer's output and its cell
    upper: Tensor
    focus: Tensor  # the last step's attention, before the tree biased it


def tree_distances(heads: Tensor, lengths: Tensor) -> Tensor:
    """[sentences, pieces, pieces]: the summed lengths of the arcs between each two pieces. A root's head is -1."""
    size = heads.shape[1]
    with torch.no_grad():
        paths = F.one_hot(heads + 1, size + 1)[..., 1:].float() + torch.eye(size, device=heads.device)
        for _ in range(size.bit_length()):
            paths = (paths @ paths).clamp(max=1)
    shared = (paths * lengths[:, None]) @ paths.transpose(1, 2)
    depths = shared.diagonal(0, 1, 2)
    return depths[:, :, None] + depths[:, None] - 2 * shared


def _run(layer: nn.LSTM, given: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    found, ends = layer(given, tuple(state.float().transpose(0, 1).contiguous().split(1)))
    return found, torch.cat(ends).transpose(0, 1)


class Recurrent(Network):
    """The decoder's lower layer asks, and its upper layer reads the answer, so whole sentences are trained at once.

    Without attention the answer is always the encoder's last states. With grammar, a piece's score falls with its
    expected distance in the tree from the pieces that were attended to one step before.
    """

    def __init__(self, shape: Shape, pieces: int) -> None:
        super().__init__(shape, pieces)
        width = shape.width
        self.onwards, self.backwards = (nn.LSTM(width, width // 2, batch_first=True) for _ in range(2))
        self.lower, self.upper = (nn.LSTM(size, width, batch_first=True) for size in (width, 2 * width))
        self.bridge, self.out = nn.Linear(width, width), nn.Linear(2 * width, width)
        self.read_norm, self.norm = nn.LayerNorm(width), nn.LayerNorm(width)
        if shape.architecture != "lstm":
            self.query, self.key = nn.Linear(width, ATTENTION_WIDTH), nn.Linear(width, ATTENTION_WIDTH, bias=False)
            self.match = nn.Parameter(torch.randn(ATTENTION_WIDTH) * 0.3)
        if shape.architecture == "grammar":
            self.logs, self.pull = nn.Parameter(torch.zeros(len(ARCS))), nn.Parameter(torch.tensor([-0.5]))

    @property
    def degrees(self) -> Tensor:
        """The length of an arc of each of ARCS. All start at 1."""
        return (_PACE * self.logs).exp()

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        mask, given = batch["source_mask"], self.drop(self.embed(batch["source"]))
        rows, last = torch.arange(len(mask), device=mask.device), mask.sum(1) - 1
        mirror = rows[:, None], (last[:, None] - torch.arange(mask.shape[1], device=mask.device)).abs() * mask
        onwards, backwards = self.onwards(given)[0], self.backwards(given[mirror])[0]
        states = self.drop(self.read_norm(torch.cat([onwards, backwards[mirror]], -1).float() + 0.3 * given))
        summary = self.read_norm(torch.cat([onwards[rows, last], backwards[rows, last]], -1).float())
        keys = distances = summary[:, :0]
        if self.shape.architecture != "lstm":
            keys = self.key(states)
        if self.shape.architecture == "grammar":
            heads, arcs = batch["trees"].unbind(-1)
            with torch.autocast(mask.device.type, enabled=False):
                distances = (_PACE * self.pull).exp() * tree_distances(heads.masked_fill(~mask, -1), self.degrees[arcs])
        start = self.bridge(summary).float()
        first = State(torch.stack([start.tanh(), start], 1), start.new_zeros(len(mask), 2, start.shape[1]), mask * 0.0)
        return Memory(states, summary, keys, ~mask[:, None] * -1e4, distances), first

    def decode(self, before: Tensor, memory: Memory, state: State) -> tuple[Tensor, State, Tensor]:
        """From the vectors of the pieces before: the states to write from, the next state, and the attention."""
        asking, lower = _run(self.lower, self.drop(before), state.lower)
        focus = weights = state.focus[:, None]
        answer = memory.summary[:, None].expand(-1, before.shape[1], -1)
        if self.shape.architecture != "lstm":
            matches = (self.query(asking)[:, :, None] + memory.keys[:, None]).tanh()
            with torch.autocast(before.device.type, enabled=False):
                scores = matches.float() @ self.match + memory.hidden
                focus = weights = scores.softmax(-1)
                if self.shape.architecture == "grammar":
                    earlier = torch.cat([state.focus[:, None], focus[:, :-1]], 1)
                    weights = (scores - earlier @ memory.distances).softmax(-1)
                answer = weights @ memory.states
        read, upper = _run(self.upper, torch.cat([self.drop(asking).float(), answer], -1), state.upper)
        mixed = self.out(self.drop(torch.cat([(read + asking).float(), answer], -1)))
        return self.norm(mixed.float()), State(lower, upper, focus[:, -1]), weights

    def forward(self, batch: Batch) -> Tensor:
        return self.decode(self.embed_before(batch["target"]), *self.encode(batch))[0]
