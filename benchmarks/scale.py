"""`analyze` at scale, through the command line: a million pairs, jobs beside processes and Ray, and kills.

`translations` compares the cost of 100 translations with that of 20, through the API too.
Keep the machine idle. It needs psutil, and for `ray` that extra.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, count, islice
from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow.parquet
from data import COMMAND, Data, arguments, row

import hypotaxis
from hypotaxis.pipeline.cluster import local_cluster
from hypotaxis.results.shards import shards_in

KILLS = 20
TRANSLATION_COUNTS = 20, 100
MIN_VARIED_WORDS = 20  # which can lose two in 190 ways
REPEATS = 3


class Sample(NamedTuple):
    """What a command has used so far: all its processes, and the first one alone."""

    seconds: float
    megabytes: float
    cpu_seconds: float
    main_megabytes: float
    main_cpu_seconds: float


def news(data: Data, path: Path, size: int) -> Path:
    """Writes the WMT test sets and News Commentary, shuffled anew each time that they run out. No result is cached."""
    test_sets = [f"test/{file.name.removesuffix('.tsv.xz')}" for file in sorted(data.folder.glob("test/wmt*.tsv.xz"))]
    pairs = [pair for name in (*test_sets, "pairs/news-commentary") for pair in zip(*data.columns(name), strict=True)]
    rounds = (random.Random(seed).sample(pairs, len(pairs)) for seed in count())
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{chinese}\t{english}\n" for chinese, english in islice(chain.from_iterable(rounds), size))
    return path


def start(*command: object, environment: Mapping[str, str] = {}) -> subprocess.Popen:
    return subprocess.Popen(
        [*COMMAND, *map(str, command)],
        env=os.environ | environment,
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def wait_for(*processes: subprocess.Popen) -> float:
    """Returns the seconds until all have ended well."""
    began = time.perf_counter()
    if any(process.wait() for process in processes):
        sys.exit(f"Failed: {processes[0].args}")
    return time.perf_counter() - began


def fresh(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    return path


def watch(process: subprocess.Popen) -> Iterator[Sample]:
    """Yields a sample every second until the command ends."""
    began = time.perf_counter()
    main = psutil.Process(process.pid)
    cpu_seconds = {}  # by pid, so that a worker that has ended still counts
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [main, *main.children()]
            megabytes = [member.memory_info().rss / 1e6 for member in family]
            cpu_seconds |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            elapsed = time.perf_counter() - began
            yield Sample(elapsed, sum(megabytes), sum(cpu_seconds.values()), megabytes[0], cpu_seconds[main.pid])
        time.sleep(1)
    wait_for(process)


def peaks_by_fifth(samples: list[Sample]) -> tuple[list[int], list[int]]:
    """Returns the peak MB in each fifth of the CPU time, of all processes and of the first."""
    peaks = [0] * 5
    main_peaks = [0] * 5
    for sample in samples:
        fifth = min(int(5 * sample.cpu_seconds // samples[-1].cpu_seconds), 4)
        peaks[fifth] = max(peaks[fifth], int(sample.megabytes))
        main_peaks[fifth] = max(main_peaks[fifth], int(sample.main_megabytes))
    return peaks, main_peaks


def million(data: Data, work: Path, size: int = 1_000_000) -> None:
    """Analyses a million pairs, and then makes the page and a selection from the shards."""
    folder = fresh(work / "million")
    pairs = news(data, work / "million.tsv", size)
    row("Command", "Seconds", "CPU seconds", "Pairs a CPU second", "MB", "The first process: CPU seconds", "MB")
    for command in (
        ["analyze", pairs, "-o", folder],
        ["report", folder, "-o", work / "million.html"],
        ["select", folder, "--where", "cross-lingual and coverage < 0.5", "-o", work / "selected.parquet"],
    ):
        samples = list(watch(start(*command)))
        last = samples[-1]
        peaks, main_peaks = peaks_by_fifth(samples)
        rate = size / last.cpu_seconds
        row(command[0], last.seconds, last.cpu_seconds, rate, peaks, last.main_cpu_seconds, main_peaks)
    shards = shards_in(folder).values()
    row("Shards", len(shards), f"{sum(shard.stat().st_size for shard in shards) / 1e6:,.0f} MB")


def jobs(data: Data, work: Path, size: int = 40_000) -> None:
    """Start-up is included. The two processes each take half of the pairs."""
    pairs = news(data, work / "jobs.tsv", size)
    lines = pairs.read_bytes().splitlines(keepends=True)
    halves = [work / "half-0.tsv", work / "half-1.tsv"]
    for first_line, half in enumerate(halves):
        half.write_bytes(b"".join(lines[first_line::2]))
    timings = {}
    for job_count in 1, 2:
        process = start("analyze", pairs, "-o", fresh(work / "jobs"), "--jobs", job_count)
        timings[f"--jobs {job_count}"] = wait_for(process)
    processes = [start("analyze", half, "-o", fresh(half.with_suffix("")), "-j", 1) for half in halves]
    timings["two processes"] = wait_for(*processes)
    for name, seconds in timings.items():
        row(name, seconds, size / seconds, f"{timings['--jobs 1'] / seconds:.2f}")


def ray(data: Data, work: Path, size: int = 40_000) -> None:
    """Uses two nodes of one core each. Start-up is included, but not that of the cluster."""
    folder = fresh(work / "ray")
    command = ["analyze", news(data, work / "ray.tsv", size), "-o", folder]
    local_seconds = wait_for(start(*command, "--jobs", 2))
    expected = pyarrow.parquet.read_table(folder)
    with local_cluster([1, 1]) as cluster:
        fresh(folder)
        ray_seconds = wait_for(start(*command, "--ray", environment=cluster.environment))
    equal = expected == pyarrow.parquet.read_table(folder)
    row("--jobs 2", local_seconds, "--ray", ray_seconds, f"{ray_seconds / local_seconds:.2f}", "equal rows", equal)


def kills(data: Data, work: Path, size: int = 6_000) -> None:
    """Sends SIGKILL, to the first process or to all, at a moment drawn evenly from the time of an unbroken run."""
    folder = fresh(work / "kills")
    command = ["analyze", news(data, work / "kills.tsv", size), "-o", folder]
    unbroken_seconds = wait_for(start(*command))
    expected = pyarrow.parquet.read_table(folder)
    generator = random.Random(0)
    rows_kept = []
    same_results = 0
    while len(rows_kept) < KILLS:
        fresh(folder)
        process = start(*command)
        time.sleep(generator.uniform(0, unbroken_seconds))
        if process.poll() is None:
            kill = generator.choice([os.kill, os.killpg])
            kill(process.pid, signal.SIGKILL)
            process.wait()
            rows_kept.append(sum(pyarrow.parquet.read_metadata(shard).num_rows for shard in shards_in(folder).values()))
            wait_for(start(*command))
            if pyarrow.parquet.read_table(folder) == expected:
                same_results += 1
    row("Kills", len(rows_kept), "resumed to the same rows", same_results, "rows kept at each", sorted(rows_kept))


def variants(sentence: str, size: int) -> list[str]:
    """Returns so many different translations, each without two of the words. A repeat would be parsed only once."""
    words = sentence.split()
    gaps = combinations(range(len(words)), 2)
    shortened = {" ".join(word for position, word in enumerate(words) if position not in gap) for gap in gaps}
    return random.Random(0).sample(sorted(shortened), size)


def cpu_seconds_of(call: Callable[[], object]) -> float:
    """Returns the least of some runs, with the processes that they start."""
    timings = []
    for _ in range(REPEATS):
        began = sum(os.times()[:4])
        call()
        timings.append(sum(os.times()[:4]) - began)
    return min(timings)


def run_command(*command: object) -> None:
    wait_for(start(*command))


def translations(data: Data, work: Path, size: int = 8) -> None:
    """Times a few lines with many translations, in CPU seconds. The API's models are loaded before."""
    pairs = zip(*data.columns("test/wmt21-zhen"), strict=True)
    long_pairs = list(islice((pair for pair in pairs if len(pair[1].split()) >= MIN_VARIED_WORDS), size))
    lines = [[chinese, *variants(english, max(TRANSLATION_COUNTS))] for chinese, english in long_pairs]
    paths = [work / f"text-{column}.txt" for column in range(len(lines[0]))]
    for path, column in zip(paths, zip(*lines, strict=True), strict=True):
        path.write_text("\n".join(column) + "\n", encoding="utf-8")
    page = work / "translations.html"
    ways = {
        "API": partial(hypotaxis.analyze, jobs=1),
        "API, page": partial(hypotaxis.analyze, jobs=1, output=page),
        "command, JSON": partial(run_command, "analyze", "-j", 1, "--json"),
        "command, page": partial(run_command, "analyze", "-j", 1, "-o", page),
    }
    row("Translations", *TRANSLATION_COUNTS, "Ratio")
    for name, way in ways.items():
        few, many = (cpu_seconds_of(partial(way, *paths[: total + 1])) for total in TRANSLATION_COUNTS)
        row(name, f"{few:.2f}", f"{many:.2f}", f"{many / few:.1f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (translations, jobs, ray, kills, million)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pairs", type=int, help="in place of the number that each part has")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    size_option = {"size": args.pairs} if args.pairs else {}
    for part in args.only:
        parts[part](args.data, args.work, **size_option)
