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
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from hypotaxis.core.cores import GC_THRESHOLD, available_cores
from hypotaxis.core.errors import InputError, requiring_extra

log = logging.getLogger(__name__)
WINDOW = 120  # tasks for each core in one dataset; a dataset cannot draw on a stream
BLOCK = 4  # tasks that Ray hands out at once; a core stands idle between two blocks
_HOLD = """
import sys
from ray.cluster_utils import Cluster
cluster = Cluster()
options = {"object_store_memory": 1 << 30, "include_dashboard": False}
nodes = [cluster.add_node(num_cpus=int(own), **options) for own in sys.argv[1:]]
print(cluster.address, *(own.all_processes["raylet"][0].process.pid for own in nodes), flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@contextmanager
def on_loopback(sizes: Sequence[int]) -> Iterator[tuple[dict[str, str], list[int]]]:
    """A cluster with nodes of so many cores, which ends with this process. Gives its environment, and the nodes' pids.

    Even with its statistics off, Ray asks the clouds' metadata servers where it runs, unless its home has this file.
    """
    shared = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32), "RAY_USAGE_STATS_ENABLED": "0"}
    shared["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this makes 127.0.0.1 a node's address
    with TemporaryDirectory() as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        own = {"XDG_CACHE_HOME": str(Path.home() / ".cache"), **os.environ, "HOME": home, "USERPROFILE": home}
        command = [sys.executable, "-c", _HOLD, *map(str, sizes)]
        with subprocess.Popen(
            command, -1, None, subprocess.PIPE, subprocess.PIPE, env=own | shared, text=True, start_new_session=True
        ) as holder:
            assert holder.stdout
            if not (words := holder.stdout.readline().split()):
                raise InputError(
                    "Ray could not start a cluster here. Leave out --ray: --jobs does as well on one machine."
                )
            yield shared | {"RAY_ADDRESS": words[0]}, list(map(int, words[1:]))


def _is_there() -> bool:
    """Whether the user has a cluster. Ray is not asked, since it reads its environment as it is imported."""
    scratch = os.environ.get("RAY_TMPDIR", "/tmp" if sys.platform == "darwin" else gettempdir())
    started = Path(scratch, "ray", "ray_current_cluster")  # by `ray start`
    return (
        "RAY_ADDRESS" in os.environ
        or started.exists()
        or ("ray" in sys.modules and sys.modules["ray"].is_initialized())
    )


def _connected(jobs: int | None) -> Any:
    if find_spec("ray") and not _is_there():
        log.info("There is no Ray cluster, so one is started on this machine.")
        atexit.register((stack := ExitStack()).close)
        os.environ.update(stack.enter_context(on_loopback([available_cores(jobs)]))[0])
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


def on_ray(work: Callable[[Any], Any], tasks: Iterator[Any], jobs: int | None, gpu: bool) -> Iterator[Any]:
    """In order. Ray runs a task again if its worker dies, and only a whole result is ever passed on."""
    ray = _connected(jobs)
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)

    def apply(row: dict[str, bytes]) -> dict[str, bytes]:
        gc.set_threshold(GC_THRESHOLD)
        return {"result": pickle.dumps(work(pickle.loads(row["task"])))}

    if gpu and not ray.cluster_resources().get("GPU"):
        raise InputError("The Ray cluster has no GPU. Start one that has with `ray start`, or leave out --ray.")
    size = WINDOW * (jobs or max(int(ray.cluster_resources().get("CPU", 1)), 1))
    while window := [{"task": pickle.dumps(own)} for own in islice(tasks, size)]:
        given = ray.data.from_items(window, override_num_blocks=-(-len(window) // BLOCK))
        given.context.execution_options.preserve_order, given.context.enable_progress_bars = True, False
        mapped = given.map(apply, compute=ray.data.TaskPoolStrategy(jobs), num_gpus=0.25 * gpu)
        for batch in mapped.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from map(pickle.loads, batch["result"].to_pylist())
