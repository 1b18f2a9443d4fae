"""Retrains the shipped recognisers, as is needed after any change to a shipped parser.

    python scripts/recognizers.py DATA WORK

WORK keeps the labelled corpora, of which benchmarks/recognition.py reads the test ones.
"""

import logging
import shutil
import sys
from pathlib import Path

import hypotaxis
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.pipeline.loading import RECOGNIZER

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from corpora import NEWS, TESTS, label, news
from data import Data, arguments

MORE = {"news-commentary": 1, "xquad": 1, "tatoeba": 20, "lctt-open-source-articles": 15}  # every so many pairs


def retrain(data: Data, work: Path, model: str) -> None:
    """`accurate` labels the news. `fast` learns from more pairs besides, which it labels itself."""
    corpora = [news(data, work, own) for own in (*NEWS, *TESTS)]
    for own, step in MORE.items() if model == "fast" else ():
        corpora.append(label(data, f"pairs/{own}", step, work / f"{own}.jsonl", both=True, split="train"))
    folder = hypotaxis.train_recognizer(*corpora, output=work / model, model=model)
    shutil.copytree(folder / RECOGNIZER, SHIPPED / model / RECOGNIZER, dirs_exist_ok=True)


if __name__ == "__main__":
    parser = arguments(__doc__, "fast", "accurate")
    parser.add_argument("work", type=Path)
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    given.work.mkdir(parents=True, exist_ok=True)
    for model in given.only:
        retrain(given.data, given.work, model)
