"""Accuracy by the number of training texts, with concepts and from word forms alone."""

import random
from collections.abc import Sequence

import numpy as np

from hypotaxis.tasks.classification.features import Bag
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.tasks.classification.stored import CurvePoint
from hypotaxis.training.classifier.fitting import fit_classifier

SIZES = 10, 20, 40, 80, 160, 320, 1_000, 3_000
MIN_TEXTS_PER_LABEL = 2  # on average, for a size to be tried
DRAWS = 5  # of each small size; a larger one is drawn once
MAX_SMALL_SIZE = 80


def learning_curve(
    bags: Sequence[Bag], labels: Sequence[str], test_rows: Sequence[int], hierarchy: Hierarchy
) -> list[CurvePoint]:
    """Returns the accuracy on the test rows by the size of the training set. The last point learns from all others."""
    pool = sorted(set(range(len(bags))) - set(test_rows))
    label_count = len({labels[row] for row in pool})
    if not test_rows or label_count < 2:
        return []
    test_bags = [bags[row] for row in test_rows]
    gold = np.array([labels[row] for row in test_rows])

    def accuracy(training_sets: list[list[int]], concepts: Hierarchy | None) -> float:
        correct = []
        for rows in training_sets:
            classifier = fit_classifier([bags[row] for row in rows], [labels[row] for row in rows], concepts)
            correct.append(classifier.predict(test_bags) == gold)
        return float(np.mean(correct))

    sizes = [size for size in SIZES if MIN_TEXTS_PER_LABEL * label_count <= size < len(pool)]
    curve = []
    for size in [*sizes, len(pool)]:
        draws = DRAWS if size <= MAX_SMALL_SIZE and size < len(pool) else 1
        samples = [_shuffle(pool, labels, seed)[:size] for seed in range(draws)]
        curve.append(CurvePoint(texts=size, concepts=accuracy(samples, hierarchy), forms=accuracy(samples, None)))
    return curve


def _shuffle(rows: Sequence[int], labels: Sequence[str], seed: int) -> list[int]:
    """Returns the rows in random order, but with one of each label first."""
    shuffled = random.Random(seed).sample(rows, len(rows))
    one_by_label = {labels[row]: row for row in shuffled}
    return list(dict.fromkeys([*one_by_label.values(), *shuffled]))
