"""Does the same work on many tasks, in this process, in several or on Ray, and yields the results in order."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from hypotaxis.core.cores import GC_THRESHOLD, available_cores, check_jobs, limit_threads
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.options import Options
from hypotaxis.core.processes import deferring_stops, is_running

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

MIN_PARALLEL_TASKS = 4  # fewer are done before a process has started
TASKS_AHEAD = 2  # submitted for each job but not yet collected, which bounds the memory
IDLE_SECONDS = 60  # that processes wait for another call
MAX_DEFAULT_GPU_JOBS = 4  # since each job has a copy of the model on the GPU
_PARENT_POLL_SECONDS = 0.5
_EXIT_PRIORITY = 20  # above the 10 of multiprocessing's queues, which a pool needs in order to shut down
_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",  # a model that loads late is no leak
}
_pool: Any = None  # loky's executor, once one has started


class Outcome(NamedTuple):
    """What a worker sends back: a task's result, and whatever the user must be told."""

    result: Any
    error: InputError | None
    warnings: list[str]


@lru_cache(4)
def _unpickle_work(pickled_work: bytes) -> Callable[[Any], Any]:
    """Unpickles a function once, so that what it builds, such as a glossary's index, serves all its tasks."""
    return pickle.loads(pickled_work)


def run_task(pickled_work: bytes, task: object) -> Outcome:
    """Runs one task in a worker."""
    result = None
    error = None
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught, limit_threads(1):
        try:
            result = _unpickle_work(pickled_work)(task)
        except InputError as raised:
            error = raised
    messages = [str(warning.message) for warning in caught or () if warning.category is InputWarning]
    return Outcome(result, error, messages)


def _exit_when_orphaned(parent_pid: int) -> None:
    while is_running(parent_pid):  # on Windows, an orphan's `os.getppid()` does not change
        time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)


def _initialize_worker(parent_pid: int, log_level: int) -> None:
    """Leaves Ctrl-C to the parent, and sees to it that the worker does not outlive a parent that was killed.

    The worker logs to standard error at the parent's level, since it may be the one that fetches an encoder.
    """
    log = logging.getLogger("hypotaxis")
    log.setLevel(log_level)
    log.addHandler(logging.StreamHandler())
    gc.set_threshold(GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_orphaned, args=(parent_pid,), daemon=True).start()


@contextmanager
def _process_pool(jobs: int) -> Iterator["Executor"]:
    """Uses loky, which unlike multiprocessing does not run the user's script again in each process.

    A program's main process keeps its pool for the next call. A child of multiprocessing cannot: it would wait for the
    idle workers when it ends, and if it was forked, loky would hand it the pool of its parent.
    """
    from multiprocessing import resource_tracker, util

    import loky

    global _pool
    if os.name == "posix":
        resource_tracker.ensure_running()  # if loky started it, that would lift the signal mask of `deferring_stops`
    settings = {
        "timeout": IDLE_SECONDS,
        "initializer": _initialize_worker,
        "initargs": (os.getpid(), logging.getLogger("hypotaxis").getEffectiveLevel()),
        "env": _WORKER_ENVIRONMENT,
    }
    if multiprocessing.parent_process() is None:
        with deferring_stops():  # a pool that grows starts its new workers here
            _pool = loky.get_reusable_executor(jobs, **settings)
        yield _pool
        return
    pool = loky.ProcessPoolExecutor(jobs, **settings)
    shut_down = util.Finalize(None, pool.shutdown, kwargs={"kill_workers": True}, exitpriority=_EXIT_PRIORITY)
    try:
        yield pool
    finally:
        shut_down()  # if the results are never read to their end, the process calls it as it exits


def _run_in_processes(pickled_work: bytes, tasks: Iterator[object], jobs: int) -> Iterator[Outcome]:
    from loky import BrokenProcessPool

    pending: deque[Future[Outcome]] = deque()
    with _process_pool(jobs) as pool:
        try:
            for task in tasks:
                with deferring_stops():  # this may start workers, which print a traceback if they are cut short
                    pending.append(pool.submit(run_task, pickled_work, task))
                if len(pending) > TASKS_AHEAD * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenProcessPool:
            raise InputError("A worker was killed, most likely for lack of memory. Try fewer --jobs.") from None


def stop_workers() -> None:
    """Kills the worker processes of a program that is ending. Left alone, they would first finish their tasks."""
    global _pool
    if _pool is not None:
        _pool.shutdown(kill_workers=True)
        _pool = None


class Workers:
    """Where the tasks of one call run. A small input stays in this process, whatever `jobs` says."""

    def __init__(self, jobs: int | None = 1, ray: bool = False, gpu: bool = False) -> None:
        self.asked = check_jobs(jobs)  # None stands for all cores
        self._ray = ray
        self._gpu = gpu
        self._parallel = ray  # once workers have started, all later tasks go to them
        self._warnings_shown: set[str] = set()

    @classmethod
    def of(cls, options: Options) -> Self:
        return cls(options.jobs, options.ray, options.gpu)

    @property
    def jobs(self) -> int:
        """The number of processes to start on this machine."""
        if multiprocessing.current_process().daemon:  # a worker of the user's pool may start no process
            return 1
        if multiprocessing.parent_process() and not self.asked:  # the user's own processes share the cores
            return 1
        if self._gpu and not self.asked:
            return min(available_cores(), MAX_DEFAULT_GPU_JOBS)
        return available_cores(self.asked)

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Yields `work(task)` for each task, lazily and in order.

        To reach another process, `work` and all that it holds is pickled, and so are tasks and results.
        """
        tasks = iter(tasks)
        if self.asked != 1 and not self._parallel:
            first_tasks = list(islice(tasks, MIN_PARALLEL_TASKS))  # drawing them may itself start the workers
            tasks = chain(first_tasks, tasks)
            if len(first_tasks) == MIN_PARALLEL_TASKS and self.jobs > 1:
                self._parallel = True
        if self._parallel:
            yield from map(self._unwrap, self._run_in_parallel(work, tasks))
            return
        for task in tasks:
            with limit_threads(self.asked):
                result = work(task)
            yield result

    def _run_in_parallel(self, work: Callable[[T], object], tasks: Iterator[T]) -> Iterator[Outcome]:
        import cloudpickle

        pickled_work = cloudpickle.dumps(work)
        if self._ray:
            from hypotaxis.pipeline.cluster import run_on_ray

            return run_on_ray(partial(run_task, pickled_work), tasks, self.asked, self._gpu)
        return _run_in_processes(pickled_work, tasks, self.jobs)

    def _unwrap(self, outcome: Outcome) -> Any:
        """Returns a worker's result, after repeating its new warnings here and raising its error."""
        for message in outcome.warnings:
            if message not in self._warnings_shown:
                self._warnings_shown.add(message)
                warnings.warn(message, InputWarning, stacklevel=2)
        if outcome.error:
            raise outcome.error
        return outcome.result


IN_PROCESS = Workers(1)
