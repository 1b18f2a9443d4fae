"""On a real cluster of two nodes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import hypotaxis
from hypotaxis.pipeline.cluster import local_cluster

SCRIPT = """
import hypotaxis.pipeline.cluster, hypotaxis.pipeline.loading
from hypotaxis.cli.main import main
hypotaxis.pipeline.loading.Model.chunk = 2_000
hypotaxis.pipeline.cluster.TASKS_PER_CORE = 8
main()
"""


@pytest.fixture(scope="module")
def cluster():
    with local_cluster([1, 1]) as running:
        yield running


def busy_workers(node):
    listing = subprocess.run(["pgrep", "-P", str(node), "-f", "^ray::Map"], capture_output=True, text=True)
    return list(map(int, listing.stdout.split()))


def start(environment, *arguments):
    command = [sys.executable, "-c", SCRIPT, *arguments, "--ray"]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_a_mistake_that_a_worker_finds_is_one_message(cluster, write, examples):
    hypotaxis.analyze(examples / "zh.txt", output="r.jsonl")
    process = start(cluster.environment, "select", "r.jsonl", "--where", "dept > 2")
    _, message = process.communicate(timeout=200)
    assert process.returncode == 2
    assert "Perhaps depth" in message
    assert "Traceback" not in message


def test_no_row_is_lost_or_doubled_when_a_worker_and_then_its_node_are_killed(cluster, write, examples):
    node = cluster.node_pids[1]
    texts = [write(name, (examples / name).read_bytes() * 150) for name in ("zh.txt", "free.txt")]
    process = start(cluster.environment, "analyze", *texts, "-o", "out")
    while not (busy := busy_workers(node)):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    os.kill(busy[0], signal.SIGKILL)
    time.sleep(0.5)
    os.kill(node, signal.SIGKILL)
    assert process.poll() is None
    process.communicate(timeout=300)
    assert process.returncode == 0
    assert hypotaxis.report(Path("out")) == hypotaxis.analyze(*texts, jobs=1)
