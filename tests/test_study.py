"""The arithmetic of benchmarks/comparison.py."""

import numpy as np
import pytest
from study import scores
from study.head import Trees

import hypotaxis
from hypotaxis.core.arrays import row_indices, row_offsets
from hypotaxis.evaluation.recognition import area_under_curve


def test_a_bootstrap_samples_auc_is_that_of_its_repeated_sentences():
    random = np.random.default_rng(0)
    wanted, risks, chosen = random.random(40) < 0.4, random.integers(0, 6, 40) / 6, random.random(40) < 0.8
    for found, drawn in zip(scores.area(wanted, risks, chosen)[:20], scores.weights(40), strict=False):
        at = np.repeat(np.arange(40), drawn.astype(int) * chosen)
        assert found == pytest.approx(area_under_curve(wanted[at], risks[at]))


def test_accuracy_and_precision_worked_by_hand():
    own = {"class": [0, 2, 2, 1] * 10, "found": [0, 2, 0, 1] * 10, "chinese": [True] * 20 + [False] * 20}
    own |= {key: [1] * 40 for key in ("right", "risk", "right shifts", "right constructions")}
    own |= {key: [4] * 40 for key in ("words", "shifts", "constructions")}
    found = {key: value[0] for key, value in scores.of_tags({key: np.array(x) for key, x in own.items()}).items()}
    assert [found[key, "cross-lingual"] for key in ("accuracy", "precision", "word_accuracy")] == [0.5, 1, 0.25]
    assert (found["precision", "ordinary"], found["shifts", "all"]) == (0.5, 0.5)
    assert found["macro_f1", "all"] == pytest.approx((2 / 3 + 1 + 2 / 3) / 3)


def test_a_head_that_gives_its_targets_scores_perfectly(examples):
    trees = Trees.of(hypotaxis.parse(examples / "literal.txt") + hypotaxis.parse(examples / "zh.txt"))
    columns, sizes = trees.examples.columns, trees.examples.sizes
    places = np.arange(sizes.sum()) - row_offsets(sizes)[row_indices(sizes)]
    counts = trees.count(
        trees.with_arcs(np.where(columns["heads"] == places, -1, columns["heads"]), columns["relations"])
    )
    assert counts["right arcs"].tolist() == counts["gold arcs"].tolist() == sizes.tolist()
    assert not counts["path error"].any()
