"""The totals as a table for a person."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.analysis.records import FLAGS, Record
from hypotaxis.display import number, printable, table
from hypotaxis.measures.change import CHANGE
from hypotaxis.measures.complexity import BALANCE, COMPLEXITY
from hypotaxis.measures.measure import Measure
from hypotaxis.text.language import NAMES

NATIVE_BALANCE = {"zh": (0.26, 0.36), "en": (0.29, 0.40)}  # lowest and highest genre, by benchmarks/native.py


def _rows(measures: Iterable[Measure], sides: list[Record], part: str) -> list[list[str]]:
    return [[own.title, *(number(side[part][own.key]) if part in side else "" for side in sides)] for own in measures]


def _by_class(classes: Record) -> RenderableType:
    """A column a class. Coverage stands beside each translation's indicators."""
    sources = [own["source"] for own in classes.values()]
    sizes = [
        ["Segments", *(f"{own['segments']:,}" for own in classes.values())],
        ["Risk", *(number(own["risk"]) for own in sources)],
    ]
    sections = [sizes, _rows(COMPLEXITY, sources, "measures")]
    for sides in zip(*(own["translations"] for own in classes.values()), strict=True):
        rows = _rows((own for own in CHANGE if not own.key.endswith("_coverage")), list(sides), "change")
        sections.append([[f"{sides[0]['name']}:", *[""] * len(sides)], *rows])
    return table(["By class of the source", *classes], *sections)


def show_summary(summary: Record) -> RenderableType:
    sides = [summary["source"], *summary["translations"]]
    sizes = [
        ["Language", *(NAMES.get(side["language"], "–") for side in sides)],
        *([key.title(), *(f"{side['counts'][key]:,}" for side in sides)] for key in ("sentences", "words")),
    ]
    sections = [sizes, _rows(COMPLEXITY, sides, "measures")]
    languages = dict.fromkeys(side["language"] for side in sides if side["language"])
    ranges = (f"{NATIVE_BALANCE[own][0]:.2f} to {NATIVE_BALANCE[own][1]:.2f} in {NAMES[own]}" for own in languages)
    notes = [f"Balance is no grade. Native text has {' and '.join(ranges)}."] if languages else []
    if summary["translations"]:
        sections.append(_rows((own for own in CHANGE if own is not BALANCE), sides, "change"))
        notes.append("Differences between the languages include the parser's errors, which are more in Chinese.")
    for side in summary["translations"]:
        notes += (f"{side['name']}: {count:,} flagged {flag} ({FLAGS[flag]})." for flag, count in side["flags"].items())
    title = f"{summary['segments']:,} segment{'s' * (summary['segments'] != 1)}, pooled"
    grid = table(
        [
            title,
            f"{sides[0]['name']} (source)".replace("source (source)", "source"),
            *(side["name"] for side in sides[1:]),
        ],
        *sections,
    )
    if not summary["by_class"] and sides[0]["counts"]["words"]:
        notes.append("This model has no recogniser, so no classes and no risk. See `hypotaxis train recognizer`.")
    return Group(
        grid,
        *([_by_class(summary["by_class"])] if summary["by_class"] else []),
        *map(Text, map(printable, notes)),
        Text(summary["signature"], "dim"),
    )
