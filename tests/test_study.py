"""The arithmetic of benchmarks/comparison.py."""

import numpy as np
import pytest
from study import scores
from study.head import Trees

import hypotaxis
from hypotaxis.core.arrays import row_indices, row_offsets
from hypotaxis.evaluation.recognition import area_under_curve


def test_a_bootstrap_samples_auc_is_that_of_its_repeated_sentences():
    size = 40
    random = np.random.default_rng(0)
    is_positive = random.random(size) < 0.4
    risks = random.integers(0, 6, size) / 6  # with many ties
    mask = random.random(size) < 0.8
    areas = scores.area_under_curve(is_positive, risks, mask)
    for area, times_drawn in zip(areas[:20], scores.times_drawn(size), strict=False):
        sample = np.repeat(np.arange(size), times_drawn.astype(int) * mask)
        assert area == pytest.approx(area_under_curve(is_positive[sample], risks[sample]))


def test_accuracy_and_precision_worked_by_hand():
    counts = {
        "class": np.tile([0, 2, 2, 1], 10),
        "predicted class": np.tile([0, 2, 0, 1], 10),
        "chinese": np.repeat([True, False], 20),
        "risk": np.ones(40),
        "difficulty": np.tile([1, 2, 3, 4], 10),
        "penalty": np.tile([0, 5, 1, 25], 10),
    }
    for name in "words", "shifts", "constructions":
        counts[name] = np.full(40, 4)
        counts[f"correct {name}"] = np.full(40, 1)
    values = {key: score[0] for key, score in scores.recognition_scores(counts).items()}
    assert values["accuracy", "cross-lingual"] == 0.5
    assert values["precision", "cross-lingual"] == 1
    assert values["word_accuracy", "cross-lingual"] == 0.25
    assert values["precision", "ordinary"] == 0.5
    assert values["shifts", "all"] == 0.5
    assert values["difficulty", "all"] == pytest.approx(0.8)
    assert values["macro_f1", "all"] == pytest.approx((2 / 3 + 1 + 2 / 3) / 3)


def test_a_head_that_gives_its_targets_scores_perfectly(examples):
    trees = Trees.of(hypotaxis.parse(examples / "literal.txt") + hypotaxis.parse(examples / "zh.txt"))
    columns = trees.examples.columns
    sizes = trees.examples.sizes
    positions = np.arange(sizes.sum()) - row_offsets(sizes)[row_indices(sizes)]
    heads = np.where(columns["heads"] == positions, -1, columns["heads"])
    counts = trees.count(trees.with_arcs(heads, columns["relations"]))
    assert counts["correct arcs"].tolist() == counts["gold arcs"].tolist() == sizes.tolist()
    assert not counts["path error"].any()
