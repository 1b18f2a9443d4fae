"""Scores the grammar points that are found in real text by the verdicts in labels/grammar_points.jsonl."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple

from data import Data, arguments, row

import hypotaxis
from hypotaxis.core.hashing import digest
from hypotaxis.core.sentence import Sentence
from hypotaxis.tasks.grading.grammar.points import PointMatch, find_points

VERDICTS = Path(__file__).parents[1] / "labels" / "grammar_points.jsonl"
KEY_FIELDS = "file", "line", "start", "end", "hash", "point"
FILES = {
    "zh": ["zh-dialogue", "zh-voa", "zh-fiction", "zh-wiki-cmrc"],
    "en": ["en-news", "en-fiction", "en-conversation"],
}
FIRST_LINES = {"dev": 1, "test": 2}  # the patterns were developed on odd lines
LINES_PER_FILE = 1500  # enough to meet most points
SAMPLE_SIZE = 100  # for each language


class Item(NamedTuple):
    file: str
    line: int
    sentence: Sentence
    match: PointMatch

    @property
    def key(self) -> tuple[str, int, int, int, str, str]:
        start = self.sentence.offset + self.match.start
        end = self.sentence.offset + self.match.end
        return self.file, self.line, start, end, digest(self.sentence.text), self.match.id


def read_lines(data: Data, language: str, split: str) -> list[tuple[str, int, str]]:
    """Returns a seeded sample of lines, each with its file and its number."""
    sample = []
    for name in FILES[language]:
        file = f"mono/{name}.txt"
        lines = data.lines(file)
        numbers = Random(0).sample(range(FIRST_LINES[split], len(lines) + 1, 2), LINES_PER_FILE)
        sample += [(file, number, lines[number - 1]) for number in numbers]
    return sample


def find_items(lines: Sequence[tuple[str, int, str]]) -> tuple[list[Item], float, float]:
    """Returns all matches, and the CPU seconds of parsing and of matching."""
    started = time.process_time()
    sentences = hypotaxis.parse([text for _, _, text in lines], model="fast", jobs=1)
    parsed = time.process_time()
    matches = find_points(sentences)
    matched = time.process_time()
    items = [
        Item(*lines[sentence.line - 1][:2], sentence, match)
        for sentence, sentence_matches in zip(sentences, matches, strict=True)
        for match in sentence_matches
    ]
    return items, parsed - started, matched - parsed


def draw(items: Sequence[Item]) -> list[Item]:
    """Takes a random match of each point in turn, so that a rare point counts as much as a common one."""
    by_point = defaultdict(list)
    for item in sorted(items, key=lambda item: Random(f"0 {item.key}").random()):
        by_point[item.match.id].append(item)
    points = sorted(by_point, key=lambda point: Random(f"0 {point}").random())
    turns = chain.from_iterable(zip_longest(*(by_point[point] for point in points)))
    return list(filter(None, turns))[:SAMPLE_SIZE]


def read_verdicts() -> dict[tuple, bool]:
    lines = map(json.loads, VERDICTS.read_text("utf-8").splitlines())
    return {tuple(line[field] for field in KEY_FIELDS): line["right"] for line in lines}


def show(item: Item) -> None:
    """Prints the line to add for an item, and its sentence with the match marked."""
    text, match = item.sentence.text, item.match
    print(json.dumps({**dict(zip(KEY_FIELDS, item.key, strict=True)), "right": None}))
    print(f"> {match.name} | {text[: match.start]}⟦{text[match.start : match.end]}⟧{text[match.end :]}")


def print_precision(language: str, sample: Sequence[Item], verdicts: Mapping[tuple, bool]) -> None:
    counts = Counter(verdicts.get(item.key) for item in sample)
    judged = counts[True] + counts[False]
    precision = f"{counts[True] / judged:.1%}" if judged else "-"
    row("Language", "Drawn", "Points", "Right", "Wrong", "No verdict", "Precision")
    points = {item.match.id for item in sample}
    row(language, len(sample), len(points), counts[True], counts[False], counts[None], precision)


def main() -> None:
    parser = arguments(__doc__, *FILES)
    parser.add_argument("--split", choices=FIRST_LINES, default="test")
    parser.add_argument("--unlabelled", action="store_true", help="print the drawn matches that have no verdict")
    options = parser.parse_args()
    verdicts = read_verdicts()
    for language in options.only:
        items, parsing, matching = find_items(read_lines(options.data, language, options.split))
        sample = draw(items)
        for item in sample:
            if options.unlabelled and item.key not in verdicts:
                show(item)
        print_precision(language, sample, verdicts)
        points = {item.match.id for item in items}
        print(f"{len(items)} matches of {len(points)} points. Parsing took {parsing:.1f} s, matching {matching:.1f} s.")


if __name__ == "__main__":
    main()
