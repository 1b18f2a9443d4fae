"""Chooses the concepts that a classifier uses: those that generalise, by their information gain."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.classification.features import Bag, Sparse, Weighted
from hypotaxis.tasks.classification.hierarchy import Hierarchy

LEAST_GENERALISATION = 0.1
MOST_CONCEPTS = 20_000


def generalisation(totals: Weighted, parents: Mapping[str, Sequence[str]], named: Collection[str]) -> dict[str, float]:
    """1 − the commonest subconcept's count ÷ all subconcepts' counts. At 0, a concept only repeats one below it.

    A concept that is `named` by a word of the texts, or that has nothing below it, gets 1.
    """
    below = defaultdict(list)
    for concept, total in totals.items():
        for parent in parents.get(concept, ()):
            below[parent].append(total)
    return {own: 1 - max(below[own]) / sum(below[own]) if below[own] and own not in named else 1 for own in totals}


def information_gain(present: Sparse, labels: Array) -> Array:
    """For each column, the bits that knowing whether a text has it tells of the text's label."""

    def entropy(counts: Array) -> Array:
        """Times the number of texts."""
        return -(counts * np.log2(counts.clip(1e-12) / counts.sum(0).clip(1e-12))).sum(0)

    classes = labels == np.unique(labels)[:, None]
    sizes, having = classes.sum(1, keepdims=True).astype(float), classes.astype(float) @ present
    return (entropy(sizes) - entropy(having) - entropy(sizes - having)) / len(labels)


def selected(
    counts: Sparse, names: Sequence[str], bags: Sequence[Bag], labels: Sequence[str], hierarchy: Hierarchy
) -> Array:
    """Columns of `counts`."""
    named = {own for lemma in {lemma for bag in bags for lemma in bag.lemmas} for own in hierarchy.senses_of(*lemma)}
    general = generalisation(dict(zip(names, counts.sum(0).tolist(), strict=True)), hierarchy.parents, named)
    kept = np.flatnonzero(np.fromiter(general.values(), float) >= LEAST_GENERALISATION)
    gains = information_gain(counts[:, kept] > 0, np.array(labels))
    return np.sort(kept[np.argsort(-gains, kind="stable")[:MOST_CONCEPTS]])
