import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hypotaxis.metrics.measure import Measure
from hypotaxis.results.statistics import bootstrap_sums, holm, interval, paired_tests, pseudo_values

RATIO = Measure("ratio", "Ratio", "one count ÷ another", numerator="part", denominator="whole")


def paired_test(*rows):
    [test] = paired_tests(*(row[None] for row in rows))
    return test


@given(st.integers(0, 999), st.integers(0, 60))
def test_an_interval_has_numpys_percentiles_of_the_defined_samples(seed, undefined):
    samples = np.random.default_rng(seed).normal(size=1_000)
    samples[:undefined] = np.nan
    assert interval(samples) == (pytest.approx(np.nanpercentile(samples, [2.5, 97.5])) if undefined <= 50 else None)


@given(st.integers(0, 999))
def test_for_a_mean_the_test_is_scipys_paired_t(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 40))
    shares_a, shares_b = (pseudo_values(RATIO, np.column_stack([values, np.ones(40)])) for values in (a, b))
    test = paired_test(shares_a - shares_b)
    assert test.difference == pytest.approx((a - b).mean())
    assert test.p == pytest.approx(stats.ttest_rel(a, b).pvalue)


def test_the_test_at_equal_length_is_a_regression_with_hc3_errors():
    size = 50
    random = np.random.default_rng(0)
    lengths = random.normal(2, 1, size)
    differences = 0.3 + lengths * random.normal(0.5, 0.3, size)

    line = stats.linregress(lengths, differences)
    design = np.column_stack([np.ones(size), lengths])
    pseudo_inverse = np.linalg.pinv(design)
    leverages = np.diag(design @ pseudo_inverse)
    residuals = differences - line.intercept - line.slope * lengths
    covariance = pseudo_inverse @ np.diag((residuals / (1 - leverages)) ** 2) @ pseudo_inverse.T
    t = line.intercept / np.sqrt(covariance[0, 0])

    test = paired_test(differences, lengths)
    assert test.difference == pytest.approx(line.intercept)
    assert test.p == pytest.approx(2 * stats.t.sf(abs(t), size - 2))


def test_a_few_units_prove_little_however_alike_they_are():
    assert paired_test(np.ones(5)).p == 2 / 2**5
    assert paired_test(np.zeros(9)) == (0, 1)


def test_the_interval_is_scipys_percentile_bootstrap():
    def ratio(parts, wholes, axis):
        return parts.sum(axis) / wholes.sum(axis)

    random = np.random.default_rng(0)
    units = random.poisson([30, 12], (300, 2))
    expected = stats.bootstrap(units.T, ratio, paired=True, method="percentile", rng=random).confidence_interval
    assert interval(RATIO.of(bootstrap_sums(units))) == pytest.approx(expected, abs=0.006)


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.6, 0.03]) == pytest.approx([0.09, 0.04, 0.6, 0.09])
