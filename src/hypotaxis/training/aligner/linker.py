"""The linker: a tiny network that weighs the evidence for each link, then again in view of the links around it."""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.alignment.evidence import PLANES, RELATIONS, TAGS
from hypotaxis.parsing.networks.export import export_plain

WIDTH = 16
ROUNDS = 2
KINDS = 6  # of neighbours


def neighbours(syntax: Tensor) -> Tensor:
    """[KINDS, words, words]: the word itself, the one before, the one after, those nearby, its head, its dependents."""
    place = torch.arange(syntax.shape[0]).float()
    away = place - place[:, None]
    exactly = (1 - (away - torch.tensor([0.0, -1, 1])[:, None, None]).abs()).relu()
    other = 1 - exactly[:1]
    head = (1 - (away - syntax[:, 2:].float()).abs()).relu() * other
    return torch.cat([exactly, torch.exp(away.abs() * -0.25 - 0.7) * other, head, head.transpose(1, 2)])


def contest(scores: Tensor) -> tuple[Tensor, Tensor]:
    """Each link's share of its Chinese word and of its English word, against a rival of score 0 for no link at all."""
    odds = scores.clamp(max=30).exp()
    return odds / (odds.sum(-1, keepdim=True) + 1), odds / (odds.sum(-2, keepdim=True) + 1)


class Linker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.evidence = nn.Linear(PLANES + 4, WIDTH)
        self.words = nn.Parameter(torch.zeros(2, len(TAGS) + len(RELATIONS), WIDTH))
        self.around = nn.Parameter(torch.zeros(ROUNDS, WIDTH, KINDS**2 + 4))
        self.out = nn.Parameter(torch.randn(ROUNDS + 1, 1, WIDTH) * 0.3)
        self.bias = nn.Parameter(torch.full((ROUNDS + 1,), -3.0))

    def forward(self, planes: Tensor, chinese: Tensor, english: Tensor) -> tuple[Tensor]:
        """Logits [rounds, Chinese words, English words], the last round's being the answer."""
        rows, columns = planes.shape[1:]
        places = [(torch.arange(n) + 0.5) / n for n in (rows, columns)]
        meaning = planes[-3]
        derived = [(places[0][:, None] - places[1]).abs(), meaning.clamp(min=0) ** 3, *contest((meaning - 0.3) * 16)]
        given = (3 * self.evidence.weight) @ torch.cat([planes, torch.stack(derived)]).flatten(1)
        ours, theirs = (
            (F.embedding(syntax[:, 0], table) + F.embedding(syntax[:, 1] + len(TAGS), table)).T
            for syntax, table in ((chinese, self.words[0] + self.evidence.bias), (english, self.words[1]))
        )
        given = (given.reshape(WIDTH, rows, columns) + ours[:, :, None] + theirs[:, None]).flatten(1)
        left, right = neighbours(chinese).flatten(0, 1), neighbours(english).transpose(1, 2)
        found = [(self.out[0] @ given.relu() + self.bias[0]).reshape(rows, columns)]
        for number, around in enumerate(self.around, 1):
            by_row, by_column = contest(found[-1] + 3)
            links = (by_row + by_column) * found[-1].sigmoid().sqrt() / 2
            rivals = [by_row, by_column, (links.sum(1, keepdim=True) - links), (links.sum(0, keepdim=True) - links)]
            context = (left @ (links @ right)).reshape(KINDS**2, -1)
            hidden = torch.addmm(given, 3 * around[:, :-4], context)
            hidden = torch.addmm(hidden, 3 * around[:, -4:], torch.stack(rivals).flatten(1)).relu()
            found.append((self.out[number] @ hidden + self.bias[number]).reshape(rows, columns))
        return (torch.stack(found),)


def export_linker(linker: Linker, path: Path) -> None:
    sample = {"planes": np.zeros((PLANES, 4, 5), np.float32)}
    sample |= {"chinese": np.zeros((4, 3), np.int64), "english": np.zeros((5, 3), np.int64)}
    export_plain(linker, sample, path)
