"""Sentence alignment of documents whose sentences were merged and dropped, and the time for a book."""

import random
import subprocess
import time
from bisect import bisect_left
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
from data import COMMAND, Data, arguments, row

import hypotaxis
from hypotaxis.parsing.sentence_boundaries import sentence_spans

# The probabilities for each sentence on each side.
MERGED = 0.1
DROPPED = 0.03

CHINESE, ENGLISH = SIDES = 0, 1
Bead = tuple[tuple[str, ...], ...]  # the lines of each side


def one_to_one(data: Data, name: str) -> list[tuple[str, str]]:
    """Returns the pairs that have one sentence a side, so that the right beads are known."""
    pairs = zip(*data.columns(name), strict=True)
    return [pair for pair in pairs if all(len(sentence_spans(side)) == 1 for side in pair)]


def merge(sentences: list[str], side: int) -> str:
    without_stops = [regex.sub(r"[.。!?！？\s]+$", "", sentence) for sentence in sentences[:-1]]
    comma = "，" if side == CHINESE else ", "
    return comma.join([*without_stops, sentences[-1]])


def damaged(pairs: list[tuple[str, str]], seed: int) -> list[Bead]:
    """Returns the beads of a document with merged and dropped sentences. Merging both sides makes 2-2 beads."""
    generator = random.Random(seed)
    beads = []
    start = 0
    while start < len(pairs):
        draw = generator.random()
        size = 1 if draw > 2 * MERGED else generator.choice([2, 2, 2, 3])
        lines = [list(column) for column in zip(*pairs[start : start + size], strict=True)]
        start += size
        side = generator.randrange(2)
        if draw > 1 - 2 * DROPPED:
            lines[side] = []
        elif len(lines[side]) == 3 and generator.random() < 0.5:
            lines[side][:2] = [merge(lines[side][:2], side)]
            lines[1 - side][1:] = [merge(lines[1 - side][1:], 1 - side)]
        else:
            lines[side] = [merge(lines[side], side)]
        beads.append(tuple(map(tuple, lines)))
    return beads


def lines_of(beads: list[Bead], side: int) -> list[str]:
    return [line for bead in beads for line in bead[side]]


def line_ranges(bead_sizes: list[list[int]]) -> set[tuple[range, range]]:
    """Returns each bead as the lines that it has on each side."""
    cuts = [(0, 0)]
    for source_size, target_size in bead_sizes:
        cuts.append((cuts[-1][0] + source_size, cuts[-1][1] + target_size))
    return {(range(top, bottom), range(left, right)) for (top, left), (bottom, right) in pairwise(cuts)}


def accuracy(data: Data) -> None:
    row("Set", "Beads", "Precision", "Recall", "F1")
    for name in "wmt21-zhen", "wmt21-enzh", "wmt22-zhen", "wmt22-enzh":
        beads = damaged(one_to_one(data, f"test/{name}"), seed=1)
        result = hypotaxis.analyze(lines_of(beads, CHINESE), lines_of(beads, ENGLISH), documents=True, lines=True)
        sides = [(segment["source"], *segment["translations"]) for segment in result.segments]
        predicted = line_ranges([[len(side["sentences"]) for side in pair] for pair in sides])
        correct = len(predicted & line_ranges([list(map(len, bead)) for bead in beads]))
        f1 = 200 * correct / (len(predicted) + len(beads))
        row(name, len(beads), 100 * correct / len(predicted), 100 * correct / len(beads), f1)


def book(data: Data) -> None:
    names = "wmt17", "wmt18", "wmt19-zhen", "wmt19-enzh", "wmt20-zhen", "wmt20-enzh", "wmt21-zhen", "wmt21-enzh"
    beads = damaged([pair for name in names for pair in one_to_one(data, f"test/{name}")], seed=2)
    chinese_totals = list(accumulate((len(bead[CHINESE]) for bead in beads), initial=0))
    command = ["time", "-f", "%M", *COMMAND, "analyze", "zh.txt", "en.txt", "--documents", "-o", "report.html"]
    for size in 1_000, 10_000:
        chapter = beads[: bisect_left(chinese_totals, size)]
        with TemporaryDirectory() as scratch:
            for side, name in zip(SIDES, ["zh.txt", "en.txt"], strict=True):
                Path(scratch, name).write_text("\n".join(lines_of(chapter, side)), "utf-8")
            began = time.perf_counter()
            peak_kib = subprocess.run(command, cwd=scratch, check=True, capture_output=True).stderr.split()[-1]
        row(f"{size:,} sentences", f"{time.perf_counter() - began:.1f} s", f"{int(peak_kib) * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    options = arguments(__doc__, "accuracy", "book").parse_args()
    for part in options.only:
        {"accuracy": accuracy, "book": book}[part](options.data)
