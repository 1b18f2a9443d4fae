"""Texts as bags of words, and the features that come from those: word forms, concepts and vectors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize, slices
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.core.segment import Side
from hypotaxis.core.word_frequency import zipf
from hypotaxis.io.labelled_texts import Item
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.parser import Conversion
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import Progress, SideParser, parse_texts
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.tasks.classification.hierarchy import WORDNET_POS, Hierarchy
from hypotaxis.tasks.classification.sparse_rows import Key, SparseRows

# How much a word counts towards its text's vector, by its tag.
_VECTOR_WEIGHTS = {"NOUN": 1.0, "PROPN": 1.0, "VERB": 0.4, "ADJ": 0.6}
_OTHER_VECTOR_WEIGHT = 0.01
_NON_NOUN_CONCEPT_WEIGHT = 0.5
_COMMONEST_ZIPF = 7  # about that of *the* and *of*
_GENERAL_IDF_RANGE = 0.1, 4


@dataclass(frozen=True)
class Bag:
    """What is kept of a text."""

    forms: Counter[str]  # its words; and its Han characters and their pairs, each after a space
    lemmas: Counter[tuple[str, str]]  # its content words, with their tags
    vector: Array  # the weighted sum of its words' vectors; a scalar 0 if there is no word

    @classmethod
    def of(cls, side: Side) -> "Bag":
        text = normalize(side.text)
        words = list(map(str.casefold, slices(text, *side.spans)))
        tags = [tag for sentence in side.sentences for tag in sentence.upos]
        lemmas = chain.from_iterable(sentence.lemmas for sentence in side.sentences)

        forms = Counter(word for word, tag in zip(words, tags, strict=True) if tag != "PUNCT")
        characters = HAN.findall(text)
        character_pairs = map("".join, pairwise(characters))
        forms.update(f" {ngram}" for ngram in chain(characters, character_pairs))
        content_words = Counter(
            (lemma.casefold() if word.isascii() else word, tag)
            for word, lemma, tag in zip(words, lemmas, tags, strict=True)
            if tag in WORDNET_POS
        )
        if not tags:
            return cls(forms, content_words, np.zeros(()))
        weights = np.array([_VECTOR_WEIGHTS.get(tag, _OTHER_VECTOR_WEIGHT) for tag in tags])
        vectors = np.concatenate([np.asarray(sentence.vectors) for sentence in side.sentences])
        return cls(forms, content_words, weights @ vectors)

    @classmethod
    def merge(cls, bags: Iterable["Bag"]) -> "Bag":
        forms = Counter[str]()
        lemmas = Counter[tuple[str, str]]()
        vector = np.zeros(())
        for bag in bags:
            forms.update(bag.forms)
            lemmas.update(bag.lemmas)
            vector = vector + bag.vector
        return cls(forms, lemmas, vector)

    @property
    def has_chinese(self) -> bool:
        return any(map(HAN.search, self.forms))


def parse_into_bags(
    texts: Sequence[Item],
    model: Model,
    terms: Sequence[str] = (),
    workers: Workers = IN_PROCESS,
    progress: Progress | None = None,
) -> Iterator[Bag]:
    """Yields a bag for each text. The parser keeps the `terms` whole."""
    parser = SideParser(model, Glossary({"zh": {term: [] for term in terms}}), conversion=Conversion.NOTHING)
    lines = (text.lines or [""] for text in texts)
    return map(Bag.merge, parse_texts(lines, len(texts), parser, workers, progress, Bag.of))


def index_keys(keys: Iterable[Key]) -> dict[Key, int]:
    """Numbers the distinct keys in the order of their first occurrence."""
    return {key: index for index, key in enumerate(dict.fromkeys(keys))}


def sublinear_counts(counters: Iterable[Mapping[Key, int]], columns: Mapping[Key, int]) -> SparseRows:
    """Returns [counters, columns], with 1 + log(count) for each count."""
    counts = SparseRows.of(counters, columns)
    return replace(counts, values=1 + np.log(counts.values))


def general_idf(words: Iterable[str]) -> Array:
    """Returns how rare each word is in general text, since a few training texts cannot tell which words say little."""
    return (_COMMONEST_ZIPF - zipf(words)).clip(*_GENERAL_IDF_RANGE)


def concept_counts(
    bags: Sequence[Bag], hierarchy: Hierarchy, columns: dict[str, int] | None = None
) -> tuple[SparseRows, dict[str, int]]:
    """Returns [texts, concepts] and its columns, by default all in the texts. Nouns and rare words count more."""
    lemmas = index_keys(chain.from_iterable(bag.lemmas for bag in bags))
    concept_vectors = [hierarchy.concept_vector(word, tag) for word, tag in lemmas]
    if columns is None:
        columns = index_keys(chain.from_iterable(concept_vectors))
    tag_weights = [1 if WORDNET_POS.get(tag, "n") == "n" else _NON_NOUN_CONCEPT_WEIGHT for _, tag in lemmas]
    lemma_weights = general_idf(word for word, _ in lemmas) * tag_weights
    lemma_counts = sublinear_counts((bag.lemmas for bag in bags), lemmas)
    return lemma_counts.scaled(lemma_weights).times_sparse(SparseRows.of(concept_vectors, columns)), columns


def text_vectors(bags: Sequence[Bag]) -> Array:
    """Returns [texts, width] of unit length. A text without words gets zeros."""
    width = max((bag.vector.size for bag in bags), default=1)
    return l2_normalize(np.array([np.broadcast_to(bag.vector, width) for bag in bags]))
