"""`analyze` at scale, through the command line: a million pairs, jobs beside processes and Ray, and kills.

Keep the machine idle. It needs psutil, and for `ray` that extra.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, count, islice
from pathlib import Path

import numpy as np
import psutil
import pyarrow.parquet
from data import COMMAND, Data, arguments, row

from hypotaxis.pipeline.cluster import on_loopback
from hypotaxis.results.shards import shards_in


def news(data: Data, path: Path, size: int) -> Path:
    """The WMT test sets and News Commentary, shuffled anew each time that they run out. No result is cached."""
    names = [f"test/{own.name.removesuffix('.tsv.xz')}" for own in sorted(data.folder.glob("test/wmt*.tsv.xz"))]
    pairs = [pair for name in (*names, "pairs/news-commentary") for pair in zip(*data.columns(name), strict=True)]
    rounds = (random.Random(at).sample(pairs, len(pairs)) for at in count())
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{a}\t{b}\n" for a, b in islice(chain.from_iterable(rounds), size))
    return path


def start(*given: object, environment: Mapping[str, str] = {}) -> subprocess.Popen:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([*COMMAND, *map(str, given)], env=os.environ | environment, start_new_session=True, **quiet)


def timed(*processes: subprocess.Popen) -> float:
    began = time.perf_counter()
    if any(own.wait() for own in processes):
        sys.exit(f"Failed: {processes[0].args}")
    return time.perf_counter() - began


def fresh(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    return path


def watched(process: subprocess.Popen) -> Iterator[tuple[float, float, float, float, float]]:
    """Every second: the time, the MB and the CPU seconds of all processes, and the same of the first."""
    began, main, spent = time.perf_counter(), psutil.Process(process.pid), {}
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            sizes = [own.memory_info().rss / 1e6 for own in (main, *main.children())]
            spent |= {own.pid: sum(own.cpu_times()[:2]) for own in (main, *main.children())}
            yield time.perf_counter() - began, sum(sizes), sum(spent.values()), sizes[0], spent[main.pid]
        time.sleep(1)
    timed(process)


def million(data: Data, work: Path, size: int = 1_000_000) -> None:
    """Then the page and a selection, from its shards. Memory is the peak in each fifth of the work."""
    folder, pairs = fresh(work / "million"), news(data, work / "million.tsv", size)
    row("Command", "Seconds", "CPU seconds", "Pairs a CPU second", "MB", "The first process: CPU seconds", "MB")
    for given in (
        ["analyze", pairs, "-o", folder],
        ["report", folder, "-o", work / "million.html"],
        ["select", folder, "--where", "cross-lingual and coverage < 0.5", "-o", work / "selected.parquet"],
    ):
        seen = np.array(list(watched(start(*given))))
        took, _, spent, _, first = seen[-1].tolist()
        fifths = np.minimum(5 * seen[:, 2] // spent, 4)
        peaks = np.array([seen[fifths == at].max(0, initial=0) for at in range(5)], int).T.tolist()
        row(given[0], took, spent, size / spent, peaks[1], first, peaks[3])
    shards = shards_in(folder).values()
    row("Shards", len(shards), f"{sum(own.stat().st_size for own in shards) / 1e6:,.0f} MB")


def jobs(data: Data, work: Path, size: int = 40_000) -> None:
    """Start-up is included. The two processes each take half of the pairs."""
    pairs, out = news(data, work / "jobs.tsv", size), work / "jobs"
    halves = [work / f"half-{at}.tsv" for at in range(2)]
    for at, half in enumerate(halves):
        half.write_bytes(b"".join(pairs.read_bytes().splitlines(True)[at::2]))
    took = {f"--jobs {own}": timed(start("analyze", pairs, "-o", fresh(out), "--jobs", own)) for own in (1, 2)}
    took["two processes"] = timed(*(start("analyze", own, "-o", fresh(own.with_suffix("")), "-j", 1) for own in halves))
    for name, own in took.items():
        row(name, own, size / own, f"{took['--jobs 1'] / own:.2f}")


def ray(data: Data, work: Path, size: int = 40_000) -> None:
    """On two nodes of one core each. Start-up is included, but not that of the cluster."""
    given = ["analyze", news(data, work / "ray.tsv", size), "-o", out := work / "ray"]
    fresh(out)
    alone, wanted = timed(start(*given, "--jobs", 2)), pyarrow.parquet.read_table(out)
    with on_loopback([1, 1]) as (environment, _):
        fresh(out)
        took = timed(start(*given, "--ray", environment=environment))
    row(
        "--jobs 2", alone, "--ray", took, f"{took / alone:.2f}", "equal rows", wanted == pyarrow.parquet.read_table(out)
    )


def kills(data: Data, work: Path, size: int = 6_000) -> None:
    """SIGKILL, to the first process or to all, at a moment drawn evenly from the time of an unbroken run."""
    given, chance = ["analyze", news(data, work / "kills.tsv", size), "-o", out := work / "kills"], random.Random(0)
    fresh(out)
    took, wanted, kept, same = timed(start(*given)), pyarrow.parquet.read_table(out), [], 0
    while len(kept) < 20:
        fresh(out)
        process = start(*given)
        time.sleep(chance.uniform(0, took))
        if process.poll() is None:
            chance.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
            process.wait()
            kept.append(sum(pyarrow.parquet.read_metadata(own).num_rows for own in shards_in(out).values()))
            timed(start(*given))
            same += pyarrow.parquet.read_table(out) == wanted
    row("Kills", len(kept), "resumed to the same rows", same, "rows kept at each", sorted(kept))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (jobs, ray, kills, million)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pairs", type=int, help="in place of each part's own number")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    for part in given.only:
        parts[part](given.data, given.work, *filter(None, [given.pairs]))
