"""Scores the shipped graders on texts whose levels people gave."""

import json
from collections import Counter
from collections.abc import Sequence

import numpy as np
from data import Data, arguments, row
from scipy.stats import spearmanr

import hypotaxis
from hypotaxis.core.hashing import stable_hash
from hypotaxis.metrics.indices.lexical import CEFR

Levelled = list[tuple[str, float]]  # texts with their levels


def beginner_sentences(data: Data, split: str) -> Levelled:
    """The development half has the grammar pages whose address has an even CRC-32, and the test half the others."""
    sentences = []
    for block in "\n".join(data.conllu("zh_beginner-test")).strip().split("\n\n"):
        comments = (line.removeprefix("# ").partition(" = ") for line in block.splitlines() if line.startswith("#"))
        fields = {key: value for key, _, value in comments}
        is_development = stable_hash(fields["url"]) % 2 == 0
        if is_development == (split == "dev"):
            sentences.append((fields["text"], CEFR.index(fields["level"]) + 1.0))
    return sentences


def levelled(data: Data, name: str, splits: Sequence[str], *keys: str) -> Levelled:
    """A text's level is the mean of its `keys`. Of the storybooks, only the English ones are taken."""
    records = map(json.loads, data.lines(f"complexity/{name}.jsonl"))
    chosen = (record for record in records if record["split"] in splits and record.get("language") != "zh")
    return [(record["text"], float(np.mean([record[key] for key in keys]))) for record in chosen]


def report(name: str, texts: Levelled) -> None:
    grades = hypotaxis.grade([text for text, _ in texts])
    gold = np.array([level for _, level in texts])
    scores = np.array([grade["score"] for grade in grades])
    rho, by_length = (spearmanr(values, gold).statistic for values in (scores, [grade["words"] for grade in grades]))
    within_a_level = (abs(scores - gold) <= 1).mean()
    row(name, len(texts), f"rho {rho:.3f}", f"length alone {by_length:.3f}", f"within a level {within_a_level:.3f}")
    for level in range(1, int(gold.max()) + 1):
        given = Counter(grades[index]["level"] for index in np.flatnonzero(gold == level))
        row(f"level {level}", ", ".join(f"{count} at {given_level}" for given_level, count in sorted(given.items())))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    report("UD Chinese-Beginner", beginner_sentences(options.data, options.split))
    report("CTRDG", levelled(options.data, "ctrdg", [options.split], "level"))
    report("CEFR-SP", levelled(options.data, "cefr_sp", [options.split], "level_a", "level_b"))
    report("OneStopEnglish", levelled(options.data, "onestop_english", [options.split], "level_number"))
    report("Storybooks, training split", levelled(options.data, "storybooks", ["train"], "level"))
    if options.split == "test":
        report("Storybooks, the others", levelled(options.data, "storybooks", ["dev", "test"], "level"))
