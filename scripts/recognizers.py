"""Retrains the shipped recognisers, as is needed after any change to a shipped parser.

    python scripts/recognizers.py DATA WORK

WORK keeps the labelled corpora, of which benchmarks/recognition.py reads the test ones.
"""

import argparse
import logging
import lzma
import shutil
from pathlib import Path

import hypotaxis
from hypotaxis.loading import RECOGNIZER, SHIPPED

NEWS = "wmt19-zhen", "wmt20-zhen", "wmt19-enzh", "wmt17", "wmt18", "wmt20-enzh"
TESTS = "wmt21-zhen", "wmt22-zhen", "wmt21-enzh", "wmt22-enzh"  # every fourth pair, in its original direction
MORE = {"news-commentary": 1, "xquad": 1, "tatoeba": 20, "lctt-open-source-articles": 15}  # every so many pairs


def label(data: Path, name: str, step: int, output: Path, **options: object) -> Path:
    if not output.exists():
        lines = lzma.decompress((data / f"{name}.tsv.xz").read_bytes()).decode().removesuffix("\n").split("\n")
        columns = [[line.split("\t")[at].strip() for line in lines[::step]] for at in (0, 1)]
        print(name, hypotaxis.label(*columns[:: -1 if name.endswith("enzh") else 1], output=output, **options))
    return output


def retrain(data: Path, work: Path, model: str) -> None:
    """`accurate` labels the news. `fast` learns from more pairs besides, which it labels itself."""
    corpora = [label(data, f"test/{own}", 1, work / f"{own}.jsonl", both=True, model="accurate") for own in NEWS]
    corpora += [
        label(data, f"test/{own}", 4, work / f"held-{own}.jsonl", split="test", model="accurate") for own in TESTS
    ]
    for own, step in MORE.items() if model == "fast" else ():
        corpora.append(label(data, f"pairs/{own}", step, work / f"{own}.jsonl", both=True, split="train"))
    folder = hypotaxis.train_recognizer(*corpora, output=work / model, model=model)
    shutil.copytree(folder / RECOGNIZER, SHIPPED / model / RECOGNIZER, dirs_exist_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    given.work.mkdir(parents=True, exist_ok=True)
    for model in "fast", "accurate":
        retrain(given.data, given.work, model)
