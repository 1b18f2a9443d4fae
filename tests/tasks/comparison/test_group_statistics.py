import numpy as np
import pytest
from scipy import stats

from hypotaxis.tasks.comparison.key_items import log_likelihood
from hypotaxis.tasks.comparison.statistics import contrast, contrast_at_equal, estimate, standard_deviation


def ratio(rows):
    return rows[:, 0] / rows[:, 1]


def pooled(counts, sizes=None, first_unit=0):
    sizes = np.ones(len(counts)) if sizes is None else sizes
    return estimate(ratio, np.column_stack([counts, sizes]).astype(float), first_unit + np.arange(len(counts)))


@pytest.mark.parametrize("seed", range(5))
def test_equal_documents_give_the_textbook_tests(seed):
    generator = np.random.default_rng(seed)
    a = generator.normal(1, 1, 12)
    b = a + generator.normal(0.5, 2, 12)
    for first_unit, expected in (12, stats.ttest_ind(a, b, equal_var=False)), (0, stats.ttest_rel(a, b)):
        test = contrast(pooled(a), pooled(b, first_unit=first_unit))
        assert test.p == pytest.approx(expected.pvalue)
        assert test.interval == pytest.approx(list(expected.confidence_interval()))
    assert standard_deviation(pooled(a), pooled(b)) == pytest.approx(np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2))


def test_the_difference_at_equal_length_is_that_of_ancova():
    generator = np.random.default_rng(0)
    in_a = np.repeat([1, 0], 30)
    lengths = generator.normal(20, 4, 60) + 5 * in_a
    depths = 0.1 * lengths + generator.normal(0, 0.1, 60)
    estimates = [pooled(values[start : start + 30], None, start) for values in (depths, lengths) for start in (0, 30)]
    coefficients, *_ = np.linalg.lstsq(np.column_stack([in_a, lengths, np.ones(60)]), depths)
    controlled = contrast_at_equal(*estimates)
    assert controlled.difference == pytest.approx(coefficients[0])
    assert contrast(*estimates[:2]).p < 0.001 < 0.05 < controlled.p


def test_a_small_group_that_lacks_a_rare_thing_does_not_differ():
    assert contrast(pooled([0] * 6), pooled([0, 0, 0, 1] * 50, first_unit=6)).p > 0.05


def test_a_difference_that_never_varies_is_no_surer_than_the_sign_test():
    assert contrast(pooled([2] * 5), pooled([1] * 5)).p == 1 / 16


def test_too_few_documents_with_the_measure_give_no_estimate():
    assert pooled([1, 2, 3, 4, 0, 0], [5, 5, 5, 5, 0, 0]) is None


def test_unequal_and_bursty_documents_keep_the_level():
    generator = np.random.default_rng(0)
    p_values = []
    for _ in range(1_000):
        sizes = generator.lognormal(5, 1, 40)
        counts = generator.poisson(sizes * generator.gamma(1, 0.02, 40))
        p_values.append(contrast(pooled(counts[:10], sizes[:10]), pooled(counts[10:], sizes[10:], 10)).p)
    assert 0.005 < np.mean(np.array(p_values) < 0.05) <= 0.05


def test_log_likelihood_by_hand():
    """Both texts expect 15 of 30, and 4 of 8."""
    scores = log_likelihood(np.array([20, 8]), 1_000, np.array([10, 0]), 1_000)
    assert scores == pytest.approx([2 * (20 * np.log(20 / 15) + 10 * np.log(10 / 15)), 16 * np.log(2)])
