"""Flags on seeded faults and on references, integrity on damaged sentences, and the statistics' false positives."""

import random
from collections import Counter

import numpy as np
from data import Data, arguments, row
from faults import DAMAGES, FAULTS, damaged, seeded

import hypotaxis
from hypotaxis.core.words import Words
from hypotaxis.metrics.quality.integrity import find_violations
from hypotaxis.pipeline.loading import load_model
from hypotaxis.results.comparisons import LEVEL, MEASURES
from hypotaxis.results.partial_totals import PartialTotals
from hypotaxis.results.totals import Totals

SETS = {"wmt21-zhen": 0, "wmt21-enzh": 1, "wmt22-zhen": 0, "wmt22-enzh": 1, "flores-devtest": 1}  # the source's column
SEEDED = 150  # segments of each set, for each fault


def _flags(sources: list[str], texts: list[str]) -> list[list[str]]:
    return [own["translations"][0]["flags"] for own in hypotaxis.analyze(sources, texts).segments]


def flags(data: Data) -> None:
    alarms, found = [], {name: [] for name in FAULTS}
    for name, source in SETS.items():
        sources, texts = data.columns(f"test/{name}")[:: -1 if source else 1]
        alarms += (own := _flags(sources, texts))
        row(name, len(own), 100 * np.mean(list(map(bool, own))), dict(Counter(flag for one in own for flag in one)))
        for fault in FAULTS:
            made = list(zip(*seeded(fault, sources, texts), strict=True))
            found[fault] += _flags(*map(list, zip(*made[:: len(made) // SEEDED or 1][:SEEDED], strict=True)))
    row("All references", len(alarms), 100 * np.mean(list(map(bool, alarms))))
    row("Fault", "Segments", "Flagged", "By its own flag")
    for fault, own in found.items():
        row(fault, len(own), 100 * np.mean(list(map(bool, own))), 100 * np.mean([fault in one for one in own]))
    row("All faults", "", 100 * np.mean([bool(one) for own in found.values() for one in own]))


def integrity(data: Data) -> None:
    parser, rates = load_model().parser, []
    for name, column, joiner in ("wmt21-enzh", 0, ""), ("wmt21-zhen", 1, " "):
        words = [own.words for own in hypotaxis.parse(data.columns(f"test/{name}")[column][:700])]
        sides = (parser.sides(damaged(kind, words, joiner), split=False) for kind in DAMAGES)
        rates.append([f"{1 - find_violations(Words.of(own)).any(0).mean():.3f}" for own in sides])
    row("Sentences", "Chinese", "English")
    for cells in zip(DAMAGES, *rates, strict=True):
        row(*cells)


def statistics(data: Data) -> None:
    """Three real systems' segments are dealt out at random, so that no true difference is left."""
    header, *rows = (line.split("\t") for line in data.lines("mt/wmt22-zhen-systems.tsv"))
    columns = dict(zip(header, map(list, zip(*rows[::3], strict=True)), strict=True))
    systems = {name: columns[name] for name in ("HuaweiTSC", "Online-B", "Online-W")}
    whole, chance = hypotaxis.analyze(columns["source"], systems, reference=columns["reference-A"]), random.Random(0)
    row("Segments", "Runs", "One test", "At equal length", "Any after correction", "Intervals that hold the value")
    for size, runs in (20, 200), (200, 200):
        tests, any_found, held = [], [], []
        for _ in range(runs):
            chosen, dealt, plain = chance.choices(whole.segments, k=size), Totals(), Totals()
            dealt.add(
                PartialTotals.of(
                    [
                        own | {"translations": [*chance.sample(own["translations"][:3], 3), own["translations"][3]]}
                        for own in chosen
                    ]
                )
            )
            plain.add(PartialTotals.of([own | {"translations": own["translations"][:1]} for own in chosen]))
            references = dealt.heads[-1]["name"]
            tests += (own := [one for one in dealt.summary()["comparisons"] if one["b"] != references])
            any_found.append(any(one["adjusted_p"] < LEVEL for one in own))
            (side,), true = plain.summary()["translations"], whole.summary["translations"][0]
            values = true["measures"] | true["change"] | true["quality"]
            held += [ends[0] <= values[key] <= ends[1] for key in MEASURES if (ends := side["intervals"][key])]
        controlled = [own["at_equal_length"]["p"] < LEVEL for own in tests if own["at_equal_length"]]
        row(
            size,
            runs,
            *(100 * np.mean(own) for own in ([one["p"] < LEVEL for one in tests], controlled, any_found, held)),
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (flags, integrity, statistics)}
    given = arguments(__doc__, *parts).parse_args()
    for part in given.only:
        parts[part](given.data)
