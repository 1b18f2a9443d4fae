"""A summary, or some segments, for a person at a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.core.display import format_count, format_number, printable, signature_line, terminal_table
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.records import MeasureValues, SegmentRecord, sides_of
from hypotaxis.metrics.catalogue import PARTS, Part, measure_of
from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.measure import Declaration
from hypotaxis.results.findings import caveats, findings, format_measure
from hypotaxis.results.summary import MeasuredSide, Stratum, Summary, index_keys_of, values_of

# With more translations than this, the table by class keeps only these indicators of change.
MAX_TRANSLATIONS_IN_FULL = 3
MAIN_CHANGES = "reconstruction_cost", "coverage"

Row = list[str]


def _row(title: str, key: str, values_by_side: Iterable[MeasureValues]) -> Row:
    """The cell of a side that lacks the measure is blank, unlike that of an undefined value."""
    return [title, *(format_measure(key, values[key]) if key in values else "" for values in values_by_side)]


def _measure_rows(measures: Iterable[Declaration], sides: Sequence[MeasuredSide], part: Part) -> list[Row]:
    """Returns a row for each of the measures that some side has in that part."""
    values_by_side = [side.get(part, {}) for side in sides]
    return [
        _row(measure.title, measure.key, values_by_side)
        for measure in measures
        if any(measure.key in values for values in values_by_side)
    ]


def _index_rows(sides: Sequence[MeasuredSide]) -> list[Row]:
    values_by_side = [values_of(side) for side in sides]
    return [_row(measure_of(key).title, key, values_by_side) for key in index_keys_of(*sides)]


def _main_table(summary: Summary) -> RenderableType:
    """Returns a table with a column for each side."""
    sides = sides_of(summary)
    size_rows = [
        ["Language", *(LANGUAGE_NAMES[side["language"]] if side["language"] else "–" for side in sides)],
        ["Sentences", *(f"{side['counts']['sentences']:,}" for side in sides)],
        ["Words", *(f"{side['counts']['words']:,}" for side in sides)],
    ]
    changes = [measure for measure in PARTS["change"] if measure not in PARTS["measures"]]
    sections = [
        size_rows,
        _measure_rows(PARTS["measures"], sides, "measures"),
        _measure_rows(changes, sides, "change"),
        _measure_rows(PARTS["quality"], sides, "quality"),
        _index_rows(sides),
    ]
    header = [
        f"{format_count(summary['segments'], 'segment')}, pooled",
        f"{summary['source']['name']} (source)".replace("source (source)", "source"),
        *(translation["name"] for translation in summary["translations"]),
    ]
    return terminal_table(header, *(section for section in sections if section))


def _translation_sections(strata: Sequence[Stratum]) -> Iterator[list[Row]]:
    """Yields each translation's rows of the table by class."""
    changes = [measure for measure in CHANGE if not measure.detail_of]
    if len(strata[0]["translations"]) > MAX_TRANSLATIONS_IN_FULL:
        changes = [measure for measure in changes if measure.key in MAIN_CHANGES]
    for by_class in zip(*(stratum["translations"] for stratum in strata), strict=True):
        yield [
            [f"{by_class[0]['name']}:", *("" for _ in by_class)],
            *_measure_rows(changes, by_class, "change"),
            *_measure_rows(PARTS["quality"], by_class, "quality"),
        ]


def _class_table(by_class: dict[str, Stratum]) -> RenderableType:
    """Returns a table with a column for each class."""
    strata = list(by_class.values())
    sources = [stratum["source"] for stratum in strata]
    size_rows = [
        ["Segments", *(f"{stratum['segments']:,}" for stratum in strata)],
        ["Difficulty", *(format_number(source["difficulty"]) for source in sources)],
        ["Risk", *(format_number(source["risk"]) for source in sources)],
    ]
    return terminal_table(
        ["By class of the source", *by_class],
        size_rows,
        _measure_rows(PARTS["measures"], sources, "measures"),
        *_translation_sections(strata),
    )


def show_summary(summary: Summary) -> RenderableType:
    tables = [_main_table(summary)]
    if summary["by_class"]:
        tables.append(_class_table(summary["by_class"]))
    return Group(
        *tables,
        *(Text(printable(finding.text)) for finding in findings(summary)),
        *(Text(caveat, "dim") for caveat in caveats(summary)),
        signature_line(summary["signature"]),
    )


def show_segments(records: Iterable[SegmentRecord]) -> Iterator[str]:
    """Yields a heading for each segment, and a line for each of its sides."""
    for record in records:
        source = record["source"]
        difficulty = "" if source.get("difficulty") is None else f", difficulty {source['difficulty']:.1f}"
        yield f"#{record['segment']}, line {record['line']}, {source['class'] or 'no class'}{difficulty}"
        yield printable(f"  {source['name']}: {source['text']}")
        for translation in record["translations"]:
            flags = "".join(f" [{flag}]" for flag in translation["flags"])
            yield printable(f"  {translation['name']}: {translation['text']}{flags}")
            for fault in translation.get("faults", ()):
                yield printable(f"    {fault['message']}")
