import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import hypotaxis
from hypotaxis.metrics.measure import Measure
from hypotaxis.results import statistics, totals
from hypotaxis.results.comparisons import compare
from hypotaxis.results.partial_totals import PartialTotals

RATIO = Measure("depth", "", "", "depth_sum", "arcs")


@given(st.floats(-60, 60), st.integers(1, 5_000))
def test_students_tail_is_scipys(t, freedom):
    assert statistics.student_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=1e-6, abs=1e-290)


@given(st.integers(0, 999))
def test_for_a_plain_mean_the_test_is_scipys_paired_t(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 40))
    shares = [statistics.pseudo_values(RATIO, np.column_stack([own, np.ones(40)])) for own in (a, b)]
    assert statistics.paired_test(shares[0] - shares[1]) == pytest.approx(
        ((a - b).mean(), stats.ttest_rel(a, b).pvalue)
    )


def test_the_test_at_equal_length_is_a_regression_with_hc3_errors():
    random = np.random.default_rng(0)
    lengths = random.normal(2, 1, 50)
    differences, design = 0.3 + lengths * random.normal(0.5, 0.3, 50), np.column_stack([np.ones(50), lengths])
    line, solver = stats.linregress(lengths, differences), np.linalg.pinv(design)
    scaled = (differences - line.intercept - line.slope * lengths) / (1 - np.diag(design @ solver))
    error = np.sqrt((solver @ np.diag(scaled**2) @ solver.T)[0, 0])
    assert statistics.paired_test(differences, lengths) == pytest.approx(
        (line.intercept, 2 * stats.t.sf(abs(line.intercept / error), 48))
    )


def test_a_few_units_prove_little_however_alike_they_are():
    assert statistics.paired_test(np.ones(5)).p == 2 / 2**5
    assert statistics.paired_test(np.zeros(9)) == (0, 1)


def test_the_interval_is_scipys_percentile_bootstrap():
    random = np.random.default_rng(0)
    units = random.poisson([30, 12], (300, 2))
    theirs = stats.bootstrap(
        units.T, lambda a, b, axis: a.sum(axis) / b.sum(axis), paired=True, method="percentile", rng=random
    )
    assert statistics.interval(RATIO.of(statistics.resampled(units))) == pytest.approx(
        theirs.confidence_interval, abs=0.006
    )


def test_holm_by_hand():
    assert statistics.holm([0.04, 0.01, 0.6, 0.03]) == pytest.approx([0.09, 0.04, 0.6, 0.09])


def simulated(random, sentences, gain=0):
    """Three translations of 60 segments. Depth follows sentence length, and the first has `gain` more of it."""
    words, sides, columns, rows = random.integers(10, 60, 60), [], [], []
    for at, most in enumerate([1, *sentences]):
        count, size = random.integers(1, most + 1, 60), words + random.integers(-5, 6, 60)
        rows += [random.poisson(size * (2 + gain * (at == 1)) + size * size / count / 30), size, size, count]
        columns.append({name: 4 * at + own for own, name in enumerate(["depth_sum", "arcs", "words", "sentences"])})
        sides.append({"name": str(at), "measures": {"depth": 1, "sentence_length": 1}})
    return compare(sides, columns, np.column_stack(rows), 1)


def test_false_positives_stay_near_the_level_and_true_differences_are_found(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 20)
    random = np.random.default_rng(1)
    runs = [simulated(random, [2, 2, 2]) for _ in range(300)]
    assert 0.03 < np.mean([own["p"] < 0.05 for run in runs for own in run]) < 0.07
    assert np.mean([any(own["adjusted_p"] < 0.05 for own in run) for run in runs]) < 0.07
    assert all(simulated(random, [2, 2], 0.4)[0]["at_equal_length"]["adjusted_p"] < 0.05 for _ in range(10))
    splitting = [simulated(random, [1, 3])[0] for _ in range(100)]
    assert np.mean([own["p"] < 0.05 for own in splitting]) > 0.95
    assert np.mean([own["at_equal_length"]["p"] < 0.05 for own in splitting]) < 0.2


def test_blocks_keep_every_count_however_the_records_come(examples, monkeypatch):
    monkeypatch.setattr(totals, "MOST_UNITS", 8)
    records = hypotaxis.analyze(*(examples / name for name in ("zh.txt", "literal.txt", "free.txt"))).segments * 3
    whole, single = totals.Totals(), totals.Totals()
    whole.add(PartialTotals.of(records))
    for record in records:
        single.add(PartialTotals.of([record]))
    assert whole.summary() == single.summary()
    words = [record["source"]["counts"]["words"] for record in records]
    assert whole.units[:, whole.columns[0]["words"]].tolist() == [sum(words[at : at + 4]) for at in range(0, 32, 4)]


def test_a_group_is_expected_to_have_what_its_length_bands_have(examples):
    summary = hypotaxis.analyze(examples / "zh.txt").summary
    for band in summary["by_length"].values():
        assert band["source"]["expected"] == pytest.approx(band["source"]["measures"])
