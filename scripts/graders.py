"""Trains the shipped graders: python scripts/graders.py DATA"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from indices import lines

from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.io.labelled_texts import Item
from hypotaxis.metrics.indices.lexical import CEFR, HSK, hsk_levels, vocabulary
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.grading.grader import GRADERS, Grader
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.tasks.grading.texts import keep_gradable, parse_in_batches

OPEN = {"pairs/tatoeba.tsv": 5_000, "mono/zh-dialogue.txt": 1_000, "mono/zh-voa.txt": 1_500}
OPEN |= {"mono/zh-wiki-commonvoice.txt": 1_000, "mono/zh-gov-reports.txt": 500}
LENGTHS = 4, 7, 10, 14, 19, 25, 32  # words in a sentence that is usual at each HSK level
KNOWN = 0.85  # of a sentence's words, that a reader at its level knows


def sides_of(texts: list[str]) -> list[Side]:
    batches = parse_in_batches([Item("", 0, "", [text]) for text in texts], load_model())
    return [side for batch in batches for side in keep_gradable(batch)]


def fitted(sides: list[Side], values: np.ndarray, levels: list[str]) -> Grader:
    scale = Scale(levels, [float(at) for at in range(1, len(levels) + 1)])
    return Grader.fit(Profiles.of(sides, sides[0].language), values, scale, load_model().parser_digest)


def english(data: Path) -> Grader:
    """Each sentence is there twice, with each rater's level."""
    rows = map(json.loads, lines(data / "complexity/cefr_sp.jsonl.xz"))
    rows = [row for row in rows if row["split"] != "test" and "wiki" in row["source"].lower()]
    values = np.array([row[key] for key in ("level_a", "level_b") for row in rows], float)
    return fitted(2 * sides_of([row["text"] for row in rows]), values, CEFR)


def chinese(data: Path) -> Grader:
    """Labelled by rule: three parts the level at which most of the words are known, and one part that of the length."""
    drawn = (line for name, size in OPEN.items() for line in random.Random(0).sample(lines(data / f"{name}.xz"), size))
    sides = [own for own in sides_of([line.split("\t")[0] for line in drawn]) if len(own.sentences) == 1]
    sides = [own for own in sides if own.language == "zh"]
    trees = Trees(words := Words.of(sides), np.arange(len(sides)))
    levels, known = hsk_levels(trees).clip(max=len(HSK)), vocabulary(trees)
    parts = np.split(levels[known], words.total(known).cumsum()[:-1])
    needed = np.array([np.quantile(own, KNOWN) if len(own) else 1 for own in parts])
    values = 0.75 * needed + 0.25 * np.interp(words.counts, LENGTHS, range(1, len(HSK) + 1))
    # Its error against the rule says nothing of its error against teachers, so the range is set to a level.
    return replace(fitted(sides, values, [f"HSK {own}" for own in HSK]), error=1.0)


if __name__ == "__main__":
    for make in english, chinese:
        grader = make(Path(sys.argv[1]))
        (GRADERS / grader.language).mkdir(parents=True, exist_ok=True)
        grader.save(GRADERS / grader.language)
        print(grader.language, f"error {grader.error:.2f}", flush=True)
