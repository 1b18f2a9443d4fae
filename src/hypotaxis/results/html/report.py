"""The report: findings, distributions, comparisons, and the segments behind them.

This file prepares what report.html shows.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlencode

from hypotaxis.core.display import format_count
from hypotaxis.core.records import SegmentRecord, sides_of
from hypotaxis.metrics.catalogue import MEASURES, declaration_of
from hypotaxis.metrics.faults.flags import FLAGS
from hypotaxis.metrics.measure import REFERENCE, Declaration
from hypotaxis.metrics.quality.estimator import ESTIMATE
from hypotaxis.metrics.quality.integrity import RULES
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.results.comparisons import LEVEL, significant_comparisons
from hypotaxis.results.findings import Finding, caveats, findings, format_measure, format_p
from hypotaxis.results.html.listing import ListedSegment, list_segment, segment_details
from hypotaxis.results.html.rendering import compress_json, embed_json, render
from hypotaxis.results.html.sample import BINS, HISTOGRAM_LIMITS, PartialSample, Sample
from hypotaxis.results.html.short_names import with_short_names
from hypotaxis.results.html.topics import topic_titles
from hypotaxis.results.statistics import RESAMPLES
from hypotaxis.results.strata import STRATA, outcome_key
from hypotaxis.results.summary import (
    Interval,
    OutcomeExample,
    SideSummary,
    Summary,
    TermRenderings,
    TranslationSummary,
    index_keys_of,
    value_of,
)
from hypotaxis.results.views import View, rendering_key, topic_key

MAX_LISTED_TEXTS = 45_000  # a test set of WMT's, with twenty systems
MAX_PLAIN_WORDS = 10_000  # a page with more has its data compressed
CHUNK_SIZE = 25  # segments whose trees are compressed together, and unpacked when one of them is opened
SCRIPTS = ("exporting.js", "marks.js", "trees.js", "view.js", "details.js", "segments.js")
MAX_COMPARISONS = 200

# The measures that get a table by stratum. That of the first which a result has is open.
STRATIFIED_MEASURES = (
    "estimate",
    "chrf",
    "bleu",
    "reconstruction_cost",
    "coverage",
    "consistency",
    "integrity",
    "depth",
    "clause_levels",
)
_TEMPLATE_GLOBALS = {
    "format_count": format_count,
    "format_measure": format_measure,
    "format_p": format_p,
    "outcome_key": outcome_key,
    "rendering_key": rendering_key,
    "sides_of": sides_of,
    "topic_key": topic_key,
    "value_of": value_of,
    "FLAGS": FLAGS,
    "HISTOGRAM_LIMITS": HISTOGRAM_LIMITS,
    "LEVEL": LEVEL,
    "OUTCOMES": OUTCOMES,
    "RESAMPLES": RESAMPLES,
    "SOURCES": SOURCES,
    "STRATA": STRATA,
}


class PanelRow(NamedTuple):
    name: str
    value: float
    interval: Interval | None
    positions: list[float]  # of the value and the interval's ends, in percent of the panel's scale


class Panel(NamedTuple):
    """Each text's value of one measure, on a scale from `low` to `high`."""

    measure: Declaration
    rows: list[PanelRow]
    low: float
    high: float


class OutcomeRow(NamedTuple):
    outcome: str
    counts: list[int]  # in each translation
    example: OutcomeExample
    example_side: str  # the name of the translation that has this outcome most often


class OutcomeTable(NamedTuple):
    """What one kind of construction became, from the commonest outcome down."""

    kind: str
    total: int  # in the source
    rows: list[OutcomeRow]


def _percent_of_scale(value: float, low: float, high: float) -> float:
    return round(100 * (value - low) / (high - low), 1) if high > low else 50


def _panel(measure: Declaration, sides: Sequence[SideSummary]) -> Panel:
    """Some side must have a value of the measure."""
    estimates = []
    for side in sides:
        value = value_of(side, measure.key)
        if value is not None:
            interval = side["intervals"][measure.key]
            estimates.append((side["name"], value, interval, [value, *(interval or ())]))
    low = min(min(points) for *_, points in estimates)
    high = max(max(points) for *_, points in estimates)
    rows = [
        PanelRow(name, value, interval, [_percent_of_scale(point, low, high) for point in points])
        for name, value, interval, points in estimates
    ]
    return Panel(measure, rows, low, high)


def _panels(keys: Sequence[str], sides: Sequence[SideSummary]) -> list[Panel]:
    """The estimate and the scores against a reference come first."""
    measures = [MEASURES[key] for key in keys if not MEASURES[key].detail_of]
    measures.sort(key=lambda measure: measure is not ESTIMATE and measure.needs != REFERENCE)
    return [_panel(measure, sides) for measure in measures]


def _outcome_rows(kind: str, translations: Sequence[TranslationSummary]) -> Iterator[OutcomeRow]:
    tallies = [{row["to"]: row for row in side["became"] if row["from"] == kind} for side in translations]
    for outcome in OUTCOMES:
        counts = [tally[outcome]["count"] if outcome in tally else 0 for tally in tallies]
        if any(counts):
            commonest = counts.index(max(counts))
            example = tallies[commonest][outcome]["examples"][0]
            yield OutcomeRow(outcome, counts, example, translations[commonest]["name"])


