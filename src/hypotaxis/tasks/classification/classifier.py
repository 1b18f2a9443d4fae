"""A linear classifier of texts, on their concepts, their word forms and their vectors."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.tasks.classification.features import (
    Bag,
    Sparse,
    concept_counts,
    general_idf,
    index_keys,
    normalize_rows,
    sublinear_counts,
    text_vectors,
)
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.tasks.classification.selection import select_concepts

# The weights of the kinds of feature, where word forms have 1. They were chosen on training and development texts.
ENGLISH_CONCEPT_WEIGHT = 1.1
CHINESE_CONCEPT_WEIGHT = 0.5
SHORT_TEXT_VECTOR_WEIGHT = 0.55
LONG_TEXT_VECTOR_WEIGHT = 0.3
MAX_SHORT_TEXT = 100  # distinct content words; past so many, a mean vector says less
RIDGE_PENALTY = 0.5
_NAMES_FILE = "features.json"
_WEIGHTS_FILE = "weights.safetensors"


def _idf(counts: Sparse) -> Array:
    """Is scikit-learn's smoothed idf, but allows for no column at all, as where there is no thesaurus."""
    document_frequencies = np.asarray((counts > 0).sum(0))
    return np.log((1 + counts.shape[0]) / (1 + document_frequencies)) + 1


@dataclass(frozen=True)
class SemanticFeatures:
    """The features that reach past a text's word forms: its concepts and its vector."""

    hierarchy: Hierarchy
    concepts: dict[str, int]  # the column of each
    concept_idf: Array
    mean_vector: Array
    concept_weight: float
    vector_weight: float

    @classmethod
    def fit(cls, bags: Sequence[Bag], labels: Sequence[str], hierarchy: Hierarchy) -> tuple["SemanticFeatures", Sparse]:
        """Also returns the counts of the selected concepts, which are slow to count again."""
        counts, columns = concept_counts(bags, hierarchy)
        concepts = list(columns)
        selected = select_concepts(counts, concepts, bags, labels, hierarchy)
        counts = counts[:, selected]
        is_chinese = np.median([bag.has_chinese for bag in bags]) > 0
        is_long = np.median([len(bag.lemmas) for bag in bags]) > MAX_SHORT_TEXT
        features = cls(
            hierarchy=hierarchy,
            concepts=index_keys(concepts[column] for column in selected.tolist()),
            concept_idf=_idf(counts),
            mean_vector=text_vectors(bags).mean(0),
            concept_weight=CHINESE_CONCEPT_WEIGHT if is_chinese else ENGLISH_CONCEPT_WEIGHT,
            vector_weight=LONG_TEXT_VECTOR_WEIGHT if is_long else SHORT_TEXT_VECTOR_WEIGHT,
        )
        return features, counts

    def blocks(self, bags: Sequence[Bag], counts: Sparse | None = None) -> list[Sparse | Array]:
        """Returns [texts, concepts] and [texts, width]. `counts` are those of the concepts, if they are at hand."""
        if counts is None:
            counts, _ = concept_counts(bags, self.hierarchy, self.concepts)
        return [
            self.concept_weight * normalize_rows(counts.multiply(self.concept_idf)),
            self.vector_weight * l2_normalize(text_vectors(bags) - self.mean_vector),
        ]


def _feature_matrix(form_counts: Sparse, form_idf: Array, semantic_blocks: Sequence[Sparse | Array]) -> Sparse:
    from scipy.sparse import hstack

    return hstack([normalize_rows(form_counts.multiply(form_idf)), *semantic_blocks], format="csr")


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
        form_counts = sublinear_counts((bag.forms for bag in bags), self.forms)
        semantic_blocks = self.semantics.blocks(bags) if self.semantics else []
        return _feature_matrix(form_counts, self.form_idf, semantic_blocks) @ self.weights + self.biases

    def predict(self, bags: Sequence[Bag]) -> Array:
        return np.array(self.labels)[self.scores(bags).argmax(1)]

    @classmethod
    def fit(cls, bags: Sequence[Bag], labels: Sequence[str], hierarchy: Hierarchy | None) -> "Classifier":
        """Fits a ridge classifier or, without a hierarchy, the baseline: a linear SVM on the TF-IDF of word forms."""
        from sklearn.linear_model import RidgeClassifier
        from sklearn.svm import LinearSVC

        forms = index_keys(chain.from_iterable(bag.forms for bag in bags))
        form_counts = sublinear_counts((bag.forms for bag in bags), forms)
        form_idf = _idf(form_counts)
        if hierarchy is None:
            semantics = None
            semantic_blocks = []
            estimator = LinearSVC(random_state=0)
        else:
            form_idf = form_idf**0.5 * general_idf(form.strip() for form in forms)
            semantics, counts = SemanticFeatures.fit(bags, labels, hierarchy)
            semantic_blocks = semantics.blocks(bags, counts)
            estimator = RidgeClassifier(RIDGE_PENALTY, class_weight="balanced", tol=1e-3)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that there are few texts a label
            estimator.fit(_feature_matrix(form_counts, form_idf, semantic_blocks), labels)

        distinct_labels = sorted(set(labels))
        signs = np.array([-1, 1] if len(distinct_labels) == 2 else [1])  # two labels share one boundary
        weights = np.ascontiguousarray(np.atleast_2d(estimator.coef_).T * signs)
        return cls(distinct_labels, forms, form_idf, semantics, weights, estimator.intercept_ * signs)

    def save(self, folder: Path) -> None:
        """Stores the hierarchy too, so that the folder needs no WordNet and no thesaurus."""
        semantics = self.semantics
        assert semantics is not None, "the baseline is never stored"
        hierarchy = semantics.hierarchy
        tables = hierarchy.senses, hierarchy.parents, hierarchy.gloss_words, hierarchy.frequencies
        (folder / _NAMES_FILE).write_text(json.dumps([self.labels, list(self.forms), list(semantics.concepts), tables]))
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
        labels, forms, concepts, tables = json.loads((folder / _NAMES_FILE).read_bytes())
        arrays = load_file(folder / _WEIGHTS_FILE)
        concept_weight, vector_weight = arrays["shares"].tolist()
        semantics = SemanticFeatures(
            hierarchy=Hierarchy(*tables),
            concepts=index_keys(concepts),
            concept_idf=arrays["concepts"],
            mean_vector=arrays["centre"],
            concept_weight=concept_weight,
            vector_weight=vector_weight,
        )
        return cls(labels, index_keys(forms), arrays["forms"], semantics, arrays["weights"], arrays["biases"])
