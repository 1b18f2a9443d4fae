"""Labelled sentences as the columns that a network learns from."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from hypotaxis.core.arrays import Array, chunks, row_offsets
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.recognition.constructions import construction_tags
from hypotaxis.recognition.corpus import Labelled
from hypotaxis.recognition.features import glued, hashed_forms, structural_features
from hypotaxis.recognition.recognizer import LONGEST_PIECE

T = TypeVar("T")
Batch = dict[str, Tensor]
_STORED = {"f": np.float16, "i": np.int16, "b": bool}
_USED = {"f": torch.float32, "i": torch.int64, "b": torch.bool}


def tensor(values: Array) -> Tensor:
    return torch.from_numpy(values).to(DEVICE, _USED[values.dtype.kind])


def padded(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """The places of rows of unlike sizes, filled up with their first; and which of them are no filling."""
    mask = np.arange(sizes.max(initial=1)) < sizes[:, None]
    return starts[:, None] + mask * np.arange(mask.shape[1]), mask


@dataclass(frozen=True)
class Examples:
    """`columns` has a row a word. `kept` tells, of all the sentences' tokens, which are words."""

    model: Model
    rows: Sequence[Labelled]
    columns: dict[str, Array]
    sizes: Array
    sentences: list[Sentence]
    kept: Array
    _derived: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model, rows: Sequence[Labelled], workers: Workers = IN_PROCESS) -> "Examples":
        parts = (
            ParsedCorpus.of(model, own, workers) for own in chunks(rows, lambda row: len(row["text"]), 10 * model.chunk)
        )
        return cls.joined(model, rows, ((own.words, {"tags": own.tags}) for own in parts))

    @classmethod
    def joined(
        cls, model: Model, rows: Sequence[Labelled], parts: Iterable[tuple[Words, dict[str, Array]]]
    ) -> "Examples":
        """Each part is parsed words and their labels."""
        columns, sizes, sentences, kept = [], [], [], []
        for words, labels in parts:
            own = structural_features(words, construction_tags(words)) | labels
            own |= {"vectors": words.vectors, "forms": hashed_forms(words), "glued": glued(words)}
            columns.append({key: values.astype(_STORED[values.dtype.kind]) for key, values in own.items()})
            sizes.append(words.sizes)
            kept.append(words.index >= 0)
            sentences += [replace(sentence, vectors=None) for sentence in words.sentences]
        whole = {key: np.concatenate([own[key] for own in columns]) for key in columns[0]}
        return cls(model, rows, whole, np.concatenate(sizes), sentences, np.concatenate(kept))

    def derived(self, key: Hashable, make: Callable[[], T]) -> T:
        """What one architecture needs besides, made once for all networks that learn from these."""
        if key not in self._derived:
            self._derived[key] = make()
        return self._derived[key]

    def epoch(self, batch: int, random: np.random.Generator) -> list[Array]:
        """Batches of sentences of one length."""
        found = []
        for size in np.unique(self.sizes[(self.sizes > 0) & (self.sizes <= LONGEST_PIECE)]):
            chosen = random.permutation(np.flatnonzero(self.sizes == size))
            found += np.array_split(chosen, -(-len(chosen) // batch))
        return [found[at] for at in random.permutation(len(found))]

    def places(self, chosen: Array) -> tuple[Array, Array]:
        return padded(self.derived("starts", lambda: row_offsets(self.sizes))[chosen], self.sizes[chosen])

    def batch(self, chosen: Array) -> Batch:
        at, _ = self.places(chosen)
        return {key: tensor(rows[at]) for key, rows in self.columns.items()}
