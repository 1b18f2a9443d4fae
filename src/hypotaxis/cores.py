"""How much work can run at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hypotaxis.errors import InputError

GARBAGE = 100_000  # new objects between searches for cycles, in our own processes; records are many, and have none
_LIMIT = ContextVar[int | None]("limit", default=None)


def cores(jobs: int | None = None) -> int:
    """The jobs that a user asked for or, by default, the cores that this process may use."""
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError("Give --jobs as 1 or more. Without it, all cores are used.")
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return jobs or _LIMIT.get() or own


@contextmanager
def limited(jobs: int | None) -> Iterator[None]:
    """A model that is loaded within takes so many threads."""
    token = _LIMIT.set(cores(jobs))
    try:
        yield
    finally:
        _LIMIT.reset(token)
