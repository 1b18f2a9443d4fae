"""One language's text as flat arrays with a row a token, which is all that term extraction keeps of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import fold_look_alikes
from hypotaxis.core.sentence import Sentence, joined_heads
from hypotaxis.core.words import UPOS

_UPOS_CODES = {tag: code for code, tag in enumerate(UPOS)}


@dataclass(frozen=True)
class Tokens:
    language: Language
    sentence_texts: list[str]
    vocabulary: list[str]  # the distinct forms and lemmas
    vectors: Array  # [vocabulary, width]: that of the first token that each string stood for
    vector_sums: Array  # [vocabulary, width]: over all tokens that have the string as their form
    forms: Array  # indices into `vocabulary`
    lemmas: Array  # indices into `vocabulary`
    upos: Array  # indices into UPOS
    heads: Array  # counted through the whole text; a root has -1
    starts: Array  # offsets in the sentence's text
    ends: Array
    sentence_ids: Array  # indices into `sentence_texts`

    def __len__(self) -> int:
        return len(self.forms)

    def tagged(self, *tags: str) -> Array:
        """Returns the mask of the tokens that have one of these universal tags."""
        return np.array([tag in tags for tag in UPOS])[self.upos]

    def matching(self, predicate: Callable[[str], object]) -> Array:
        """Returns the mask of the tokens whose form passes a test. Each distinct form is tested once."""
        return np.fromiter(map(bool, map(predicate, self.vocabulary)), bool)[self.forms]

    @cached_property
    def opens_sentence(self) -> Array:
        return np.diff(self.sentence_ids, prepend=-1) > 0

    @cached_property
    def touches_previous(self) -> Array:
        """The mask of the tokens that follow another without a space."""
        return (self.starts == np.roll(self.ends, 1)) & ~self.opens_sentence

    def spellings(self, first_tokens: Array, last_tokens: Array) -> list[str]:
        """Returns the text of each stretch of tokens."""
        spans = zip(
            self.sentence_ids[first_tokens].tolist(),
            self.starts[first_tokens].tolist(),
            self.ends[last_tokens].tolist(),
            strict=True,
        )
        return [self.sentence_texts[sentence][start:end] for sentence, start, end in spans]


def sum_by_group(rows: Array, groups: Array) -> Array:
    """Returns [groups, width]. The groups are numbered from 0, and each must have a row."""
    return np.add.reduceat(rows[np.argsort(groups, kind="stable")], row_offsets(np.bincount(groups))[:-1])


class TokenCollector:
    """Builds `Tokens` from batches of parsed sentences, so that the sentences need not be kept."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.size = 0  # tokens so far
        self._sentence_texts: list[str] = []
        self._vocabulary: dict[str, int] = defaultdict(count().__next__)  # a new string gets the next index
        self._vectors: list[Array] = []
        self._vector_sums: dict[int, Array] = {}  # by form
        self._batches: list[Array] = []

    def _encode(self, rows: Iterable[Iterable[str]]) -> Array:
        return np.fromiter(map(self._vocabulary.__getitem__, chain.from_iterable(rows)), np.int32)

    def add(self, sentences: Sequence[Sentence]) -> None:
        if not sentences:
            return
        first_new_index = len(self._vocabulary)
        forms = self._encode(map(fold_look_alikes, sentence.words) for sentence in sentences)
        lemmas = self._encode(map(fold_look_alikes, sentence.lemmas) for sentence in sentences)
        tags = chain.from_iterable(sentence.upos for sentence in sentences)
        columns = [  # in the order of the fields of `Tokens`
            forms,
            lemmas,
            np.fromiter(map(_UPOS_CODES.get, tags, repeat(_UPOS_CODES["X"])), np.int32),
            joined_heads(sentences, self.size),
            np.concatenate([sentence.starts for sentence in sentences]),
            np.concatenate([sentence.ends for sentence in sentences]),
            row_indices(lengths(sentences)) + len(self._sentence_texts),
        ]
        self._batches.append(np.stack(columns).astype(np.int32))

        indices, first_positions = np.unique(np.concatenate([forms, lemmas]), return_index=True)
        first_tokens = first_positions[indices >= first_new_index] % len(forms)
        vectors = np.concatenate([np.asarray(sentence.vectors) for sentence in sentences])
        self._vectors.append(vectors[first_tokens])
        distinct_forms, groups = np.unique(forms, return_inverse=True)
        for form, total in zip(distinct_forms.tolist(), sum_by_group(vectors, groups), strict=True):
            self._vector_sums[form] = total + self._vector_sums.get(form, 0)

        self._sentence_texts.extend(fold_look_alikes(sentence.text) for sentence in sentences)
        self.size += len(forms)

    def tokens(self) -> Tokens:
        vectors = np.concatenate(self._vectors)
        vector_sums = np.zeros_like(vectors)
        vector_sums[list(self._vector_sums)] = list(self._vector_sums.values())
        columns = np.concatenate(self._batches, axis=1)
        return Tokens(self.language, self._sentence_texts, list(self._vocabulary), vectors, vector_sums, *columns)
