"""How much work can run at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hypotaxis.core.errors import InputError

GC_THRESHOLD = 100_000  # new objects between searches for cycles, in our own processes; records are many, and have none
_LIMIT = ContextVar[int | None]("limit", default=None)


def check_jobs(jobs: int | None) -> int | None:
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError("Give --jobs as 1 or more. Without it, all cores are used.")
    return jobs


def available_cores(jobs: int | None = None) -> int:
    """The jobs that a user asked for or, by default, the cores that this process and its container may use."""
    if jobs := jobs or _LIMIT.get():
        return jobs
    from loky import cpu_count

    return cpu_count()


@contextmanager
def limit_threads(jobs: int | None) -> Iterator[None]:
    """A model that is loaded within takes so many threads."""
    token = _LIMIT.set(check_jobs(jobs) or _LIMIT.get())
    try:
        yield
    finally:
        _LIMIT.reset(token)
