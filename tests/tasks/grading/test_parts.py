import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score

from hypotaxis import InputError
from hypotaxis.tasks.grading.comparison import agreement
from hypotaxis.tasks.grading.components import rotated_components, varimax, without_collinear
from hypotaxis.tasks.grading.ridge import ridge
from hypotaxis.tasks.grading.scale import Scale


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
    assert Scale.of(["Red", "blue"], ["blue", "green", "red"]).values(["Red", "blue"]).tolist() == [2, 1]
    assert Scale.of([f"{own},5" for own in range(30)]).flipped().values(["3,5"]).tolist() == [-3.5]
    assert Scale.of(["1", "3"]).flipped().values(["1", "3.0"]).tolist() == [-1, -3]


def test_ridge_is_scikit_learns():
    random = np.random.default_rng(0)
    dense, wanted = random.normal(size=(40, 5)), random.normal(size=(40, 2))
    words, folds = sparse.csr_array(random.random((40, 60)) < 0.1), np.split(np.arange(40), 2)
    outputs, weights = ridge(dense, words, wanted, 2, folds)
    features, model = np.hstack([dense, words.toarray()]), Ridge(2, fit_intercept=False)
    assert weights == pytest.approx(model.fit(features, wanted).coef_.T, abs=0.01)
    assert outputs[:20] == pytest.approx(model.fit(features[20:], wanted[20:]).predict(features[:20]), abs=0.02)


def test_kappa_is_scikit_learns():
    ours, theirs = np.random.default_rng(0).integers(1, 5, (2, 50))
    found = agreement(Scale.of("1234"), ours + 0.3, theirs)["kappa"]
    assert found == pytest.approx(cohen_kappa_score(ours, theirs, weights="quadratic"))


def test_varimax_undoes_a_rotation():
    simple = np.array([[0.9, 0], [0.7, 0], [0, 0.8], [0, 0.6], [0, 0.5]])
    turned = simple @ np.array([[np.cos(0.5), -np.sin(0.5)], [np.sin(0.5), np.cos(0.5)]])
    assert abs(turned @ varimax(turned)) == pytest.approx(simple, abs=1e-3)


def test_planted_factors_are_found_and_twins_dropped():
    random = np.random.default_rng(0)
    factors = random.normal(size=(500, 2))
    values = factors[:, [0, 0, 0, 0, 1, 1, 1]] + 0.6 * random.normal(size=(500, 7))
    sizes, _, loadings, scores = rotated_components(values)
    assert sizes.sum() == pytest.approx(7)
    assert loadings.argmax(1).tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert np.cov(scores.T, bias=True) == pytest.approx(np.eye(2), abs=1e-9)
    assert np.corrcoef(values.T, scores.T)[:7, 7:] == pytest.approx(loadings)
    twin = values[:, 0] + 0.1 * random.normal(size=500)
    assert without_collinear(np.column_stack([values, twin]), twin)[1] == {0: 7}
