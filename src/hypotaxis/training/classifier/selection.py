"""Chooses the concepts that a classifier uses: those that generalise, by their information gain."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.classification.features import Bag
from hypotaxis.tasks.classification.hierarchy import Hierarchy

MIN_GENERALISATION = 0.1
MAX_CONCEPTS = 20_000


def generalisation(
    totals: Mapping[str, float], parents: Mapping[str, Sequence[str]], word_senses: Collection[str]
) -> dict[str, float]:
    """Returns 1 − the commonest subconcept's count ÷ all subconcepts' counts, for each concept.

    At 0, a concept only repeats one below it. One that is the sense of a word in the texts, or has nothing below it,
    gets 1.
    """
    subconcept_totals = defaultdict(list)
    for concept, total in totals.items():
        for parent in parents.get(concept, ()):
            subconcept_totals[parent].append(total)
    scores = dict.fromkeys(totals, 1.0)
    for concept, below in subconcept_totals.items():
        if concept in totals and concept not in word_senses:
            scores[concept] = 1 - max(below) / sum(below)
    return scores


def _total_entropy(counts: Array) -> Array:
    """Returns the entropy of each column of [labels, columns], times its number of texts."""
    return -(counts * np.log2(counts.clip(1e-12) / counts.sum(0).clip(1e-12))).sum(0)


def information_gain(present: csr_array, labels: Array) -> Array:
    """Returns for each column of [texts, concepts] the bits that its presence in a text tells of the text's label.

    scikit-learn's `mutual_info_classif` gives the same, but takes the columns one at a time.
    """
    membership = (labels == np.unique(labels)[:, None]).astype(float)  # [labels, texts]
    label_counts = membership.sum(1, keepdims=True)
    with_concept = membership @ present
    without_concept = label_counts - with_concept
    return (_total_entropy(label_counts) - _total_entropy(with_concept) - _total_entropy(without_concept)) / len(labels)


def select_concepts(
    counts: csr_array, concepts: Sequence[str], bags: Sequence[Bag], labels: Sequence[str], hierarchy: Hierarchy
) -> Array:
    """Returns the columns to keep of `counts`, which is [texts, concepts]."""
    lemmas = {lemma for bag in bags for lemma in bag.lemmas}
    word_senses = {sense for word, tag in lemmas for sense in hierarchy.senses_of(word, tag)}
    totals = dict(zip(concepts, counts.sum(0).tolist(), strict=True))
    scores = np.fromiter(generalisation(totals, hierarchy.parents, word_senses).values(), float)
    general = np.flatnonzero(scores >= MIN_GENERALISATION)
    gains = information_gain(counts[:, general] > 0, np.array(labels))
    return np.sort(general[np.argsort(-gains, kind="stable")[:MAX_CONCEPTS]])
