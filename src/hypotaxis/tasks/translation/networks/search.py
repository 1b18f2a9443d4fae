"""Beam search for the LSTMs, and for a Transformer that is being trained on a GPU."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor

from hypotaxis.core.language import Language
from hypotaxis.parsing.networks.device import DEVICE, Batch
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.translation.backend import NO_REPEAT_NGRAM_SIZE, Search, max_output_pieces
from hypotaxis.tasks.translation.networks.base import Network
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, Pair, batches_by_size, short_enough
from hypotaxis.tasks.translation.vocabulary import END, UNKNOWN, Vocabulary

BATCH_PIECES = 60_000 if DEVICE == "cuda" else 4_000  # of the sources, times the beam


class _Extension(NamedTuple):
    """A prefix with one more piece."""

    log_probability: float  # of all its pieces
    row: int  # of the prefix
    piece_id: int


class _Hypothesis(NamedTuple):
    score: float  # the mean log probability of its pieces
    piece_ids: list[int]


@dataclass
class _Beam:
    """The search for one sentence."""

    size: int
    max_length: int
    end_id: int
    finished: list[_Hypothesis] = field(default_factory=list)

    def advance(self, extensions: Sequence[_Extension], prefixes: Tensor) -> list[_Extension]:
        """Keeps those of the best extensions that end, and returns those to go on with: none once it is done."""
        length = prefixes.shape[1] + 1
        for log_probability, row, piece_id in extensions[: self.size]:
            if (piece_id == self.end_id or length == self.max_length) and log_probability > -torch.inf:
                piece_ids = prefixes[row].tolist()
                if piece_id != self.end_id:
                    piece_ids.append(piece_id)
                self.finished.append(_Hypothesis(log_probability / length, piece_ids))

        unfinished = [extension for extension in extensions if extension.piece_id != self.end_id][: self.size]
        if length >= self.max_length:
            return []
        if len(self.finished) >= self.size and max(self.finished).score >= unfinished[0].log_probability / length:
            return []
        return unfinished

    def ranking(self) -> list[list[int]]:
        return [hypothesis.piece_ids for hypothesis in sorted(self.finished, reverse=True)]


def _select_rows(tensors: Any, rows: Tensor) -> Any:
    """Returns a named tuple of tensors with these rows of each."""
    return tensors._make(tensor[rows] for tensor in tensors)


def _forbid_pieces(log_probabilities: Tensor, prefixes: Tensor, search: Search, end_id: int, unknown_id: int) -> None:
    """Rules out, in place, the unknown piece, an early end and, in a retry, a repeated n-gram."""
    written = prefixes.shape[1]
    log_probabilities[:, unknown_id] = -torch.inf
    if written < search.min_pieces:
        log_probabilities[:, end_id] = -torch.inf
    if search.retry and written >= NO_REPEAT_NGRAM_SIZE:
        ngrams = prefixes.unfold(1, NO_REPEAT_NGRAM_SIZE, 1)  # [rows, n-grams, n]
        last_pieces = prefixes[:, None, 1 - NO_REPEAT_NGRAM_SIZE :]
        rows, starts = (ngrams[..., :-1] == last_pieces).all(-1).nonzero(as_tuple=True)
        log_probabilities[rows, ngrams[rows, starts, -1]] = -torch.inf


def _best_extensions(totals: Tensor, beam_size: int) -> list[list[_Extension]]:
    """From the totals [sentences * beam, vocabulary], returns each sentence's best extensions, the best first.

    They are twice the beam, so that a full beam is left if every prefix ends.
    """
    vocabulary_size = totals.shape[1]
    best_totals, indices = totals.view(-1, beam_size * vocabulary_size).topk(2 * beam_size)
    first_rows = torch.arange(0, len(totals), beam_size, device=totals.device)
    rows = first_rows[:, None] + indices // vocabulary_size
    piece_ids = indices % vocabulary_size
    by_sentence = zip(best_totals.tolist(), rows.tolist(), piece_ids.tolist(), strict=True)
    return [list(map(_Extension, *columns)) for columns in by_sentence]


@torch.no_grad()
def beam_search(
    network: Network, batch: Batch, max_lengths: Sequence[int], search: Search, end_id: int, unknown_id: int
) -> list[list[list[int]]]:
    """Returns each sentence's candidates as piece ids, ranked by mean log probability.

    A sentence is done once a beam's worth of candidates have ended and one of them leads. Every tensor has
    `search.beam` rows for each sentence that is not done.
    """
    device = batch["source"].device
    beams = [_Beam(search.beam, max_length, end_id) for max_length in max_lengths]
    rows = torch.arange(len(beams), device=device).repeat_interleave(search.beam)
    memory, state = (_select_rows(tensors, rows) for tensors in network.encode(batch))
    # A sentence's rows are all alike at the start, so only the first takes part.
    totals = torch.tensor([0] + [-torch.inf] * (search.beam - 1), device=device).repeat(len(beams))
    prefixes = rows.new_zeros(len(rows), 0)
    inputs = torch.zeros(len(rows), 1, network.config.width, device=device)

    active = beams
    while True:
        outputs, state = network.decode(inputs, memory, state)
        log_probabilities = network.logits(outputs[:, 0]).log_softmax(-1)
        _forbid_pieces(log_probabilities, prefixes, search, end_id, unknown_id)
        extensions = _best_extensions(totals[:, None] + log_probabilities, search.beam)
        survivors = [beam.advance(best, prefixes) for beam, best in zip(active, extensions, strict=True)]
        active = [beam for beam, unfinished in zip(active, survivors, strict=True) if unfinished]
        if not active:
            return [beam.ranking() for beam in beams]

        columns = zip(*(extension for unfinished in survivors for extension in unfinished), strict=True)
        totals, rows, piece_ids = (torch.tensor(column, device=device) for column in columns)
        if len(rows) != len(prefixes):  # the rows of one sentence have the same memory
            memory = _select_rows(memory, rows)
        state = _select_rows(state, rows)
        prefixes = torch.cat([prefixes[rows], piece_ids[:, None]], 1)
        inputs = network.embed(piece_ids[:, None])


@dataclass(frozen=True)
class TorchBackend:
    network: Network
    vocabulary: Vocabulary
    parser: Parser | None  # if the network reads trees

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """A source that is too long gets an empty translation."""
        sources = EncodedPairs.encode([Pair(text, "", to) for text in texts], self.vocabulary, self.parser)
        sizes = sources.sizes[:, [0, 0]]  # a target is taken to be as long as its source
        end_id, unknown_id = self.vocabulary.to_ids([END, UNKNOWN])
        candidates = [[""] for _ in texts]
        for indices in batches_by_size(sizes, short_enough(sizes), BATCH_PIECES // search.beam):
            max_lengths = [max_output_pieces(size) for size in sizes[indices, 0].tolist()]
            rankings = beam_search(self.network.eval(), sources.batch(indices), max_lengths, search, end_id, unknown_id)
            for index, ranking in zip(indices.tolist(), rankings, strict=True):
                candidates[index] = [self._detokenize(piece_ids) for piece_ids in ranking]
        return candidates

    def _detokenize(self, piece_ids: Sequence[int]) -> str:
        return self.vocabulary.detokenize([self.vocabulary.pieces[piece_id] for piece_id in piece_ids])
