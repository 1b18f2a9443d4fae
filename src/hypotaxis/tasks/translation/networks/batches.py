"""Sentence pairs as piece ids, and the batches that are cut from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple, Self

import numpy as np
import torch

from hypotaxis.core.arrays import Array, chunks, lengths
from hypotaxis.core.batching import Ragged, token_batches
from hypotaxis.core.language import Language
from hypotaxis.parsing.networks.device import DEVICE, Batch
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.translation.backend import MAX_PIECES
from hypotaxis.tasks.translation.networks.piece_trees import parse_piece_trees
from hypotaxis.tasks.translation.vocabulary import Vocabulary

_TOKENIZED_PAIRS = 10_000  # at a time


class Pair(NamedTuple):
    source: str
    target: str
    to: Language  # the target's


def _ragged(rows: Sequence[Sequence[int]]) -> Ragged:
    return Ragged.of(np.fromiter(chain.from_iterable(rows), np.int32), lengths(rows))


@dataclass(frozen=True)
class EncodedPairs:
    """The columns `source` and `target` of piece ids, and perhaps the sources' `trees`."""

    columns: dict[str, Ragged]

    @classmethod
    def encode(cls, pairs: Sequence[Pair], vocabulary: Vocabulary, parser: Parser | None = None) -> Self:
        """With a parser, the trees are made too."""
        source_ids: list[list[int]] = []
        target_ids: list[list[int]] = []
        for to, same_direction in groupby(pairs, lambda pair: pair.to):
            for chunk in chunks(same_direction, lambda _: 1, _TOKENIZED_PAIRS):
                sources, targets, _ = zip(*chunk, strict=True)
                source_ids += map(vocabulary.to_ids, vocabulary.tokenize_sources(sources, to))
                target_ids += map(vocabulary.to_ids, vocabulary.tokenize_targets(targets))
        columns = {"source": _ragged(source_ids), "target": _ragged(target_ids)}
        if parser:
            texts = [pair.source for pair in pairs]
            columns["trees"] = parse_piece_trees(texts, columns["source"].counts, vocabulary, parser)
        return cls(columns)

    @property
    def sizes(self) -> Array:
        """[pairs, 2]: the number of pieces in each source and each target."""
        return np.column_stack([self.columns["source"].counts, self.columns["target"].counts])

    def batch(self, indices: Array) -> Batch:
        """Returns each column of some pairs, padded, and its mask under a key such as `source_mask`."""
        batch = {}
        for name, column in self.columns.items():
            rows, mask = column.padded(indices)
            batch[name] = torch.from_numpy(rows.astype(np.int64)).to(DEVICE)
            batch[f"{name}_mask"] = torch.from_numpy(mask).to(DEVICE)
        return batch


def short_enough(sizes: Array) -> Array:
    """Returns the indices of the pairs of which a model can take both sides."""
    return np.flatnonzero(sizes.max(1) <= MAX_PIECES)


def batches_by_size(sizes: Array, indices: Array, batch_pieces: int) -> list[Array]:
    """Groups the indices of some pairs into batches of about `batch_pieces` a side.

    To pad both sides little, the pairs are put into bands of like target length, and each band is sorted by source.
    """
    if not len(indices):
        return []
    sizes = sizes[indices]
    # The geometric mean of all the pieces and a batch's gives about as many bands as a band has batches.
    band_pieces = int((int(sizes.sum()) * 2 * batch_pieces) ** 0.5) + 1
    batches = []
    for band in token_batches(sizes.sum(1), band_pieces, np.argsort(sizes[:, 1], kind="stable")):
        by_source = band[np.argsort(sizes[band, 0], kind="stable")]
        batch_count = max(round(sizes[band].max(1).sum() / batch_pieces), 1)
        batches += np.array_split(indices[by_source], min(batch_count, len(band)))
    return batches
