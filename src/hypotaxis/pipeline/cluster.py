"""Runs tasks on Ray Data. This process reads and writes all files, so the nodes need share none."""

import atexit
import gc
import logging
import os
import pickle
import secrets
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import islice
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from types import ModuleType
from typing import NamedTuple, TypeVar

from hypotaxis.core.cores import GC_THRESHOLD, available_cores
from hypotaxis.core.errors import InputError, requiring_extra

log = logging.getLogger(__name__)
T = TypeVar("T")
R = TypeVar("R")

TASKS_PER_CORE = 120  # in one dataset; a dataset cannot draw on a stream
TASKS_PER_BLOCK = 4  # that Ray hands out at once; a core stands idle between two blocks
GPU_SHARE = 0.25  # of a GPU, for each task

# Starts nodes with the numbers of cores in its arguments, and keeps them until its standard input closes.
_CLUSTER_SCRIPT = """
import sys
from ray.cluster_utils import Cluster
cluster = Cluster()
options = {"object_store_memory": 1 << 30, "include_dashboard": False}
nodes = [cluster.add_node(num_cpus=int(cores), **options) for cores in sys.argv[1:]]
print(cluster.address, *(node.all_processes["raylet"][0].process.pid for node in nodes), flush=True)
sys.stdin.read()
cluster.shutdown()
"""


class LocalCluster(NamedTuple):
    environment: dict[str, str]  # that a process needs to use it
    node_pids: list[int]


@contextmanager
def local_cluster(cores_by_node: Sequence[int]) -> Iterator[LocalCluster]:
    """Runs a cluster on the loopback interface, which ends with the block or with this process."""
    ray_environment = {
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this makes 127.0.0.1 a node's address
    }
    with TemporaryDirectory() as home:
        # Even with its statistics off, Ray asks the clouds' metadata servers where it runs, unless its home has this.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = {"XDG_CACHE_HOME": str(Path.home() / ".cache"), **os.environ, "HOME": home, "USERPROFILE": home}
        with subprocess.Popen(
            [sys.executable, "-c", _CLUSTER_SCRIPT, *map(str, cores_by_node)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | ray_environment,
            text=True,
            start_new_session=True,
        ) as process:
            assert process.stdout
            announcement = process.stdout.readline().split()
            if not announcement:
                raise InputError(
                    "Ray could not start a cluster here. Leave out --ray: --jobs does as well on one machine."
                )
            address, *node_pids = announcement
            yield LocalCluster(ray_environment | {"RAY_ADDRESS": address}, list(map(int, node_pids)))


def _user_has_cluster() -> bool:
    """Tells this without importing Ray, which reads its environment as it is imported."""
    if "RAY_ADDRESS" in os.environ:
        return True
    default_scratch = "/tmp" if sys.platform == "darwin" else gettempdir()
    scratch = os.environ.get("RAY_TMPDIR", default_scratch)
    if Path(scratch, "ray", "ray_current_cluster").exists():  # `ray start` writes it
        return True
    return "ray" in sys.modules and sys.modules["ray"].is_initialized()


def _connect(jobs: int | None) -> ModuleType:
    """Returns the module `ray`, connected to the user's cluster or else to a new one on this machine."""
    if find_spec("ray") and not _user_has_cluster():
        log.info("There is no Ray cluster, so one is started on this machine.")
        stack = ExitStack()
        atexit.register(stack.close)
        cluster = stack.enter_context(local_cluster([available_cores(jobs)]))
        os.environ.update(cluster.environment)
    with requiring_extra("ray"):
        import ray.data
        from ray.exceptions import RayError

    if not ray.is_initialized():
        address = os.environ.get("RAY_ADDRESS", "auto")
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError, RuntimeError, RayError) as error:
            raise InputError(f"Cannot use the Ray cluster at {address}. Check RAY_ADDRESS. ({error})") from None
    return ray


def run_on_ray(work: Callable[[T], R], tasks: Iterator[T], jobs: int | None, gpu: bool) -> Iterator[R]:
    """Yields the results in order. Ray repeats a task whose worker dies, and passes on only a whole result."""
    ray = _connect(jobs)
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)

    def run_row(row: dict[str, bytes]) -> dict[str, bytes]:
        gc.set_threshold(GC_THRESHOLD)
        return {"result": pickle.dumps(work(pickle.loads(row["task"])))}

    resources = ray.cluster_resources()
    if gpu and not resources.get("GPU"):
        raise InputError("The Ray cluster has no GPU. Start one that has with `ray start`, or leave out --ray.")
    cores = jobs or max(int(resources.get("CPU", 1)), 1)
    while rows := [{"task": pickle.dumps(task)} for task in islice(tasks, TASKS_PER_CORE * cores)]:
        dataset = ray.data.from_items(rows, override_num_blocks=ceil(len(rows) / TASKS_PER_BLOCK))
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        results = dataset.map(run_row, compute=ray.data.TaskPoolStrategy(jobs), num_gpus=GPU_SHARE if gpu else 0.0)
        for batch in results.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from map(pickle.loads, batch["result"].to_pylist())
