"""Scores rewrites and Chinese claims by the verdicts in labels/splitting.jsonl, and prints outputs that have none."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from data import Data, row

import hypotaxis
from hypotaxis.core.arrays import chunks
from hypotaxis.core.hashing import digest
from hypotaxis.core.language import weighted_length
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.tasks.splitting.records import outline

VERDICTS = Path(__file__).parents[1] / "labels" / "splitting.jsonl"
REWRITTEN_TEXTS = {
    "English": ["en-news", "en-fiction", "en-wikipedia-articles", "en-patents", "en-science"],
    "Chinese": ["zh-voa", "zh-fiction", "zh-wiki-cmrc", "zh-abstracts", "zh-reviews"],
}
REWRITES_PER_TEXT = 20
TEST_FRACTION = 16  # one in so many of the even lines
MIN_LETTERS = 80  # a shorter line is seldom rewritten
BATCH_LINES = 50
# The lines of patents_zh.jsonl on which the rules were developed: four patents, and every third of the lone claims.
DEVELOPMENT_CLAIMS = frozenset([*range(19, 41), *range(169, 174), *range(268, 275), *range(377, 442, 6)])


class Output(NamedTuple):
    hash: str
    shown: str


def _score(name: str, outputs: Sequence[Output]) -> None:
    lines = map(json.loads, VERDICTS.read_text("utf-8").splitlines())
    verdicts = {line["hash"]: line["right"] for line in lines}
    judged = [verdicts[output.hash] for output in outputs if output.hash in verdicts]
    for output in outputs:
        if output.hash not in verdicts:
            print(f'{{"hash": "{output.hash}", "right": null}}\n{output.shown}')
    row(name, len(outputs), sum(judged), len(judged) - sum(judged), len(outputs) - len(judged))


def _test_sentences(data: Data, name: str) -> Iterator[str]:
    """Yields the last of the even lines, after a shuffle. All other lines are for development."""
    lines = data.lines(f"mono/{name}.txt")
    test_lines = lines[1::2]
    Random(0).shuffle(test_lines)
    del test_lines[: -len(test_lines) // TEST_FRACTION]
    return (line for line in test_lines if weighted_length(line) >= MIN_LETTERS and len(sentence_spans(line)) == 1)


def _rewrites(sentences: Iterator[str]) -> Iterator[Output]:
    for batch in chunks(sentences, lambda _: 1, BATCH_LINES):
        for record in hypotaxis.split(batch, lines=True, jobs=1):
            if len(record["sentences"]) > 1:
                shown = f"< {record['text']}\n> {' | '.join(record['sentences'])}"
                yield Output(digest([record["text"], record["sentences"]]), shown)


def rewrites(data: Data) -> None:
    """Counts the rewrites that keep the meaning, among the first of each text."""
    row("Rewrites", "All", "Right", "Wrong", "No verdict")
    for language, names in REWRITTEN_TEXTS.items():
        samples = (islice(_rewrites(_test_sentences(data, name)), REWRITES_PER_TEXT) for name in names)
        _score(language, [output for sample in samples for output in sample])


def claim_units(data: Data) -> None:
    """Counts the Chinese claims in which every unit and every parent is right."""
    passages = enumerate(map(json.loads, data.lines("patents/patents_zh.jsonl")), 1)
    outputs = []
    for line, passage in passages:
        if passage["part"] == "claim" and line not in DEVELOPMENT_CLAIMS:
            (record,) = hypotaxis.split([passage["text"]], jobs=1)
            structure = [(unit["text"], unit["parent"]) for unit in record["units"]]
            outputs.append(Output(digest(structure), "\n".join(outline(record["units"]))))
    row("Claims", "All", "Right", "Wrong", "No verdict")
    _score("Chinese", outputs)
