"""Beam search for the LSTMs, and for a Transformer that is being trained on a GPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hypotaxis.core.language import Language
from hypotaxis.parsing.networks.device import DEVICE, Batch
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.translation.backend import LONGEST, UNREPEATED, Search, longest_output
from hypotaxis.tasks.translation.vocabulary import END, UNKNOWN, Vocabulary
from hypotaxis.training.translator.network import Network
from hypotaxis.training.translator.pairs import Pair, Pieces, by_size

BATCH = 60_000 if DEVICE == "cuda" else 4_000  # pieces of the sources, times the beam


def _rows(columns: Any, chosen: Tensor) -> Any:
    return type(columns)(*(own[chosen] for own in columns))


def _forbid_repeats(scores: Tensor, written: Tensor) -> None:
    if written.shape[1] >= UNREPEATED:
        grams = written.unfold(1, UNREPEATED, 1)
        rows, places = (grams[..., :-1] == written[:, None, 1 - UNREPEATED :]).all(-1).nonzero(as_tuple=True)
        scores[rows, grams[rows, places, -1]] = -torch.inf


@torch.no_grad()
def beam_search(
    network: Network, batch: Batch, limits: Sequence[int], search: Search, end: int, unknown: int
) -> list[list[list[int]]]:
    """For each sentence, its candidates by mean log probability, once `beam` have ended and one of them leads."""
    memory, state = network.encode(batch)
    beam, device = search.beam, batch["source"].device
    alive, finished = list(range(len(limits))), [list[tuple[float, list[int]]]() for _ in limits]
    owners = torch.arange(len(alive), device=device).repeat_interleave(beam)
    memory, state = _rows(memory, owners), _rows(state, owners)
    totals = torch.tensor([0] + [-torch.inf] * (beam - 1), device=device).repeat(len(alive))
    written, before = owners.new_zeros(len(owners), 0), torch.zeros(len(owners), 1, network.shape.width, device=device)
    while alive:
        states, state, *_ = network.decode(before, memory, state)
        scores, length = network.logits(states[:, 0]).log_softmax(-1), written.shape[1] + 1
        scores[:, [unknown, end] if length <= 1 + 2 * search.again else [unknown]] = -torch.inf
        if search.again:
            _forbid_repeats(scores, written)
        best, places = (totals[:, None] + scores).view(len(alive), -1).topk(2 * beam)
        kept, still = [], []
        for at, (sentence, values, chosen) in enumerate(zip(alive, best.tolist(), places.tolist(), strict=True)):
            options = [
                (value, at * beam + own // scores.shape[1], own % scores.shape[1])
                for value, own in zip(values, chosen, strict=True)
            ]
            ended = (
                own for own in options[:beam] if (own[2] == end or length == limits[sentence]) and own[0] > -np.inf
            )
            finished[sentence] += [
                (value / length, written[row].tolist() + [piece] * (piece != end)) for value, row, piece in ended
            ]
            going = [own for own in options if own[2] != end][:beam]
            settled = len(finished[sentence]) >= beam and max(finished[sentence])[0] >= going[0][0] / length
            if not settled and length < limits[sentence]:
                kept += going
                still.append(sentence)
        if alive := still:
            totals, rows, pieces = (torch.tensor(own, device=device) for own in zip(*kept, strict=True))
            memory = memory if len(rows) == len(written) else _rows(memory, rows)
            state, written = _rows(state, rows), torch.cat([written[rows], pieces[:, None]], 1)
            before = network.embed(pieces[:, None])
    return [[pieces for _, pieces in sorted(own, reverse=True)] for own in finished]


@dataclass(frozen=True)
class Searcher:
    network: Network
    vocabulary: Vocabulary
    parser: Parser | None  # for grammar

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """A source that is too long gets an empty translation."""
        pieces, found = (
            Pieces.of([Pair(text, "", to) for text in texts], self.vocabulary, self.parser),
            dict[int, list[list[int]]](),
        )
        sizes, names = pieces.sizes[:, [0, 0]], self.vocabulary.pieces
        usable = np.flatnonzero(sizes[:, 0] <= LONGEST)
        for chosen in (usable[own] for own in by_size(sizes[usable], BATCH // search.beam)) if len(usable) else ():
            limits = list(map(longest_output, sizes[chosen, 0].tolist()))
            results = beam_search(
                self.network.eval(), pieces.take(chosen), limits, search, *self.vocabulary.coded([END, UNKNOWN])
            )
            found.update(zip(chosen.tolist(), results, strict=True))
        return [
            [self.vocabulary.join([names[code] for code in own]) for own in found.get(at, [[]])]
            for at in range(len(texts))
        ]
