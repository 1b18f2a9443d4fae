import errno

import numpy as np
import pytest
from numba.core.caching import IndexDataCacheFile

from hypotaxis.core.kernels import INTERPRETED_STEPS, Kernel


def add_to(addends, totals):
    for index in range(len(addends)):
        totals[index] += addends[index]


@pytest.mark.parametrize(("step", "error"), [("save", OSError(errno.ENOSPC, "No space left")), ("load", EOFError())])
def test_a_kernel_runs_once_though_its_cache_is_full_or_damaged(monkeypatch, tmp_path, step, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(IndexDataCacheFile, step, fail)
    monkeypatch.setattr(Kernel, "steps", INTERPRETED_STEPS)
    assert Kernel(add_to)(1, np.array([1, 2]), np.array([10, 20])).tolist() == [11, 22]
