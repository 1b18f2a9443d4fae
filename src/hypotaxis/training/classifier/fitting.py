"""Fits a classifier: its features, and their weights."""

import warnings
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import LinearSVC

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.classification.classifier import Classifier, SemanticFeatures
from hypotaxis.tasks.classification.features import (
    Bag,
    concept_counts,
    general_idf,
    index_keys,
    sublinear_counts,
    text_vectors,
)
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.tasks.classification.sparse_rows import SparseRows
from hypotaxis.training.classifier.selection import select_concepts

# The weights of the kinds of feature, where word forms have 1. They were chosen on training and development texts.
ENGLISH_CONCEPT_WEIGHT = 1.1
CHINESE_CONCEPT_WEIGHT = 0.5
SHORT_TEXT_VECTOR_WEIGHT = 0.55
LONG_TEXT_VECTOR_WEIGHT = 0.3
MAX_SHORT_TEXT = 100  # distinct content words; past so many, a mean vector says less
RIDGE_PENALTY = 0.5


def _to_scipy(rows: SparseRows) -> csr_array:
    """The indices have 32 bits, as LinearSVC demands."""
    return csr_array((rows.values, rows.columns, rows.offsets.astype(np.int32)), (len(rows), rows.width), copy=True)


def _idf(counts: SparseRows) -> Array:
    """Is scikit-learn's smoothed idf, but allows for no column at all, as where there is no thesaurus."""
    document_frequencies = np.bincount(counts.columns[counts.values > 0], minlength=counts.width)
    return np.log((1 + len(counts)) / (1 + document_frequencies)) + 1


def _fit_semantics(
    bags: Sequence[Bag], labels: Sequence[str], hierarchy: Hierarchy
) -> tuple[SemanticFeatures, SparseRows]:
    """Also returns the counts of the selected concepts, which are slow to count again."""
    all_counts, columns = concept_counts(bags, hierarchy)
    matrix = _to_scipy(all_counts)
    concepts = list(columns)
    selected = select_concepts(matrix, concepts, bags, labels, hierarchy)
    matrix = matrix[:, selected]
    counts = SparseRows(matrix.data, matrix.indices.astype(np.int32), matrix.indptr, len(selected))
    is_chinese = np.median([bag.has_chinese for bag in bags]) > 0
    is_long = np.median([len(bag.lemmas) for bag in bags]) > MAX_SHORT_TEXT
    features = SemanticFeatures(
        hierarchy=hierarchy,
        concepts=index_keys(concepts[column] for column in selected.tolist()),
        concept_idf=_idf(counts),
        mean_vector=text_vectors(bags).mean(0),
        concept_weight=CHINESE_CONCEPT_WEIGHT if is_chinese else ENGLISH_CONCEPT_WEIGHT,
        vector_weight=LONG_TEXT_VECTOR_WEIGHT if is_long else SHORT_TEXT_VECTOR_WEIGHT,
    )
    return features, counts


def fit_classifier(bags: Sequence[Bag], labels: Sequence[str], hierarchy: Hierarchy | None) -> Classifier:
    """Fits a ridge classifier or, without a hierarchy, the baseline: a linear SVM on the TF-IDF of word forms."""
    forms = index_keys(chain.from_iterable(bag.forms for bag in bags))
    form_counts = sublinear_counts((bag.forms for bag in bags), forms)
    form_idf = _idf(form_counts)
    if hierarchy is None:
        semantics = None
        semantic_blocks = []
        estimator = LinearSVC(random_state=0)
    else:
        form_idf = form_idf**0.5 * general_idf(form.strip() for form in forms)
        semantics, counts = _fit_semantics(bags, labels, hierarchy)
        concepts, vectors = semantics.blocks(bags, counts)
        semantic_blocks = [_to_scipy(concepts), vectors]
        estimator = RidgeClassifier(RIDGE_PENALTY, class_weight="balanced", tol=1e-3)
    features = hstack([_to_scipy(form_counts.scaled(form_idf).normalized()), *semantic_blocks], format="csr")
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that there are few texts a label
        estimator.fit(features, labels)

    distinct_labels = sorted(set(labels))
    signs = np.array([-1, 1] if len(distinct_labels) == 2 else [1])  # two labels share one boundary
    weights = np.ascontiguousarray(np.atleast_2d(estimator.coef_).T * signs)
    return Classifier(distinct_labels, forms, form_idf, semantics, weights, estimator.intercept_ * signs)
