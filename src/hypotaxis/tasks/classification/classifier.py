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
    form_counts,
    numbered,
    rarities,
    unit_rows,
    vectors,
)
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.tasks.classification.selection import selected

# The shares of the features, where word forms have 1. They were chosen on training and development texts.
CONCEPTS = {"en": 1.1, "zh": 0.5}
SHORT_VECTORS, LONG_VECTORS, LONG = 0.55, 0.3, 100  # past so many distinct content words, a mean vector says less
_NAMES, _WEIGHTS = "features.json", "weights.safetensors"


def _idf(counts: Sparse) -> Array:
    return np.log((1 + counts.shape[0]) / (1 + np.asarray((counts > 0).sum(0)))) + 1


@dataclass(frozen=True)
class Classifier:
    """Without a hierarchy it is the baseline: TF-IDF of word forms alone, and a linear SVM."""

    labels: list[str]
    forms: dict[str, int]
    concepts: dict[str, int]
    hierarchy: Hierarchy | None
    arrays: dict[str, Array]

    def _features(self, bags: Sequence[Bag], concepts: Sparse | None = None) -> Sparse:
        from scipy.sparse import hstack

        parts = [unit_rows(form_counts(bags, self.forms).multiply(self.arrays["forms"]))]
        if self.hierarchy is not None:
            concepts = concept_counts(bags, self.hierarchy, self.concepts)[0] if concepts is None else concepts
            parts += [self.arrays["shares"][0] * unit_rows(concepts.multiply(self.arrays["concepts"]))]
            parts += [self.arrays["shares"][1] * l2_normalize(vectors(bags) - self.arrays["centre"])]
        return hstack(parts, format="csr")

    def scores(self, bags: Sequence[Bag]) -> Array:
        """[texts, labels]: about 1 for a sure label, and -1 for one that is surely wrong."""
        return self._features(bags) @ self.arrays["weights"] + self.arrays["biases"]

    def predict(self, bags: Sequence[Bag]) -> Array:
        return np.array(self.labels)[self.scores(bags).argmax(1)]

    @classmethod
    def fit(cls, bags: Sequence[Bag], labels: Sequence[str], hierarchy: Hierarchy | None) -> "Classifier":
        from sklearn.linear_model import RidgeClassifier
        from sklearn.svm import LinearSVC

        forms, chosen, counts = numbered(chain.from_iterable(bag.forms for bag in bags)), {}, None
        arrays, machine = {"forms": _idf(form_counts(bags, forms))}, LinearSVC(random_state=0)
        if hierarchy is not None:
            counts, every = concept_counts(bags, hierarchy)
            best = selected(counts, list(every), bags, labels, hierarchy)
            chosen, counts = numbered(np.array(list(every), object)[best]), counts[:, best]
            arrays["forms"] = arrays["forms"] ** 0.5 * rarities(form.strip() for form in forms)
            chinese, size = np.median([(bag.chinese, len(bag.lemmas)) for bag in bags], 0)
            shares = np.array([CONCEPTS["zh" if chinese else "en"], LONG_VECTORS if size > LONG else SHORT_VECTORS])
            arrays |= {"concepts": _idf(counts), "centre": vectors(bags).mean(0), "shares": shares}
            machine = RidgeClassifier(0.5, class_weight="balanced", tol=1e-3)
        made = cls(sorted(set(labels)), forms, chosen, hierarchy, arrays)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that there are few texts a label
            machine.fit(made._features(bags, counts), labels)
        signs = np.array([-1, 1] if len(made.labels) == 2 else [1])  # two labels share one boundary
        arrays["weights"] = np.ascontiguousarray(np.atleast_2d(machine.coef_).T * signs)
        arrays["biases"] = machine.intercept_ * signs
        return made

    def save(self, folder: Path) -> None:
        assert self.hierarchy is not None
        hierarchy = self.hierarchy.senses, self.hierarchy.parents, self.hierarchy.related, self.hierarchy.spread
        (folder / _NAMES).write_text(json.dumps([self.labels, list(self.forms), list(self.concepts), hierarchy]))
        save_file(self.arrays, folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        labels, forms, concepts, hierarchy = json.loads((folder / _NAMES).read_bytes())
        return cls(labels, numbered(forms), numbered(concepts), Hierarchy(*hierarchy), load_file(folder / _WEIGHTS))
