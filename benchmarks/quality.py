"""Flags on seeded faults and on references, integrity on damaged sentences, and the statistics' false positives."""

from collections import Counter
from collections.abc import Iterable
from random import Random

import numpy as np
from data import Data, arguments, row
from faults import DAMAGES, FAULTS, damaged, seeded

import hypotaxis
from hypotaxis.core.records import SegmentRecord
from hypotaxis.core.words import Words
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.metrics.quality.integrity import find_violations
from hypotaxis.pipeline.loading import load_model
from hypotaxis.results.comparisons import LEVEL
from hypotaxis.results.partial_totals import PartialTotals
from hypotaxis.results.summary import Comparison, Summary, TranslationSummary, value_of
from hypotaxis.results.totals import Totals

SOURCE_LANGUAGES = {
    "wmt21-zhen": "zh",
    "wmt21-enzh": "en",
    "wmt22-zhen": "zh",
    "wmt22-enzh": "en",
    "flores-devtest": "en",
}
SEEDED_SEGMENTS = 150  # of each set, for each fault
DAMAGED_SEGMENTS = 700  # of each language
SYSTEMS = "HuaweiTSC", "Online-B", "Online-W"
SAMPLE_SIZES = 20, 200
RUNS = 200


def _percent(values: Iterable[object]) -> float:
    """Returns the percentage of the values that are true."""
    return 100 * np.mean([bool(value) for value in values])


def _flags_of(sources: list[str], translations: list[str]) -> list[list[str]]:
    return [record["translations"][0]["flags"] for record in hypotaxis.analyze(sources, translations).segments]


def _spread_sample(lines: list[str]) -> list[str]:
    step = max(len(lines) // SEEDED_SEGMENTS, 1)
    return lines[::step][:SEEDED_SEGMENTS]


def flags(data: Data) -> None:
    on_references = []
    on_faults = {fault: [] for fault in FAULTS}
    for name, source_language in SOURCE_LANGUAGES.items():
        chinese, english = data.columns(f"test/{name}")
        sources, references = (chinese, english) if source_language == "zh" else (english, chinese)
        raised = _flags_of(sources, references)
        on_references += raised
        row(name, len(raised), _percent(raised), dict(Counter(flag for names in raised for flag in names)))
        for fault in FAULTS:
            kept_sources, faulty = seeded(fault, sources, references)
            on_faults[fault] += _flags_of(_spread_sample(kept_sources), _spread_sample(faulty))
    row("All references", len(on_references), _percent(on_references))
    row("Fault", "Segments", "Flagged", "By its own flag")
    for fault, raised in on_faults.items():
        row(fault, len(raised), _percent(raised), _percent(fault in names for names in raised))
    row("All faults", "", _percent(names for raised in on_faults.values() for names in raised))


def _integrity_by_damage(lines: list[str], separator: str) -> list[str]:
    sentences = [sentence.words for sentence in hypotaxis.parse(lines[:DAMAGED_SEGMENTS])]
    cells = []
    for damage in DAMAGES:
        sides = load_model().parser.sides(damaged(damage, sentences, separator), split=False)
        is_broken = find_violations(Words.of(sides)).any(0)
        cells.append(f"{1 - is_broken.mean():.3f}")
    return cells


def integrity(data: Data) -> None:
    chinese, _ = data.columns("test/wmt21-enzh")
    _, english = data.columns("test/wmt21-zhen")
    row("Sentences", "Chinese", "English")
    for cells in zip(DAMAGES, _integrity_by_damage(chinese, ""), _integrity_by_damage(english, " "), strict=True):
        row(*cells)


def _summary(records: list[SegmentRecord]) -> Summary:
    totals = Totals()
    totals.add(PartialTotals.of(records))
    return totals.summary()


def _null_comparisons(records: list[SegmentRecord], random: Random) -> list[Comparison]:
    """Compares the systems once each segment's outputs are dealt out at random, so that no true difference is left."""
    dealt = []
    for record in records:
        *outputs, reference = record["translations"]
        dealt.append(record | {"translations": [*random.sample(outputs, len(outputs)), reference]})
    return [comparison for comparison in _summary(dealt)["comparisons"] if comparison["b"] in SYSTEMS]


def _intervals_hold(records: list[SegmentRecord], population: TranslationSummary) -> list[bool]:
    """Returns whether each of the first system's intervals in a sample holds its value over all segments."""
    first_system = [record | {"translations": record["translations"][:1]} for record in records]
    intervals = _summary(first_system)["translations"][0]["intervals"]
    return [intervals[key][0] <= value_of(population, key) <= intervals[key][1] for key in MEASURES if intervals[key]]


def statistics(data: Data) -> None:
    header, *rows = (line.split("\t") for line in data.lines("mt/wmt22-zhen-systems.tsv"))
    columns = {name: [cells[column] for cells in rows[::3]] for column, name in enumerate(header)}
    outputs = {name: columns[name] for name in SYSTEMS}
    population = hypotaxis.analyze(columns["source"], outputs, reference=columns["reference-A"])
    random = Random(0)
    row("Segments", "Runs", "One test", "At equal length", "Any after correction", "Intervals that hold the value")
    for size in SAMPLE_SIZES:
        runs = []
        held = []
        for _ in range(RUNS):
            sample = random.choices(population.segments, k=size)
            runs.append(_null_comparisons(sample, random))
            held += _intervals_hold(sample, population.summary["translations"][0])
        tests = [test for run in runs for test in run]
        row(
            size,
            RUNS,
            _percent(test["p"] < LEVEL for test in tests),
            _percent(test["at_equal_length"]["p"] < LEVEL for test in tests if test["at_equal_length"]),
            _percent(any(test["adjusted_p"] < LEVEL for test in run) for run in runs),
            _percent(held),
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (flags, integrity, statistics)}
    options = arguments(__doc__, *parts).parse_args()
    for part in options.only:
        parts[part](options.data)
