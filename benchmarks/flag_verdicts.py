"""Scores the flags on human translations of patents and news by the verdicts in labels/flags.jsonl."""

import html
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from data import Data, arguments, row

import hypotaxis
from hypotaxis.core.hashing import digest
from hypotaxis.core.records import Fault
from hypotaxis.metrics.faults.flags import DECLARED_FLAGS, flags_of

VERDICTS = Path(__file__).parents[1] / "labels" / "flags.jsonl"
KEY_FIELDS = "set", "row", "flag", "hash"
SAMPLE_SIZE = 200
PATENTS = "patents/pairs"
DEVELOPMENT_PATENTS = 400  # the first rows
SECOND_REFERENCES = "mt/wmt22-zhen-systems", "mt/wmt22-enzh-systems"  # without them there are under 200 flags
SETS = {
    "dev": [PATENTS, "test/wmt20-zhen", "test/wmt20-enzh"],
    "test": [PATENTS, "test/wmt21-zhen", "test/wmt21-enzh", "test/wmt22-zhen", "test/wmt22-enzh", *SECOND_REFERENCES],
}
IGNORED_FLAGS = frozenset({"no_edit_distance", "no_reference"})  # they say nothing of the translation
DROPPING_FLAGS = frozenset(flag.name for flag in DECLARED_FLAGS if flag.drops)


class Pair(NamedTuple):
    set: str
    row: int
    source: str
    translation: str


class Item(NamedTuple):
    """One flag on one pair, with all the faults that raised it."""

    pair: Pair
    flag: str
    faults: list[Fault]

    @property
    def key(self) -> tuple[str, int, str, str]:
        return self.pair.set, self.pair.row, self.flag, digest([self.pair.source, self.pair.translation])


def _sides(data: Data, name: str) -> list[list[str]]:
    """Returns the sources and their human translations, in the direction in which they were translated."""
    if name in SECOND_REFERENCES:
        header, *rows = (line.split("\t") for line in data.lines(f"{name}.tsv"))
        return [[cells[header.index(column)] for cells in rows] for column in ("source", "reference-B")]
    columns = data.columns(name)
    return columns[::-1] if name.endswith("enzh") else columns


def read_pairs(data: Data, name: str, split: str) -> list[Pair]:
    sides = (map(html.unescape, side) for side in _sides(data, name))
    pairs = [Pair(name, number, *texts) for number, texts in enumerate(zip(*sides, strict=True), 1)]
    if name != PATENTS:
        return pairs
    return pairs[:DEVELOPMENT_PATENTS] if split == "dev" else pairs[DEVELOPMENT_PATENTS:]


def faults_of(pairs: Sequence[Pair], cache: Path | None) -> list[list[Fault]]:
    path = cache / f"{digest(pairs)}.json" if cache else None
    if path and path.exists():
        return json.loads(path.read_text("utf-8"))
    texts = [pair.source for pair in pairs], [pair.translation for pair in pairs]
    faults = [
        record["translations"][0]["faults"] for record in hypotaxis.analyze(*texts, model="fast", jobs=1).segments
    ]
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(faults), "utf-8")
    return faults


def items_of(pairs: Sequence[Pair], cache: Path | None) -> list[Item]:
    return [
        Item(pair, flag, [fault for fault in faults if fault["flag"] == flag])
        for pair, faults in zip(pairs, faults_of(pairs, cache), strict=True)
        for flag in flags_of(faults)
        if flag not in IGNORED_FLAGS
    ]


def draw(items: Sequence[Item]) -> list[Item]:
    """Draws by a seeded rank of each item's own, so that a change to one check leaves most of the sample in place."""
    ranked = sorted(items, key=lambda item: Random(f"0 {item.key}").random())
    return sorted(ranked[:SAMPLE_SIZE], key=lambda item: item.key)


def read_verdicts() -> dict[tuple, bool]:
    lines = map(json.loads, VERDICTS.read_text("utf-8").splitlines())
    return {tuple(line[field] for field in KEY_FIELDS): line["real"] for line in lines}


def show(item: Item) -> None:
    """Prints the line to add for an item, its texts, and each fault with the words that it marks."""
    print(json.dumps({**dict(zip(KEY_FIELDS, item.key, strict=True)), "real": None}))
    print(f"< {item.pair.source}\n> {item.pair.translation}")
    for fault in item.faults:
        places = (item.pair.source, fault["source"]), (item.pair.translation, fault["translation"])
        print("!", fault["message"], *(f"[{text[slice(*span)]}]" for text, span in places if span))


def _percent(part: float, whole: float) -> str:
    return f"{part / whole:.2%}" if whole else "-"


def print_precision(sample: Sequence[Item], verdicts: Mapping[tuple, bool]) -> None:
    groups = {"All": list(sample)}
    for name in sorted({item.pair.set for item in sample}):
        groups[name] = [item for item in sample if item.pair.set == name]
    for flag, _ in Counter(item.flag for item in sample).most_common():
        groups[f"`{flag}`"] = [item for item in sample if item.flag == flag]
    row("Flags", "Drawn", "Real", "False", "No verdict", "Share real")
    for name, items in groups.items():
        judged = [verdicts[item.key] for item in items if item.key in verdicts]
        real = sum(judged)
        row(name, len(items), real, len(judged) - real, len(items) - len(judged), _percent(real, len(judged)))


def good_pairs_dropped(items: Sequence[Item], verdicts: Mapping[tuple, bool]) -> float | None:
    """Estimates how many pairs `clean` drops for false flags alone, from the items that have a verdict.

    A pair counts once, however many false flags it has, and not at all if a flag that drops it is known to be real.
    """
    dropping = [item for item in items if item.flag in DROPPING_FLAGS]
    judged = [item for item in dropping if item.key in verdicts]
    if not judged:
        return None if dropping else 0
    flag_counts = Counter(item.pair for item in dropping)
    faulty = {item.pair for item in judged if verdicts[item.key]}
    false = sum(1 / flag_counts[item.pair] for item in judged if item.pair not in faulty)
    return false * len(dropping) / len(judged)


def print_rates(sizes: Mapping[str, int], items: Sequence[Item], verdicts: Mapping[tuple, bool]) -> None:
    row("Pairs", "All", "Flags", "Flagged", "Dropped", "Good and dropped")
    for name, size in {"All": sum(sizes.values()), **sizes}.items():
        own = [item for item in items if name in ("All", item.pair.set)]
        flagged = {item.pair for item in own}
        dropped = {item.pair for item in own if item.flag in DROPPING_FLAGS}
        good = good_pairs_dropped(own, verdicts)
        shares = _percent(len(flagged), size), _percent(len(dropped), size)
        row(name, size, len(own), *shares, "-" if good is None else _percent(good, size))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=SETS, default="test")
    parser.add_argument("--unlabelled", action="store_true", help="print the drawn items that have no verdict")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the faults; empty it when a check changes")
    options = parser.parse_args()
    sets = {name: read_pairs(options.data, name, options.split) for name in SETS[options.split]}
    items = [item for pairs in sets.values() for item in items_of(pairs, options.cache)]
    sample = draw(items)
    labelled = read_verdicts()
    verdicts = {item.key: labelled[item.key] for item in sample if item.key in labelled}
    if options.unlabelled:
        for item in sample:
            if item.key not in verdicts:
                show(item)
    print_precision(sample, verdicts)
    print()
    print_rates({name: len(pairs) for name, pairs in sets.items()}, items, verdicts)


if __name__ == "__main__":
    main()
