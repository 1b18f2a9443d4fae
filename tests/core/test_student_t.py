import numpy as np
import pytest
from scipy import stats

from hypotaxis.core.student_t import critical_value, two_sided_p

FREEDOMS = [0.3, 1, 1.7, 2, 5, 29.4, 1_000, 25_000_000]


@pytest.mark.parametrize("freedom", FREEDOMS)
def test_p_is_scipys_even_far_in_the_tails(freedom):
    t = np.concatenate([[0, -2.5], np.geomspace(1e-9, 1e9, 400)])
    expected = 2 * stats.t.sf(abs(t), freedom)
    assert two_sided_p(t, freedom) == pytest.approx(expected, rel=1e-8, abs=1e-300)


def test_each_t_may_have_its_own_freedom():
    assert two_sided_p([1, 2**0.5], [1, 2]) == pytest.approx([0.5, 1 - 0.5**0.5])


@pytest.mark.parametrize("level", [0.5, 0.05, 0.001])
@pytest.mark.parametrize("freedom", FREEDOMS)
def test_the_critical_value_is_scipys(level, freedom):
    assert critical_value(level, freedom) == pytest.approx(stats.t.isf(level / 2, freedom), rel=1e-8)
