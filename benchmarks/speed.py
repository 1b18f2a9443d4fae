"""Speed beside the peers, on one core and in one run."""

import gc
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from data import Data, arguments, row

import hypotaxis
from hypotaxis.io.format import ParallelUnit
from hypotaxis.io.formats.jsonl import json_line
from hypotaxis.io.formats.tmx import TMX
from hypotaxis.io.parallel import ParallelText
from hypotaxis.metrics.column import Column
from hypotaxis.pipeline.analyzer import Analyzer, jobs_of
from hypotaxis.pipeline.describe import describe_source, describe_translation
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.stream import SideParser, Stream
from hypotaxis.recognition.recognizer import recognize
from hypotaxis.results.batch import Batch
from hypotaxis.results.result import gather

TIMED = "test/wmt21-zhen"
WARMING = "test/wmt17"
ROUNDS = 3
CHUNK_LINES = 400


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def race(data: Data, title: str, tool: Callable, peer: Callable, sides: list[int], size: int, warm: int) -> None:
    """Loads and warms both on other text. Then they take turns, each round on `size` lines that neither has seen."""
    warming_columns = [data.columns(WARMING)[side] for side in sides]
    timed_columns = [data.columns(TIMED)[side] for side in sides]
    tool(*(lines[:warm] for lines in warming_columns))
    peer(*(lines[: min(warm, size) // 4] for lines in warming_columns))
    gc.freeze()  # or one of the two would pay a third of a second to search the other's libraries for cycles
    step = max(len(timed_columns[0]) // size, ROUNDS)
    line_count = 0
    tool_seconds = []
    peer_seconds = []
    for start in range(ROUNDS):
        columns = [lines[start::step][:size] for lines in timed_columns]
        line_count += len(columns[0])
        tool_seconds.append(seconds(partial(tool, *columns)))
        peer_seconds.append(seconds(partial(peer, *columns)))
    ratios = [peer_time / tool_time for tool_time, peer_time in zip(tool_seconds, peer_seconds, strict=True)]
    rates = line_count / sum(tool_seconds), line_count / sum(peer_seconds)
    row(title, line_count, *rates, sum(peer_seconds) / sum(tool_seconds), f"{min(ratios):.1f} to {max(ratios):.1f}")


def parse(data: Data) -> None:
    from peers import pipeline

    for side, name in enumerate(["zh_core_web_sm", "en_core_web_sm"]):
        race(data, f"parse; {name}", hypotaxis.parse, pipeline(name), [side], size=640, warm=2_000)


def accurate(data: Data) -> None:
    from peers import pipeline

    tool = partial(hypotaxis.parse, model="accurate")
    race(data, "parse, accurate; en_core_web_trf", tool, pipeline("en_core_web_trf"), [1], size=64, warm=64)


def analyze(data: Data) -> None:
    from peers import stack

    race(data, "analyze; spaCy + SimAlign + APTED", hypotaxis.analyze, stack(), [0, 1], size=50, warm=600)


def multiplications(data: Data) -> None:
    """Counts those of `fast`'s parsing network, which take most of the time on a CPU without VNNI."""
    from torch import nn

    from hypotaxis.parsing.networks.layers import SCORER_WIDTH, ArcScorer
    from hypotaxis.parsing.networks.network import ParsingNetwork

    network = ParsingNetwork.load(load_model().network("zh"))
    attention_width, _ = network.config.block_widths
    counts = Counter()

    def count_products(module: nn.Module, _, outputs) -> None:
        if isinstance(module, nn.Linear):
            counts["int8"] += outputs.numel() * module.in_features
        elif isinstance(module, ArcScorer):
            counts["float32"] += outputs[0].numel() * (2 * attention_width * len(module.blocks) + SCORER_WIDTH)

    for module in network.modules():
        module.register_forward_hook(count_products)
    for name, lines in zip(("Chinese", "English"), data.columns(TIMED), strict=True):
        counts.clear()
        sentences = network.engine().parse([sentence.text for sentence in hypotaxis.parse(lines[::4])])
        words = sum(map(len, sentences))
        row(
            f"multiplications a word, {name}",
            *(f"{counts[kind] / words / 1e6:.2f} million in {kind}" for kind in counts),
        )


def stages(data: Data) -> None:
    """Times each stage of `analyze` over the same chunks, in milliseconds a line and as a share of parsing."""
    model = load_model()
    stage_seconds = Counter()

    @contextmanager
    def timing(stage: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        stage_seconds[stage] += time.perf_counter() - began

    hypotaxis.analyze(*data.columns(WARMING), keep=False)
    chinese, english = data.columns(TIMED)
    for start in range(0, len(chinese), CHUNK_LINES):
        with timing("parsing zh"):
            source = Column("zh", model.parser.sides(chinese[start : start + CHUNK_LINES]))
        with timing("parsing en"):
            translation = Column("en", model.parser.sides(english[start : start + CHUNK_LINES]))
        with timing("links and measures"):
            source_records = describe_source(source)
            alignments = model.aligner.align(source.sides, translation.sides)
            translation_records = describe_translation(source, translation, alignments, estimator=model.estimator)
        with timing("recognition zh"):
            recognize(source.words, model.recognizer)
        with timing("recognition en"):
            recognize(translation.words, model.recognizer)
        with timing("writing"):
            "".join(map(json_line, [*source_records, *translation_records]))
    parsing_both = stage_seconds["parsing zh"] + stage_seconds["parsing en"]
    for stage, spent in stage_seconds.items():
        language = stage.split()[-1]
        parsing = stage_seconds[f"parsing {language}"] or parsing_both
        row(stage, f"{1000 * spent / len(chinese):.2f} ms", f"{100 * spent / parsing:.0f}%")


def overhead_of(memory: Path, page: Path) -> tuple[float, list[float]]:
    """Returns the seconds of analysis proper, and those of reading, pooling and the page."""
    reading = seconds(lambda: list(ParallelText(memory)))
    began = time.perf_counter()
    stream = Stream(ParallelText(memory), SideParser(load_model()))
    records = list(map(Analyzer.of(stream), jobs_of(stream)))
    analysis = time.perf_counter() - began - reading
    pooling = seconds(partial(gather, map(Batch, records), [], None, False))
    pooling_and_page = seconds(partial(gather, map(Batch, records), [], page, False))
    return analysis, [reading, pooling, pooling_and_page - pooling]


def overhead(data: Data) -> None:
    """Times reading a TMX file, the statistics and the page, as shares of the rest of `analyze`. All are warmed."""
    names, *rows = (line.split("\t") for line in data.lines("mt/wmt22-zhen-systems.tsv"))
    with TemporaryDirectory() as scratch:
        memory = Path(scratch, "memory.tmx")
        page = Path(scratch, "report.html")
        hypotaxis.analyze(*data.columns(WARMING), keep=False, output=page)
        for translations, size in (1, 200), (1, len(rows)), (4, 600):
            with memory.open("wb") as file, TMX.write_parallel(file) as add_unit:
                for cells in rows[-size:]:
                    sides = list(zip(names, cells, strict=True))
                    add_unit(ParallelUnit("", sides[: translations + 1]))
            analysis, overheads = overhead_of(memory, page)
            shares = [f"{100 * spent / analysis:.1f}%" for spent in (*overheads, sum(overheads))]
            row(f"{size:,} segments, {translations} translations", f"{analysis:.1f} s", *shares)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parse, accurate, analyze, multiplications, stages, overhead)}
    args = arguments(__doc__, *parts).parse_args()
    if len(os.sched_getaffinity(0)) != 1:
        sys.exit("Run this on one core: taskset -c 0 python benchmarks/speed.py DATA")
    row("Work; peer", "Lines", "Ours a second", "The peer's", "Ratio", "By round")
    for part in args.only:
        parts[part](args.data)
