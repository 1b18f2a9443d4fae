"""How much work can run at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hypotaxis.core.errors import InputError

# New objects between searches for cycles, in the processes that we start. Records are many, and have no cycles.
# The imports alone make about 200,000.
GC_THRESHOLD = 300_000
_THREAD_LIMIT = ContextVar[int | None]("thread_limit", default=None)


def check_jobs(jobs: int | None) -> int | None:
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError("Give --jobs as 1 or more. Without it, all cores are used.")
    return jobs


def available_cores(jobs: int | None = None) -> int:
    """Returns the jobs that a user asked for or, by default, the cores that this process and its container may use."""
    limit = jobs or _THREAD_LIMIT.get()
    if limit:
        return limit
    from loky import cpu_count

    return cpu_count()


@contextmanager
def limit_threads(jobs: int | None) -> Iterator[None]:
    """Makes a model that is loaded within the block take so many threads."""
    token = _THREAD_LIMIT.set(check_jobs(jobs) or _THREAD_LIMIT.get())
    try:
        yield
    finally:
        _THREAD_LIMIT.reset(token)
