"""Accuracy by the number of training texts, with concepts and from word forms alone."""

import random
from collections.abc import Sequence

import numpy as np

from hypotaxis.tasks.classification.classifier import Classifier
from hypotaxis.tasks.classification.features import Bag
from hypotaxis.tasks.classification.hierarchy import Hierarchy

SIZES = 10, 20, 40, 80, 160, 320, 1_000, 3_000
DRAWS = 5  # of each size up to 80; a larger size is drawn once


def _dealt(places: Sequence[int], labels: Sequence[str], seed: int) -> list[int]:
    """Shuffled, with one text of each label first."""
    order = random.Random(seed).sample(places, len(places))
    return list(dict.fromkeys([*{labels[at]: at for at in order}.values(), *order]))


def learning_curve(
    bags: Sequence[Bag], labels: Sequence[str], tested: Sequence[int], hierarchy: Hierarchy
) -> list[dict[str, float]]:
    """Rows of `texts`, and the accuracy of `concepts` and `forms` on the `tested`. The last learns from all others."""
    others = sorted(set(range(len(bags))) - set(tested))
    kinds, rows = len({labels[at] for at in others}), []
    asked, wanted = [bags[at] for at in tested], np.array([labels[at] for at in tested])
    for size in (
        [*(size for size in SIZES if 2 * kinds <= size < len(others)), len(others)] if tested and kinds > 1 else ()
    ):
        draws = [
            _dealt(others, labels, seed)[:size] for seed in range(DRAWS if size <= 80 and size < len(others) else 1)
        ]
        row: dict[str, float] = {"texts": size}
        for key, own in ("concepts", hierarchy), ("forms", None):
            fitted = (Classifier.fit([bags[at] for at in draw], [labels[at] for at in draw], own) for draw in draws)
            row[key] = float(np.mean([one.predict(asked) == wanted for one in fitted]))
        rows.append(row)
    return rows
