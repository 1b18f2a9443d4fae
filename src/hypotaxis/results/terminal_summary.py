"""The totals as a table for a person."""

from collections.abc import Iterable, Iterator
from itertools import product

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.core.display import format_number, printable, terminal_table
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.indicators.complexity import BALANCE, COMPLEXITY
from hypotaxis.metrics.indices.catalogue import LEFT_OUT
from hypotaxis.metrics.measure import PooledMeasure
from hypotaxis.pipeline.describe import Record
from hypotaxis.results.comparisons import MEASURES, PARTS, keys_of, measure_of, value_of
from hypotaxis.results.findings import findings, format_measure
from hypotaxis.results.partial_totals import sides_of

NATIVE_BALANCE = {"zh": (0.26, 0.36), "en": (0.29, 0.40)}  # lowest and highest genre, by benchmarks/native.py


def _rows(measures: Iterable[PooledMeasure], sides: list[Record], part: str) -> list[list[str]]:
    rows = (
        [
            own.title,
            *(format_measure(own.key, side[part][own.key]) if own.key in side.get(part, ()) else "" for side in sides),
        ]
        for own in measures
    )
    return [row for row in rows if any(row[1:])]


def _by_class(classes: Record) -> RenderableType:
    """A column a class. Coverage stands beside each translation's indicators; of many, only the main ones are shown."""
    sources = [own["source"] for own in classes.values()]
    sizes = [
        ["Segments", *(f"{own['segments']:,}" for own in classes.values())],
        ["Risk", *(format_number(own["risk"]) for own in sources)],
    ]
    sections = [sizes, _rows(COMPLEXITY, sources, "measures")]
    columns = list(zip(*(own["translations"] for own in classes.values()), strict=True))
    main = [
        own
        for own in CHANGE
        if own.key in ("reconstruction_cost", "coverage") or (len(columns) <= 3 and not own.key.endswith("_coverage"))
    ]
    for sides in map(list, columns):
        rows = _rows(main, sides, "change") + _rows(PARTS["quality"], sides, "quality")
        sections.append([[f"{sides[0]['name']}:", *[""] * len(sides)], *rows])
    return terminal_table(["By class of the source", *classes], *sections)


def chosen_indices(sides: list[Record]) -> list[PooledMeasure]:
    return [measure_of(key) for key in keys_of(*sides) if key not in MEASURES]


def _indices(sides: list[Record]) -> list[list[str]]:
    held = [(side, set(keys_of(side))) for side in sides]
    return [
        [
            own.title,
            *(format_measure(own.key, value_of(side, own.key)) if own.key in keys else "" for side, keys in held),
        ]
        for own in chosen_indices(sides)
    ]


def notes(summary: Record) -> list[str]:
    """What a reader should know before trusting the figures."""
    languages = dict.fromkeys(side["language"] for side in sides_of(summary) if side["language"])
    ranges = (
        f"{NATIVE_BALANCE[own][0]:.2f} to {NATIVE_BALANCE[own][1]:.2f} in {LANGUAGE_NAMES[own]}" for own in languages
    )
    found = [f"Balance is no grade. Native text has {' and '.join(ranges)}."] if languages else []
    if summary["translations"]:
        found.append("Differences between the languages include the parser's errors, which are more in Chinese.")
    for side, (language, key) in product(sides_of(summary), LEFT_OUT.items()):
        if count := side["counts"].get(key):
            name = LANGUAGE_NAMES[language]
            found.append(f"Sentences of {side['name']} that the {name} indices leave out, as not {name}: {count:,}.")
    if not summary["by_class"] and summary["source"]["counts"]["words"]:
        found.append("This model has no recogniser, so no classes and no risk. See `hypotaxis train recognizer`.")
    return found


def show_summary(summary: Record) -> RenderableType:
    sides = sides_of(summary)
    sizes = [
        ["Language", *(LANGUAGE_NAMES.get(side["language"], "–") for side in sides)],
        *([key.title(), *(f"{side['counts'][key]:,}" for side in sides)] for key in ("sentences", "words")),
    ]
    sections = [sizes, _rows(COMPLEXITY, sides, "measures")]
    sections += [
        _rows((own for own in CHANGE if own is not BALANCE), sides, "change"),
        _rows(PARTS["quality"], sides, "quality"),
        _indices(sides),
    ]
    title = f"{summary['segments']:,} segment{'s' * (summary['segments'] != 1)}, pooled"
    names = [f"{sides[0]['name']} (source)".replace("source (source)", "source"), *(side["name"] for side in sides[1:])]
    return Group(
        terminal_table([title, *names], *filter(None, sections)),
        *([_by_class(summary["by_class"])] if summary["by_class"] else []),
        *(Text(printable(own.text)) for own in findings(summary)),
        *(Text(own, "dim") for own in (*notes(summary), summary["signature"])),
    )


def show_segments(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield f"#{record['segment']}, line {record['line']}, {record['source']['class'] or 'no class'}"
        for side in sides_of(record):
            yield printable(
                f"  {side['name']}: {side['text']}" + "".join(f" [{flag}]" for flag in side.get("flags", ()))
            )