def _outcome_tables(translations: Sequence[TranslationSummary]) -> Iterator[OutcomeTable]:
    for kind in SOURCES:
        rows = sorted(_outcome_rows(kind, translations), key=lambda row: -sum(row.counts))
        if rows:
            yield OutcomeTable(kind, sum(row.counts[0] for row in rows), rows)


def _doubtful_terms(translation: TranslationSummary) -> list[TermRenderings]:
    """Returns the terms that are rendered in several ways, or against the glossary."""
    return [term for term in translation["terms"] if len(term["renderings"]) > 1 or not term["renderings"][0]["right"]]


def _address(view: View) -> str:
    """Returns the part of the page's address that shows a view."""
    return "#segments?" + urlencode({name: value for name, value in view.items() if value})


def _phrases(finding: Finding) -> Iterator[tuple[str, View]]:
    """Cuts a finding's text into phrases, each with the view that it links to, or an empty one."""
    rest = finding.text
    for phrase, view in finding.links:
        before, _, rest = rest.partition(phrase)
        yield before, {}
        yield phrase, view
    yield rest, {}


def _script_data(summary: Summary, records: Iterator[SegmentRecord], keys: Sequence[str]) -> dict[str, object]:
    """Returns the `data` of view.js. `keys` are those of the measures and indices that have a value."""
    sides = sides_of(summary)
    topics = topic_titles(summary)
    topic_indices = {key: index for index, key in enumerate(topics)}
    is_large = sum(side["counts"]["words"] for side in sides) > MAX_PLAIN_WORDS
    segments: list[ListedSegment] = []
    chunks = []
    while chunk := list(islice(records, CHUNK_SIZE)):
        segments += [list_segment(record, keys, topic_indices) for record in chunk]
        details = [segment_details(record) for record in chunk]
        chunks.append(compress_json(details) if is_large else details)
    return {
        "total": summary["segments"],
        "sideNames": [side["name"] for side in sides],
        "measures": [(key, declaration_of(key).full_title, key in MEASURES) for key in keys],
        "topics": list(topics.items()),
        "outcomeKinds": list(SOURCES),
        "histograms": {"bins": BINS, "limits": HISTOGRAM_LIMITS},
        "flagMeanings": FLAGS,
        "ruleMeanings": {key: meaning.replace("*", "") for key, (meaning, _) in RULES.items()},
        "segments": compress_json(segments) if is_large else segments,
        "chunkSize": CHUNK_SIZE,
        "chunks": chunks,
    }


def _title(summary: Summary) -> str:
    if len(summary["translations"]) > 1:
        return f"{summary['source']['name']} and {len(summary['translations'])} translations"
    return " and ".join(side["name"] for side in sides_of(summary))


def _defined_measures(sides: Sequence[SideSummary]) -> list[str]:
    return [key for key in MEASURES if any(value_of(side, key) is not None for side in sides)]


def _raised_flags(translations: Sequence[TranslationSummary]) -> list[str]:
    return [flag for flag in FLAGS if any(flag in translation["flags"] for translation in translations)]


class Page:
    """Takes records as they come, and lists as many segments as have about `max_texts` texts."""

    def __init__(self, max_texts: int = MAX_LISTED_TEXTS) -> None:
        self.sample = Sample(max_texts)

    def add(self, part: PartialSample) -> None:
        self.sample.add(part)

    def render(self, summary: Summary) -> str:
        if not summary["segments"]:
            return render("page.html", title="No segments")
        full_names = [side["name"] for side in sides_of(summary)]
        summary = with_short_names(summary)
        sides = sides_of(summary)
        translations = summary["translations"]
        measure_keys = _defined_measures(sides)
        index_keys = index_keys_of(*sides)
        differences = significant_comparisons(summary)
        records, sample_counts = self.sample.choose()
        return render(
            "report.html",
            SCRIPTS,
            address=_address,
            full_names=full_names,
            title=_title(summary),
            summary=summary,
            sides=sides,
            translations=translations,
            titles={key: declaration_of(key).full_title for key in [*MEASURES, *index_keys]},
            measure_keys=measure_keys,
            findings=[(list(_phrases(finding)), finding.view) for finding in findings(summary)],
            caveats=list(caveats(summary)),
            panels=_panels(measure_keys, sides),
            indices=[declaration_of(key) for key in index_keys],
            histograms={key: counts.tolist() for key, counts in self.sample.histograms.items() if counts.any()},
            differences=differences[:MAX_COMPARISONS],
            difference_count=len(differences),
            stratified_keys=[key for key in STRATIFIED_MEASURES if key in measure_keys],
            outcome_tables=list(_outcome_tables(translations)),
            raised_flags=_raised_flags(translations),
            doubtful_terms=[(side["name"], _doubtful_terms(side)) for side in translations],
            listed_count=sum(sample_counts.values()),
            sample_counts=sample_counts,
            script_data=embed_json(_script_data(summary, records, [*measure_keys, *index_keys])),
            **_TEMPLATE_GLOBALS,
        )
