"""Scores the easier words of `grade --target` by labels/easier_words.jsonl, and prints those that have no verdict."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from random import Random

from data import Data, arguments, row

import hypotaxis
from hypotaxis.core.hashing import digest
from hypotaxis.core.language import weighted_length

VERDICTS = Path(__file__).parents[1] / "labels" / "easier_words.jsonl"
TEXTS = {
    "English": ["en-news", "en-fiction", "en-wikipedia-articles", "en-advice", "en-science"],
    "Chinese": ["zh-voa", "zh-fiction", "zh-wiki-cmrc", "zh-gov-reports", "zh-reviews"],
}
TARGETS = {"English": ["A2", "B1"], "Chinese": ["HSK 2", "HSK 3", "HSK 4"]}
LINES_PER_TEXT = 150
JUDGED_PER_LANGUAGE = 100
LETTERS = range(40, 200)  # of a line


def _sample(data: Data, name: str, split: str) -> list[str]:
    """After a shuffle, the test starts in the middle of the even lines. Both their ends served development."""
    lines = data.lines(f"mono/{name}.txt")[split == "test" :: 2]
    Random(22).shuffle(lines)
    return list(islice((line for line in lines[len(lines) // 2 :] if weighted_length(line) in LETTERS), LINES_PER_TEXT))


def _substitutions(lines: list[str], targets: list[str], counts: Counter[str]) -> list[str]:
    """Returns each in its sentence, in the order of their hashes. The lines are shared out among the targets."""
    shown = []
    for index, target in enumerate(targets):
        grades = hypotaxis.grade(lines[index :: len(targets)], target=target, jobs=1)
        for sentence in chain.from_iterable(grade["target"]["sentences"] for grade in grades if grade["target"]):
            text = sentence["text"]
            for word in sentence["words"]:
                start, end = word["start"], word["end"]
                counts.update(marked=1, glossed=bool(word["gloss"]), easier=bool(word["easier"]))
                if word["easier"]:
                    shown.append(f"{text[:start]}[{text[start:end]} → {word['easier']}]{text[end:]}")
    return sorted(shown, key=digest)


def _in_turn(groups: list[list[str]]) -> Iterator[str]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["test", "development"], default="test")
    options = parser.parse_args()
    verdicts = {line["hash"]: line["right"] for line in map(json.loads, VERDICTS.read_text("utf-8").splitlines())}
    row("Language", "Marked words", "With a gloss %", "With an easier word %", "Right", "Wrong", "No verdict")
    for language, names in TEXTS.items():
        counts = Counter[str]()
        by_text = [
            _substitutions(_sample(options.data, name, options.split), TARGETS[language], counts) for name in names
        ]
        judged = Counter[bool | None]()
        for shown in islice(_in_turn(by_text), JUDGED_PER_LANGUAGE):
            verdict = verdicts.get(digest(shown)[:12])
            judged[verdict] += 1
            if verdict is None:
                print(digest(shown)[:12], shown)
        shares = [100 * counts[kind] / counts["marked"] for kind in ("glossed", "easier")]
        row(language, counts["marked"], *shares, judged[True], judged[False], judged[None])


if __name__ == "__main__":
    main()
