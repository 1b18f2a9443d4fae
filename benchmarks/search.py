"""Times `hypotaxis search` on 100,000 segments, which repeat a small real result. docs/search.md has the figures.

Each figure is the least CPU time of a few runs of the whole command, start-up included.
"""

import argparse
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from data import row

import hypotaxis
from hypotaxis.core.records import SegmentRecord
from hypotaxis.results.batch import Batch
from hypotaxis.results.shards import sharding
from hypotaxis.results.writers import writing

SEGMENTS = 100_000
RUNS = 3
FORMS = "shards", "result.parquet", "result.jsonl"
QUERIES = (
    ["把"],
    ['[word="把" & upos="ADP"] []{0,5} [upos="VERB"]'],
    ["however"],
    ['[upos="ADV"]{3} [upos="VERB"]'],
    ['[relation="obj" & head_lemma="提高"]'],
    ["的"],
    ["--construction", "passive"],
    ["把", "--where", "class = complex"],
)


def repeated(records: list[SegmentRecord]) -> Iterator[Batch]:
    for start in range(0, SEGMENTS, len(records)):
        numbers = range(start + 1, SEGMENTS + 1)
        yield Batch([{**record, "segment": n, "line": n} for record, n in zip(records, numbers, strict=False)])


def store(small: hypotaxis.Analysis, work: Path) -> None:
    folder, *files = (work / form for form in FORMS)
    with sharding(folder, {}) as shards, writing(files, [], lambda: small.summary) as write:
        for batch in repeated(small.segments):
            shards.write(batch)
            write(batch)
        shards.finish()


def time_command(*arguments: str | Path) -> tuple[float, str]:
    """Returns the CPU seconds, and the number of hits."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "hypotaxis", "search", *arguments, "--limit", "40"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, finished.stderr.split()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result", type=Path, help="a small saved result, Chinese to English")
    parser.add_argument("work", type=Path, help="a folder for the large results, which are kept for the next run")
    parser.add_argument("--runs", type=int, default=RUNS)
    options = parser.parse_args()
    if not (options.work / FORMS[-1]).exists():
        options.work.mkdir(parents=True, exist_ok=True)
        store(hypotaxis.report(options.result), options.work)
    row("Query", "Hits", *FORMS)
    for query in QUERIES:
        best = [min(time_command(options.work / form, *query) for _ in range(options.runs)) for form in FORMS]
        row(f"`{' '.join(query)}`", best[0][1], *(seconds for seconds, _ in best))


if __name__ == "__main__":
    main()
