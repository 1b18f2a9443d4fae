import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from hypotaxis import InputError
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.training.grader.comparison import score_agreement
from hypotaxis.training.grader.components import drop_collinear, rotated_components, varimax
from hypotaxis.training.grader.fitting import fit_calibration, widen
from hypotaxis.training.grader.ridge import cross_validated_ridge


@pytest.mark.parametrize(
    "levels",
    [
        "2 9 10",
        "A1 a2 B1 B1+ C2",
        "HSK2 HSK3 HSK7-9",
        "Elementary Intermediate upper_intermediate Advanced",
        "初级 中级 高级",
        "一年级 二年级 三年级",
    ],
)
def test_levels_find_their_order(levels):
    assert Scale.of(levels.split()[::-1]).levels == levels.split()


def test_other_levels_need_their_order_and_many_numbers_are_scores():
    with pytest.raises(InputError, match="--levels"):
        Scale.of(["red", "blue"])
    with pytest.raises(InputError, match="'blue' is not in"):
        Scale.of(["red", "blue"], ["red", "green"])
    assert Scale.of(["Red", "blue"], ["blue", "green", "red"]).scores(["Red", "blue"]).tolist() == [2, 1]
    assert Scale.of([f"{number},5" for number in range(30)]).reverse().scores(["3,5"]).tolist() == [-3.5]
    assert Scale.of(["1", "3"]).reverse().scores(["1", "3.0"]).tolist() == [-1, -3]


def test_ridge_is_scikit_learns():
    random = np.random.default_rng(0)
    dense = random.normal(size=(40, 5))
    targets = random.normal(size=(40, 2))
    words = sparse.csr_array(random.random((40, 60)) < 0.1)
    predictions, weights = cross_validated_ridge(dense, words, targets, 2, np.split(np.arange(40), 2))

    features = np.hstack([dense, words.toarray()])
    reference = Ridge(2, fit_intercept=False)
    assert weights == pytest.approx(reference.fit(features, targets).coef_.T, abs=0.01)
    first_fold = reference.fit(features[20:], targets[20:]).predict(features[:20])
    assert predictions[:20] == pytest.approx(first_fold, abs=0.02)


def test_widened_scores_spread_as_the_gold_ones_do():
    random = np.random.default_rng(0)
    gold = random.binomial(4, 0.5, 2_000)
    targets = (gold[:, None] > np.arange(4)).astype(float)
    outputs = (gold + random.normal(0, 0.6, len(gold)))[:, None]
    plain = fit_calibration(outputs, targets)
    widened = widen(plain, outputs, targets, np.ones(4))
    assert plain.probabilities(outputs).sum(1).std() < 0.9 * gold.std()
    assert widened.probabilities(outputs).sum(1).std() == pytest.approx(gold.std(), rel=0.02)


def test_kappa_is_quadratic_over_all_levels_and_undefined_for_one():
    scale = Scale.of("1234")
    predicted, gold = np.random.default_rng(0).choice([1, 2, 4], (2, 50))
    by_chance = np.mean((predicted[:, None] - gold) ** 2)
    agreement = score_agreement("Model", "", scale, predicted + 0.3, gold)
    assert agreement["kappa"] == pytest.approx(1 - np.mean((predicted - gold) ** 2) / by_chance)
    constant = score_agreement("Model", "", scale, np.ones(5), np.ones(5))
    assert (constant["accuracy"], constant["kappa"], constant["r"]) == (1, None, None)


def test_varimax_undoes_a_rotation():
    simple = np.array([[0.9, 0], [0.7, 0], [0, 0.8], [0, 0.6], [0, 0.5]])
    rotated = simple @ np.array([[np.cos(0.5), -np.sin(0.5)], [np.sin(0.5), np.cos(0.5)]])
    assert abs(rotated @ varimax(rotated)) == pytest.approx(simple, abs=1e-3)


def test_planted_factors_are_found_and_twins_dropped():
    random = np.random.default_rng(0)
    factors = random.normal(size=(500, 2))
    table = factors[:, [0, 0, 0, 0, 1, 1, 1]] + 0.6 * random.normal(size=(500, 7))
    eigenvalues, _, loadings, scores = rotated_components(table)
    assert eigenvalues.sum() == pytest.approx(7)
    assert loadings.argmax(1).tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert np.cov(scores.T, bias=True) == pytest.approx(np.eye(2), abs=1e-9)
    assert np.corrcoef(table.T, scores.T)[:7, 7:] == pytest.approx(loadings)

    twin = table[:, 0] + 0.1 * random.normal(size=500)
    _, stand_ins = drop_collinear(np.column_stack([table, twin]), twin)
    assert stand_ins == {0: 7}
