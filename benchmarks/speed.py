"""Speed beside the peers, on one core and in one run."""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from data import Data, arguments, row

import hypotaxis
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.words import Words
from hypotaxis.io.formats.jsonl import json_line
from hypotaxis.io.formats.tmx import writing_tmx
from hypotaxis.io.parallel import ParallelText
from hypotaxis.pipeline.analyzer import Analyzer, jobs_of
from hypotaxis.pipeline.describe import add_classes, add_translation, describe_sources
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.stream import SideParser, Stream
from hypotaxis.recognition.recognizer import recognize
from hypotaxis.results.batch import Batch
from hypotaxis.results.result import gather

TIMED, WARMING = "test/wmt21-zhen", "test/wmt17"
ROUNDS = 3


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def race(data: Data, title: str, ours: Callable, theirs: Callable, sides: list[int], size: int, warm: int) -> None:
    """Both are loaded and warmed on other text. They take turns, each round on lines that neither has seen."""
    warming, timed = ([data.columns(name)[at] for at in sides] for name in (WARMING, TIMED))
    ours(*(lines[:warm] for lines in warming))
    theirs(*(lines[: min(warm, size) // 4] for lines in warming))
    step = max(len(timed[0]) // size, ROUNDS)
    parts = [[lines[start::step][:size] for lines in timed] for start in range(ROUNDS)]
    took = [[seconds(partial(work, *part)) for work in (ours, theirs)] for part in parts]
    count, totals = sum(len(part[0]) for part in parts), [sum(own) for own in zip(*took, strict=True)]
    ratios = [b / a for a, b in took]
    row(
        title, count, *(count / own for own in totals), totals[1] / totals[0], f"{min(ratios):.1f} to {max(ratios):.1f}"
    )


def parse(data: Data) -> None:
    from peers import pipeline

    for at, name in enumerate(["zh_core_web_sm", "en_core_web_sm"]):
        race(data, f"parse; {name}", hypotaxis.parse, pipeline(name), [at], 640, 2_000)


def accurate(data: Data) -> None:
    from peers import pipeline

    ours = partial(hypotaxis.parse, model="accurate")
    race(data, "parse, accurate; en_core_web_trf", ours, pipeline("en_core_web_trf"), [1], 64, 64)


def analyze(data: Data) -> None:
    from peers import stack

    race(data, "analyze; spaCy + SimAlign + APTED", hypotaxis.analyze, stack(), [0, 1], 50, 600)


def stages(data: Data) -> None:
    """Each stage of `analyze` over the same chunks, in milliseconds a line and as a share of parsing."""
    model, took = load_model(), Counter()

    def timed(stage: str, work: Callable, *given: object, **options: object):
        began, result = time.perf_counter(), work(*given, **options)
        took[stage] += time.perf_counter() - began
        return result

    hypotaxis.analyze(*data.columns(WARMING), keep=False)
    lines = data.columns(TIMED)
    for start in range(0, len(lines[0]), 400):
        sides = [
            timed(f"parsing {name}", model.parser.sides, own[start : start + 400])
            for name, own in zip(LANGUAGE_NAMES, lines, strict=True)
        ]
        words = timed("links and measures", Words.of, sides[0])
        records = timed("links and measures", describe_sources, "zh", sides[0], words)
        links = timed("links and measures", model.aligner.links, *sides)
        timed("links and measures", add_translation, records, words, "en", sides[1], Words.of(sides[1]), links)
        timed("recognition zh", add_classes, records, words, model.recognizer)
        timed("recognition en", recognize, Words.of(sides[1]), model.recognizer)
        timed("writing", "".join, map(json_line, records))
    for stage, own in took.items():
        parsing = took[f"parsing {stage[-2:]}"] or took["parsing zh"] + took["parsing en"]
        row(stage, f"{1000 * own / len(lines[0]):.2f} ms", f"{100 * own / parsing:.0f}%")


def overhead(data: Data) -> None:
    """Reading a TMX file, the statistics and the page, as shares of the rest of `analyze`. All are warmed."""
    with TemporaryDirectory() as scratch:
        hypotaxis.analyze(*data.columns(WARMING), keep=False, output=Path(scratch, "report.html"))
    header, *rows = (line.split("\t") for line in data.lines("mt/wmt22-zhen-systems.tsv"))
    for count, size in (1, 200), (1, len(rows)), (4, 600):
        with TemporaryDirectory() as scratch:
            with (path := Path(scratch, "memory.tmx")).open("wb") as file, writing_tmx(file) as add:
                for cells in rows[-size:]:
                    add(("", list(zip(header, cells, strict=True))[: count + 1], {}))
            reading = seconds(lambda path=path: list(ParallelText(path)))
            began, records = (
                time.perf_counter(),
                list(map(Analyzer.of(stream := Stream(ParallelText(path), SideParser(load_model()))), jobs_of(stream))),
            )
            rest = time.perf_counter() - began - reading
            pooling = seconds(partial(gather, map(Batch, records), [], None, False))
            page = seconds(partial(gather, map(Batch, records), [], Path(scratch, "report.html"), False)) - pooling
        shares = (f"{100 * own / rest:.1f}%" for own in (reading, pooling, page, reading + pooling + page))
        row(f"{size:,} segments, {count} translations", f"{rest:.1f} s", *shares)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parse, accurate, analyze, stages, overhead)}
    given = arguments(__doc__, *parts).parse_args()
    if len(os.sched_getaffinity(0)) != 1:
        sys.exit("Run this on one core: taskset -c 0 python benchmarks/speed.py DATA")
    row("Work; peer", "Lines", "Ours a second", "The peer's", "Ratio", "By round")
    for part in given.only:
        parts[part](given.data)
