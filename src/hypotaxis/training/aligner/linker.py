"""The linker: a tiny network that weighs the evidence for each link, then again in view of the links around it.

In its matrices, a row is a Chinese word and a column is an English one.
"""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.alignment.evidence import PLANES, RELATIONS, TAGS
from hypotaxis.core.arrays import Array
from hypotaxis.parsing.networks.export import export_plain

WIDTH = 16
REFINEMENT_ROUNDS = 2
NEIGHBOUR_KINDS = 6

_COSINE_PLANE = -3  # of the evidence: the similarity of the words' vectors
_DERIVED_PLANES = 4
_RIVAL_PLANES = 4
_INPUT_GAIN = 3  # multiplies the weights of the evidence and of the context
_INITIAL_LOGIT = -3.0  # since most pairs of words are not linked
_MAX_LOGIT = 30  # so that its exponential stays finite

# The cosines compete as logits, once shifted and scaled so.
_COSINE_THRESHOLD = 0.3
_COSINE_SCALE = 16

# The log of a nearby word's weight is linear in its distance.
_NEARNESS_SLOPE = -0.25
_NEARNESS_OFFSET = -0.7


def _is_zero(whole_numbers: Tensor) -> Tensor:
    return (1 - whole_numbers.abs()).relu()


def neighbours(syntax: Tensor) -> Tensor:
    """Returns [NEIGHBOUR_KINDS, words, words], given each word's tag, relation and distance to its head [words, 3].

    The kinds are the word itself, the one before, the one after, those nearby, its head and its dependents.
    """
    positions = torch.arange(syntax.shape[0]).float()
    offsets = positions - positions[:, None]
    itself_and_adjacent = _is_zero(offsets - torch.tensor([0.0, -1, 1])[:, None, None])
    is_other = 1 - itself_and_adjacent[:1]
    nearby = torch.exp(offsets.abs() * _NEARNESS_SLOPE + _NEARNESS_OFFSET) * is_other
    head = _is_zero(offsets - syntax[:, 2:].float()) * is_other
    return torch.cat([itself_and_adjacent, nearby, head, head.transpose(1, 2)])


def _softmax_with_null(logits: Tensor) -> tuple[Tensor, Tensor]:
    """Returns each link's share of its row and of its column, in which no link at all has a logit of 0."""
    odds = logits.clamp(max=_MAX_LOGIT).exp()
    return odds / (odds.sum(-1, keepdim=True) + 1), odds / (odds.sum(-2, keepdim=True) + 1)


def _derived_planes(planes: Tensor) -> Tensor:
    """Returns [_DERIVED_PLANES, rows, columns]: the distance from the diagonal, and three functions of the cosine."""
    rows, columns = planes.shape[1:]
    row_positions = (torch.arange(rows) + 0.5) / rows
    column_positions = (torch.arange(columns) + 0.5) / columns
    cosines = planes[_COSINE_PLANE]
    distances = (row_positions[:, None] - column_positions).abs()
    sharpened = cosines.clamp(min=0) ** 3
    row_shares, column_shares = _softmax_with_null((cosines - _COSINE_THRESHOLD) * _COSINE_SCALE)
    return torch.stack([distances, sharpened, row_shares, column_shares])


def _embed_syntax(syntax: Tensor, table: Tensor) -> Tensor:
    """Returns [WIDTH, words]. The table has a row for each tag, and then one for each relation."""
    return (F.embedding(syntax[:, 0], table) + F.embedding(syntax[:, 1] + len(TAGS), table)).T


class Linker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.evidence = nn.Linear(PLANES + _DERIVED_PLANES, WIDTH)
        self.words = nn.Parameter(torch.zeros(2, len(TAGS) + len(RELATIONS), WIDTH))  # Chinese, English
        self.around = nn.Parameter(torch.zeros(REFINEMENT_ROUNDS, WIDTH, NEIGHBOUR_KINDS**2 + _RIVAL_PLANES))
        self.out = nn.Parameter(torch.randn(REFINEMENT_ROUNDS + 1, 1, WIDTH) * 0.3)
        self.bias = nn.Parameter(torch.full((REFINEMENT_ROUNDS + 1,), _INITIAL_LOGIT))

    def forward(self, planes: Tensor, chinese: Tensor, english: Tensor) -> tuple[Tensor]:
        """Returns logits [rounds, rows, columns], of which the last round's are the answer.

        `planes` [PLANES, rows, columns] is the evidence. `chinese` and `english` [words, 3] are the words' syntax.
        """
        rows, columns = planes.shape[1:]
        encoded = self._encode(planes, chinese, english)
        row_neighbours = neighbours(chinese).flatten(0, 1)
        column_neighbours = neighbours(english).transpose(1, 2)
        logits = [(self.out[0] @ encoded.relu() + self.bias[0]).reshape(rows, columns)]
        for number, weights in enumerate(self.around, 1):
            row_shares, column_shares = _softmax_with_null(logits[-1] - _INITIAL_LOGIT)
            links = (row_shares + column_shares) * logits[-1].sigmoid().sqrt() / 2
            row_rivals = links.sum(1, keepdim=True) - links
            column_rivals = links.sum(0, keepdim=True) - links
            rivals = torch.stack([row_shares, column_shares, row_rivals, column_rivals]).flatten(1)
            neighbours_links = (row_neighbours @ (links @ column_neighbours)).reshape(NEIGHBOUR_KINDS**2, -1)
            hidden = torch.addmm(encoded, _INPUT_GAIN * weights[:, :-_RIVAL_PLANES], neighbours_links)
            hidden = torch.addmm(hidden, _INPUT_GAIN * weights[:, -_RIVAL_PLANES:], rivals).relu()
            logits.append((self.out[number] @ hidden + self.bias[number]).reshape(rows, columns))
        return (torch.stack(logits),)

    def _encode(self, planes: Tensor, chinese: Tensor, english: Tensor) -> Tensor:
        """Returns [WIDTH, rows * columns]: what is known of each two words, apart from other links."""
        rows, columns = planes.shape[1:]
        features = torch.cat([planes, _derived_planes(planes)]).flatten(1)
        of_pairs = ((_INPUT_GAIN * self.evidence.weight) @ features).reshape(WIDTH, rows, columns)
        of_chinese = _embed_syntax(chinese, self.words[0] + self.evidence.bias)
        of_english = _embed_syntax(english, self.words[1])
        return (of_pairs + of_chinese[:, :, None] + of_english[:, None]).flatten(1)


def export_linker(linker: Linker, path: Path) -> None:
    rows, columns = 4, 5  # of the sample that is traced; the graph takes any size
    sample: dict[str, Array] = {
        "planes": np.zeros((PLANES, rows, columns), np.float32),
        "chinese": np.zeros((rows, 3), np.int64),
        "english": np.zeros((columns, 3), np.int64),
    }
    export_plain(linker, sample, path)
