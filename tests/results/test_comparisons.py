"""The rates of false and true findings, on simulated translations whose depth follows their sentences' length."""

import numpy as np
import pytest

from hypotaxis.results import statistics
from hypotaxis.results.comparisons import LEVEL, compare, resample

SEGMENTS = 60
COUNTS = "depth_sum", "arcs", "words", "sentences"


@pytest.fixture
def random(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 20)  # no test here reads an interval
    return np.random.default_rng(1)


def simulate(random, max_sentences, extra_depths=None):
    """Compares translations, each of which cuts a segment into at most its `max_sentences`. Depth is tested first."""
    source_words = random.integers(10, 60, SEGMENTS)
    sides = []
    columns = []
    units = []
    for position, limit in enumerate(max_sentences):
        sentences = random.integers(1, limit + 1, SEGMENTS)
        words = source_words + random.integers(-5, 6, SEGMENTS)
        depth = 2 + words / sentences / 30 + (extra_depths[position] if extra_depths else 0)
        sides.append({"name": str(position), "measures": {"depth": 1, "sentence_length": 1}})
        columns.append({name: len(units) + offset for offset, name in enumerate(COUNTS)})
        units += [random.poisson(words * depth), words, words, sentences]
    return compare(resample(sides, columns, np.column_stack(units)), block_size=1)


def test_false_positives_stay_near_the_level(random):
    runs = [simulate(random, [2, 2, 2]) for _ in range(300)]
    assert 0.03 < np.mean([comparison["p"] < LEVEL for run in runs for comparison in run]) < 0.07
    assert np.mean([any(comparison["adjusted_p"] < LEVEL for comparison in run) for run in runs]) < 0.07


def test_a_true_difference_holds_at_equal_length(random):
    for _ in range(10):
        on_depth, _ = simulate(random, [2, 2], extra_depths=[0.4, 0])
        assert on_depth["at_equal_length"]["adjusted_p"] < LEVEL


def test_a_difference_from_splitting_sentences_goes_at_equal_length(random):
    on_depth = [simulate(random, [1, 3])[0] for _ in range(100)]
    assert np.mean([comparison["p"] < LEVEL for comparison in on_depth]) > 0.95
    assert np.mean([comparison["at_equal_length"]["p"] < LEVEL for comparison in on_depth]) < 0.2
