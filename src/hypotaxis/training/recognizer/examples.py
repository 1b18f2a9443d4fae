"""Labelled sentences as the columns that a network learns from."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import torch
from torch import Tensor

from hypotaxis.core.arrays import Array, chunks, row_offsets
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.recognition.corpus import Labelled
from hypotaxis.recognition.features import glued, hashed_forms, structural_features
from hypotaxis.recognition.recognizer import LONGEST_PIECE
from hypotaxis.recognition.spans import construction_tags
from hypotaxis.training.recognizer.word_labels import inheriting_ratings

T = TypeVar("T")
Batch = dict[str, Tensor]  # each column as [sentences, words, ...]

# A corpus is parsed in parts of so many of the model's chunks, and each part is narrowed before the next is parsed.
CHUNKS_PER_PART = 10

# By NumPy's kind of number: a whole corpus is held in narrow types, and only a batch in those that torch computes in.
_STORAGE_TYPES = {"f": np.float16, "i": np.int16, "b": bool}
_TENSOR_TYPES = {"f": torch.float32, "i": torch.int64, "b": torch.bool}


def to_tensor(array: Array) -> Tensor:
    return torch.from_numpy(array).to(DEVICE, _TENSOR_TYPES[array.dtype.kind])


def padded_indices(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Returns the indices of ranges of unlike sizes as one matrix, and a mask that is False at the padding.

    A range is padded with its first index: starts [0, 3] and sizes [3, 2] give [[0, 1, 2], [3, 4, 3]].
    """
    positions = np.arange(sizes.max(initial=1))
    mask = positions < sizes[:, None]
    return starts[:, None] + np.where(mask, positions, 0), mask


def _columns(model: Model, words: Words, labels: dict[str, Array]) -> dict[str, Array]:
    columns = {
        **structural_features(words, construction_tags(words)),
        **labels,
        "vectors": words.vectors,
        "familiarity": model.ngrams.familiarity(words).as_matrix(),
        "forms": hashed_forms(words),
        "glued": glued(words),
    }
    return {name: column.astype(_STORAGE_TYPES[column.dtype.kind]) for name, column in columns.items()}


@dataclass(frozen=True)
class Examples:
    """A parsed corpus, from which batches are drawn."""

    model: Model
    rows: Sequence[Labelled]
    columns: dict[str, Array]  # the inputs and the labels, with a row for each word
    sizes: Array  # the number of words in each sentence
    sentences: list[Sentence]
    is_word: Array  # for each token of the sentences; punctuation is no word
    _cache: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model, rows: Sequence[Labelled], workers: Workers = IN_PROCESS) -> Self:
        """Parses the rows, and puts their labels on the model's words. Ratings are as its recogniser foretells them."""
        parts = chunks(rows, lambda row: len(row["text"]), CHUNKS_PER_PART * model.chunk)
        corpora = (ParsedCorpus.of(model, part, workers) for part in parts)
        return cls.from_words(model, rows, ((corpus.words, inheriting_ratings(corpus, model)) for corpus in corpora))

    @classmethod
    def from_words(
        cls, model: Model, rows: Sequence[Labelled], parts: Iterable[tuple[Words, dict[str, Array]]]
    ) -> Self:
        """Joins parts that are parsed already. Each is some words and their columns of labels."""
        tables = []
        sizes = []
        sentences = []
        is_word = []
        for words, labels in parts:
            tables.append(_columns(model, words, labels))
            sizes.append(words.sizes)
            sentences += [replace(sentence, vectors=None) for sentence in words.sentences]
            is_word.append(words.index >= 0)
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        return cls(model, rows, columns, np.concatenate(sizes), sentences, np.concatenate(is_word))

    @property
    def rated_languages(self) -> list[Language]:
        """Those of which some sentence has ratings."""
        is_chinese = np.repeat([sentence.language == "zh" for sentence in self.sentences], self.sizes)
        rated = is_chinese[self.columns["penalty weight"] > 0]
        return [language for language in LANGUAGE_NAMES if (rated == (language == "zh")).any()]

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Returns an input that only one architecture needs, computed once for all networks that learn from these."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def epoch(self, batch_size: int, random: np.random.Generator) -> list[Array]:
        """Returns the sentences' indices in shuffled batches. Those of a batch are equally long, so none is padded."""
        batches = []
        usable = (self.sizes > 0) & (self.sizes <= LONGEST_PIECE)
        for size in np.unique(self.sizes[usable]):
            sentence_ids = random.permutation(np.flatnonzero(self.sizes == size))
            batches += np.array_split(sentence_ids, math.ceil(len(sentence_ids) / batch_size))
        return [batches[index] for index in random.permutation(len(batches))]

    @cached_property
    def _sentence_starts(self) -> Array:
        return row_offsets(self.sizes)

    def word_indices(self, sentence_ids: Array) -> tuple[Array, Array]:
        """Returns the rows of `columns` that hold these sentences, and their mask, both [sentences, words]."""
        return padded_indices(self._sentence_starts[sentence_ids], self.sizes[sentence_ids])

    def batch(self, sentence_ids: Array) -> Batch:
        indices, _ = self.word_indices(sentence_ids)
        return {name: to_tensor(column[indices]) for name, column in self.columns.items()}
