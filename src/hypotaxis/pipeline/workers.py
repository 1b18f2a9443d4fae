"""Does the same work on many tasks, in this process, in several or on Ray, and gives the results in order."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, Self, TypeVar

from hypotaxis.core.cores import GC_THRESHOLD, available_cores, check_jobs, limit_threads
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.options import Options

T = TypeVar("T")
R = TypeVar("R")
FEWEST_TASKS = 4  # fewer are done before a process has started
AHEAD = 2  # tasks in hand for each job, which bounds the memory
IDLE_SECONDS = 60  # that processes wait for another call
MOST_ON_GPU = 4  # jobs by default, since each has its own copy of the model there
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
_ENVIRONMENT["LOKY_MAX_MEMORY_LEAK_SIZE"] = "1e12"  # a model that loads late is no leak
_POOLS: list[Any] = []  # the one in use


class Outcome(NamedTuple):
    result: Any
    error: InputError | None
    warned: list[str]


@lru_cache(4)
def _unpacked(work: bytes) -> Callable[[Any], Any]:
    """Once, so that what it builds, such as a glossary's index, serves all its tasks."""
    return pickle.loads(work)


def perform(work: bytes, task: Any) -> Outcome:
    """In a worker. What a user must hear travels back with the result."""
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught, limit_threads(1):
        try:
            result, error = _unpacked(work)(task), None
        except InputError as raised:
            result, error = None, raised
    return Outcome(result, error, [str(own.message) for own in caught or () if own.category is InputWarning])


def _follow(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and no worker outlives a parent that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _in_processes(work: bytes, tasks: Iterator[Any], jobs: int) -> Iterator[Outcome]:
    """By loky: unlike multiprocessing, it does not run the user's script again in each process."""
    import loky

    pool = loky.get_reusable_executor(
        jobs, timeout=IDLE_SECONDS, initializer=_follow, initargs=(os.getpid(),), env=_ENVIRONMENT
    )
    waiting, _POOLS[:] = deque[Any](), [pool]
    try:
        for task in tasks:
            waiting.append(pool.submit(perform, work, task))
            if len(waiting) > AHEAD * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except loky.BrokenProcessPool:
        raise InputError("A worker was killed, most likely for lack of memory. Try fewer --jobs.") from None
    finally:
        for future in waiting:
            future.cancel()


def stop_workers() -> None:
    """At once, for a program that is ending. Left alone, they would first finish their tasks."""
    while _POOLS:
        _POOLS.pop().shutdown(kill_workers=True)


class Workers:
    def __init__(self, jobs: int | None = 1, ray: bool = False, gpu: bool = False) -> None:
        self.asked, self.ray, self.gpu = check_jobs(jobs), ray, gpu
        self.started, self.warned = ray, set[str]()

    @classmethod
    def of(cls, options: Options) -> Self:
        return cls(options.jobs, options.ray, options.gpu)

    @property
    def jobs(self) -> int:
        if multiprocessing.current_process().daemon:  # a worker of the user's own pool may start no process
            return 1
        return min(available_cores(), MOST_ON_GPU) if self.gpu and not self.asked else available_cores(self.asked)

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Lazily. Elsewhere than here, `work` and all that it holds is pickled, and so are tasks and results."""
        tasks = iter(tasks)
        if self.asked != 1 and not self.started:
            first = list(islice(tasks, FEWEST_TASKS))
            tasks, self.started = chain(first, tasks), self.started or (len(first) == FEWEST_TASKS and self.jobs > 1)
        if self.started:
            yield from self._elsewhere(work, tasks)
            return
        for task in tasks:
            with limit_threads(self.asked):
                result = work(task)
            yield result

    def _elsewhere(self, work: Callable[[T], R], tasks: Iterator[T]) -> Iterator[R]:
        import cloudpickle

        if self.ray:
            from hypotaxis.pipeline.cluster import on_ray

            outcomes = on_ray(partial(perform, cloudpickle.dumps(work)), tasks, self.asked, self.gpu)
        else:
            outcomes = _in_processes(cloudpickle.dumps(work), tasks, self.jobs)
        for result, error, warned in outcomes:
            for message in (own for own in warned if own not in self.warned):
                self.warned.add(message)
                warnings.warn(message, InputWarning, stacklevel=2)
            if error:
                raise error
            yield result


IN_PROCESS = Workers(1)
