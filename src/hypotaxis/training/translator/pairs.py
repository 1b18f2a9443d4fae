"""Sentence pairs as pieces, and the batches that are cut from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, groupby
from typing import NamedTuple

import numpy as np
import torch

from hypotaxis.core.arrays import Array, chunks, lengths
from hypotaxis.core.batching import Ragged, token_batches
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import normalize
from hypotaxis.core.segment import Side
from hypotaxis.core.tree import kept_heads
from hypotaxis.core.words import RELATIONS
from hypotaxis.parsing.networks.device import DEVICE, Batch
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.translation.backend import LONGEST
from hypotaxis.tasks.translation.vocabulary import Vocabulary

ARCS = [*RELATIONS, "piece"]  # a word's later pieces hang from its first
_ARC_CODES = {name: code for code, name in enumerate(ARCS)}


class Pair(NamedTuple):
    source: str
    target: str
    to: Language


def piece_tree(side: Side, offsets: Array, before: int) -> Array:
    """A row a piece: its head and its arc. `offsets` are the pieces' last characters; `before` pieces precede them.

    A word that shares its piece with an earlier one passes its dependents to its nearest ancestor that has its own.
    """
    size = before + len(offsets) + 1
    tree = np.column_stack([np.full(size, -1), np.full(size, _ARC_CODES["root"])])
    for sentence in side.sentences:
        inside = np.flatnonzero((offsets >= sentence.offset) & (offsets < sentence.offset + len(sentence.text)))
        word = np.searchsorted(sentence.starts + sentence.offset, offsets[inside], "right").clip(1) - 1
        owning, firsts = np.unique(word, return_index=True)
        node = np.full(len(sentence) + 1, -1)
        node[owning] = before + inside[firsts]
        tree[before + inside] = np.column_stack([node[word], np.full(len(word), _ARC_CODES["piece"])])
        arcs = [_ARC_CODES.get(name.partition(":")[0], _ARC_CODES["dep"]) for name in sentence.relations[owning]]
        tree[node[owning]] = np.column_stack([node[kept_heads(sentence.heads, node[:-1] >= 0)[owning]], arcs])
    return tree


def _ragged(rows: Sequence[Sequence[int]]) -> Ragged:
    return Ragged.of(np.fromiter(chain.from_iterable(rows), np.int32), lengths(rows))


def _trees(texts: Sequence[str], sizes: Array, vocabulary: Vocabulary, parser: Parser) -> Ragged:
    sides = (side for chunk in chunks(texts, len, 30_000) for side in parser.sides(chunk))
    cuts = (vocabulary.source.encode(normalize(text), return_type="offset_mapping")["offsets"] for text in texts)
    ends = (np.array([max(start, end - 1) for start, end in own], np.int64) for own in cuts)
    trees = [piece_tree(side, own, size - len(own) - 1) for side, own, size in zip(sides, ends, sizes, strict=True)]
    return Ragged.of(np.concatenate(trees), sizes)


@dataclass(frozen=True)
class Pieces:
    """The columns `source` and `target`, and with a parser the sources' `trees`."""

    columns: dict[str, Ragged]

    @classmethod
    def of(cls, pairs: Sequence[Pair], vocabulary: Vocabulary, parser: Parser | None) -> "Pieces":
        sources: list[list[int]] = []
        targets: list[list[int]] = []
        for to, run in groupby(pairs, lambda pair: pair.to):
            for chunk in chunks(run, len, 30_000):
                ours, theirs, _ = zip(*chunk, strict=True)
                sources += map(vocabulary.coded, vocabulary.cut_sources(ours, to))
                targets += map(vocabulary.coded, vocabulary.cut_targets(theirs))
        columns = {"source": _ragged(sources), "target": _ragged(targets)}
        if parser:
            columns["trees"] = _trees([pair.source for pair in pairs], columns["source"].counts, vocabulary, parser)
        return cls(columns)

    @property
    def sizes(self) -> Array:
        """[pairs, 2]"""
        return np.column_stack([self.columns["source"].counts, self.columns["target"].counts])

    def take(self, chosen: Array) -> Batch:
        """Each column padded, with its mask."""
        batch = {}
        for key, column in self.columns.items():
            rows, batch[f"{key}_mask"] = column.padded(chosen)
            batch[key] = rows.astype(np.int64)
        return {key: torch.from_numpy(value).to(DEVICE) for key, value in batch.items()}


def by_size(sizes: Array, limit: int) -> list[Array]:
    """Batches of about `limit` pieces a side. Bands of like targets are sorted by source, to pad both sides little."""
    total = int(sizes.sum())
    order = np.argsort(sizes[:, 1], kind="stable")
    bands = token_batches(sizes.sum(1), int((total * 2 * limit) ** 0.5) + 1, order)
    sorted_bands = (band[np.argsort(sizes[band, 0], kind="stable")] for band in bands)
    return [
        batch
        for band in sorted_bands
        for batch in np.array_split(band, min(len(band), max(round(sizes[band].max(1).sum() / limit), 1)))
    ]


def stream(sizes: Array, limit: int, seed: int) -> Iterator[Array]:
    """Epoch after epoch, and the same for the same seed."""
    usable = np.flatnonzero(sizes.max(1) <= LONGEST)
    if not len(usable):
        raise InputError(f"No pair is short enough to train on. Give some of at most {LONGEST} pieces a side.")
    for epoch in count():
        random = np.random.default_rng([seed, epoch])
        order = random.permutation(usable)
        cut = by_size(sizes[order], limit)
        yield from (order[cut[at]] for at in random.permutation(len(cut)))
