"""A linear classifier of texts, on their concepts, their word forms and their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file, save_file

from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.tasks.classification.features import Bag, concept_counts, index_keys, sublinear_counts, text_vectors
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.tasks.classification.lazy_table import LazyTable
from hypotaxis.tasks.classification.sparse_rows import SparseRows

_NAMES_FILE = "features.json"
_WEIGHTS_FILE = "weights.safetensors"
_Names = tuple[list[str], list[str], list[str], list[dict[str, msgspec.Raw]]]  # labels, forms, concepts, hierarchy


@dataclass(frozen=True)
class SemanticFeatures:
    """The features that reach past a text's word forms: its concepts and its vector."""

    hierarchy: Hierarchy
    concepts: dict[str, int]  # the column of each
    concept_idf: Array
    mean_vector: Array
    concept_weight: float
    vector_weight: float

    def blocks(self, bags: Sequence[Bag], counts: SparseRows | None = None) -> tuple[SparseRows, Array]:
        """Returns [texts, concepts] and [texts, width]. `counts` are those of the concepts, if they are at hand."""
        if counts is None:
            counts, _ = concept_counts(bags, self.hierarchy, self.concepts)
        concepts = counts.scaled(self.concept_idf).normalized(self.concept_weight)
        return concepts, self.vector_weight * l2_normalize(text_vectors(bags) - self.mean_vector)


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    forms: dict[str, int]  # the column of each
    form_idf: Array
    semantics: SemanticFeatures | None
    weights: Array  # [features, labels]
    biases: Array

    def scores(self, bags: Sequence[Bag]) -> Array:
        """Returns [texts, labels]: about 1 for a sure label, and -1 for one that is surely wrong."""
        forms = sublinear_counts((bag.forms for bag in bags), self.forms).scaled(self.form_idf).normalized()
        form_weights, semantic_weights = np.split(self.weights, [forms.width])
        scores = forms.times_dense(form_weights) + self.biases
        if self.semantics:
            concepts, vectors = self.semantics.blocks(bags)
            concept_weights, vector_weights = np.split(semantic_weights, [concepts.width])
            scores += concepts.times_dense(concept_weights) + vectors @ vector_weights
        return scores

    def predict(self, bags: Sequence[Bag]) -> Array:
        return np.array(self.labels)[self.scores(bags).argmax(1)]

    def save(self, folder: Path) -> None:
        """Stores the hierarchy too, so that the folder needs no WordNet and no thesaurus."""
        semantics = self.semantics
        assert semantics is not None, "the baseline is never stored"
        hierarchy = semantics.hierarchy
        tables = hierarchy.senses, hierarchy.parents, hierarchy.gloss_words, hierarchy.frequencies
        names = self.labels, list(self.forms), list(semantics.concepts), list(map(dict, tables))
        (folder / _NAMES_FILE).write_bytes(msgspec.json.encode(names))
        arrays = {
            "forms": self.form_idf,
            "concepts": semantics.concept_idf,
            "centre": semantics.mean_vector,
            "shares": np.array([semantics.concept_weight, semantics.vector_weight]),
            "weights": self.weights,
            "biases": self.biases,
        }
        save_file(arrays, folder / _WEIGHTS_FILE)

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        labels, forms, concepts, tables = msgspec.json.decode((folder / _NAMES_FILE).read_bytes(), type=_Names)
        arrays = load_file(folder / _WEIGHTS_FILE)
        concept_weight, vector_weight = arrays["shares"].tolist()
        semantics = SemanticFeatures(
            hierarchy=Hierarchy(*(LazyTable(table, msgspec.json.decode) for table in tables)),
            concepts=index_keys(concepts),
            concept_idf=arrays["concepts"],
            mean_vector=arrays["centre"],
            concept_weight=concept_weight,
            vector_weight=vector_weight,
        )
        return cls(labels, index_keys(forms), arrays["forms"], semantics, arrays["weights"], arrays["biases"])
