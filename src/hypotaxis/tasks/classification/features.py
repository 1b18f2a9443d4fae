"""Texts as counts of words, and the features that come from those: forms, concepts and vectors."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize, lengths, row_offsets, slices
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.core.segment import Side
from hypotaxis.core.word_frequency import zipf
from hypotaxis.tasks.classification.hierarchy import TAGS, Hierarchy

Sparse = Any
Weighted = Mapping[str, float]


@dataclass(frozen=True)
class Bag:
    """What is kept of a text."""

    forms: Counter[str]  # its words, and in Chinese its characters and their pairs
    lemmas: Counter[tuple[str, str]]  # its content words, with their tags
    vector: Array  # the sum of theirs; a scalar 0 if there is no word

    @classmethod
    def of(cls, side: Side) -> "Bag":
        text, tags = normalize(side.text), [tag for sentence in side.sentences for tag in sentence.upos]
        words = list(map(str.casefold, slices(text, *side.spans)))
        lemmas = (
            word if not word.isascii() else lemma.casefold()
            for word, lemma in zip(words, chain.from_iterable(own.lemmas for own in side.sentences), strict=True)
        )
        characters = HAN.findall(text)
        forms = Counter(word for word, tag in zip(words, tags, strict=True) if tag != "PUNCT")
        forms.update(f" {own}" for own in chain(characters, map("".join, pairwise(characters))))
        content = Counter((lemma, tag) for lemma, tag in zip(lemmas, tags, strict=True) if tag in TAGS)
        weights = np.array([{"NOUN": 1, "PROPN": 1, "VERB": 0.4, "ADJ": 0.6}.get(tag, 0.01) for tag in tags])
        return cls(
            forms,
            content,
            weights @ np.concatenate([np.asarray(own.vectors) for own in side.sentences]) if tags else np.zeros(()),
        )

    @classmethod
    def joined(cls, parts: Iterable["Bag"]) -> "Bag":
        forms, lemmas, vector = Counter[str](), Counter[tuple[str, str]](), np.zeros(())
        for part in parts:
            forms.update(part.forms)
            lemmas.update(part.lemmas)
            vector = vector + part.vector
        return cls(forms, lemmas, vector)

    @property
    def chinese(self) -> bool:
        return any(map(HAN.search, self.forms))


def matrix(rows: Iterable[Mapping[Any, float]], columns: Mapping[Any, int]) -> Sparse:
    """A row for each mapping. Keys that are no columns are passed over."""
    from scipy.sparse import csr_array

    kept = [[(columns[key], value) for key, value in row.items() if key in columns] for row in rows]
    places, values = np.array(list(chain.from_iterable(kept)), float).reshape(-1, 2).T
    return csr_array(
        (values, places.astype(np.int32), row_offsets(lengths(kept)).astype(np.int32)), (len(kept), len(columns))
    )


def numbered(keys: Iterable[Any]) -> dict[Any, int]:
    return {key: at for at, key in enumerate(dict.fromkeys(keys))}


def unit_rows(rows: Sparse) -> Sparse:
    return rows.multiply(1 / np.sqrt(rows.tocsr().power(2).sum(1)).clip(1e-12)[:, None]).tocsr()


def rarities(words: Iterable[str]) -> Array:
    """From general text, since a few training texts cannot tell which words say little."""
    return (7 - zipf(words)).clip(0.1, 4)


def form_counts(bags: Sequence[Bag], forms: dict[str, int]) -> Sparse:
    counts = matrix((bag.forms for bag in bags), forms)
    counts.data = 1 + np.log(counts.data)
    return counts


def concept_counts(
    bags: Sequence[Bag], hierarchy: Hierarchy, columns: dict[str, int] | None = None
) -> tuple[Sparse, dict[str, int]]:
    """[texts, concepts], over the given columns or over all that the texts have. Nouns and rare words count more."""
    lemmas = numbered(chain.from_iterable(bag.lemmas for bag in bags))
    concepts = [hierarchy.meaning(*own) for own in lemmas]
    columns = numbered(chain.from_iterable(concepts)) if columns is None else columns
    counts = matrix((bag.lemmas for bag in bags), lemmas)
    counts.data = 1 + np.log(counts.data)
    weights = rarities(word for word, _ in lemmas) * [1 if TAGS.get(tag, "n") == "n" else 0.5 for _, tag in lemmas]
    return counts.multiply(weights).tocsr() @ matrix(concepts, columns), columns


def vectors(bags: Sequence[Bag]) -> Array:
    return l2_normalize(np.array(np.broadcast_arrays(np.zeros(1), *(bag.vector for bag in bags))[1:]))
