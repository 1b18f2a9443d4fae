"""A comparison of groups, as the Python API returns it and as `--json` prints it."""

from typing import Literal, TypedDict

from hypotaxis.core.language import Language
from hypotaxis.core.records import MeasureValues
from hypotaxis.results.comparisons import CONSTANT_EFFECT, LEVEL
from hypotaxis.results.summary import Comparison, Interval, Intervals
from hypotaxis.tasks.comparison.measures import Section
from hypotaxis.tasks.comparison.vocabulary import Kind


class MeasureDescription(TypedDict):
    title: str
    meaning: str
    section: Section
    digits: int


class GroupSummary(TypedDict):
    name: str
    side: str  # "source", or a translation's name
    language: Language | None  # that of most words
    signatures: list[str]
    documents: int
    segments: int
    sentences: int
    words: int
    unit: Literal["documents", "blocks", "segments"]  # of its tests
    units: int
    measures: MeasureValues  # pooled
    intervals: Intervals
    quartiles: Intervals  # between which the middle half of its units lie, weighted by size


class GroupContrast(Comparison):
    """Group `a` less group `b`. Its `effect` is Cohen's d, in standard deviations of one unit."""

    effect_interval: Interval | None


class KeyItem(TypedDict):
    """A word, n-gram or tag sequence that is commoner in one group than in the others together."""

    group: str
    kind: Kind
    item: str
    count: int
    count_elsewhere: int
    per_million: float
    per_million_elsewhere: float
    log_likelihood: float
    log_ratio: float
    spread: float  # the share of the group's parts that have it
    adjusted_p: float | None  # of a test over the parts; None if they are too few


class GroupComparison(TypedDict):
    format: int
    groups: list[GroupSummary]
    measures: dict[str, MeasureDescription]
    comparisons: list[GroupContrast]
    key_items: list[KeyItem]
    notes: list[str]  # what a reader must know of how far the tests hold


def significant(comparison: GroupComparison) -> list[GroupContrast]:
    """Returns the contrasts that hold after correction, the largest effects first."""
    contrasts = [contrast for contrast in comparison["comparisons"] if contrast["adjusted_p"] < LEVEL]
    return sorted(contrasts, key=lambda contrast: -abs(contrast["effect"] or CONSTANT_EFFECT))
