"""Sentence alignment of documents whose sentences were merged and dropped, and the time for a book."""

import random
import subprocess
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
from data import COMMAND, Data, arguments, row

import hypotaxis
from hypotaxis.parsing.sentence_boundaries import sentence_spans

MERGED, DROPPED = 0.1, 0.03  # the chances for each sentence on each side
Bead = tuple[tuple[str, ...], ...]


def one_to_one(data: Data, name: str) -> list[tuple[str, str]]:
    """The pairs that have one sentence a side, so that the right beads are known."""
    pairs = zip(*data.columns(name), strict=True)
    return [pair for pair in pairs if all(len(sentence_spans(side)) == 1 for side in pair)]


def _merged(sentences: list[str], chinese: bool) -> str:
    stripped = [regex.sub(r"[.。!?！？\s]+$", "", own) for own in sentences[:-1]]
    return ("，" if chinese else ", ").join([*stripped, sentences[-1]])


def damaged(pairs: list[tuple[str, str]], seed: int) -> list[Bead]:
    """The beads of a document, each side a tuple of lines. Merging both sides at different places gives n-m."""
    chance, beads, at = random.Random(seed), [], 0
    while at < len(pairs):
        drawn = chance.random()
        size = 1 if drawn > 2 * MERGED else chance.choice([2, 2, 2, 3])
        sides, at = [list(side) for side in zip(*pairs[at : at + size], strict=True)], at + size
        chosen = chance.randrange(2)
        if drawn > 1 - 2 * DROPPED:
            sides[chosen] = []
        elif len(sides[0]) == 3 and chance.random() < 0.5:
            sides[chosen][:2] = [_merged(sides[chosen][:2], not chosen)]
            sides[1 - chosen][1:] = [_merged(sides[1 - chosen][1:], bool(chosen))]
        else:
            sides[chosen] = [_merged(sides[chosen], not chosen)]
        beads.append(tuple(map(tuple, sides)))
    return beads


def spans(sizes: list[list[int]]) -> set[tuple]:
    """Each bead as the lines that it has on each side."""
    cuts = [(0, 0)]
    for ours, theirs in sizes:
        cuts.append((cuts[-1][0] + ours, cuts[-1][1] + theirs))
    return {(range(a, c), range(b, d)) for (a, b), (c, d) in pairwise(cuts)}


def accuracy(data: Data) -> None:
    row("Set", "Beads", "Precision", "Recall", "F1")
    for name in "wmt21-zhen", "wmt21-enzh", "wmt22-zhen", "wmt22-enzh":
        beads = damaged(one_to_one(data, f"test/{name}"), 1)
        texts = ([line for bead in beads for line in bead[at]] for at in (0, 1))
        found = hypotaxis.analyze(*texts, documents=True, lines=True).segments
        ours = spans([[len(side["sentences"]) for side in (own["source"], *own["translations"])] for own in found])
        right = len(ours & spans([list(map(len, bead)) for bead in beads]))
        row(name, len(beads), 100 * right / len(ours), 100 * right / len(beads), 200 * right / (len(ours) + len(beads)))


def book(data: Data) -> None:
    names = "wmt17", "wmt18", "wmt19-zhen", "wmt19-enzh", "wmt20-zhen", "wmt20-enzh", "wmt21-zhen", "wmt21-enzh"
    beads = damaged([pair for name in names for pair in one_to_one(data, f"test/{name}")], 2)
    for size in 1_000, 10_000:
        with TemporaryDirectory() as scratch:
            count = next(at for at in range(size // 2, len(beads)) if sum(len(own[0]) for own in beads[:at]) >= size)
            for at, name in enumerate(["zh.txt", "en.txt"]):
                Path(scratch, name).write_text("\n".join(line for own in beads[:count] for line in own[at]), "utf-8")
            command = ["time", "-f", "%M", *COMMAND, "analyze", "zh.txt", "en.txt", "--documents", "-o", "report.html"]
            began = time.perf_counter()
            peak = subprocess.run(command, cwd=scratch, check=True, capture_output=True).stderr.split()[-1]
        row(f"{size:,} sentences", f"{time.perf_counter() - began:.1f} s", f"{int(peak) * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    given = arguments(__doc__, "accuracy", "book").parse_args()
    for part in given.only:
        {"accuracy": accuracy, "book": book}[part](given.data)
