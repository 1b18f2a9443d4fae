"""The summary of a result, as the Python API returns it and as `--json` prints it.

Like a segment's record (core/records.py), it is made of plain dicts whose types are declared once.
"""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict, cast

from hypotaxis.core.language import Language
from hypotaxis.core.records import RESULT_FORMAT, MeasureValues, NumeralRecord
from hypotaxis.metrics.catalogue import MEASURES, PARTS
from hypotaxis.results.units import UnitName

Interval = list[float]  # [low, high], which holds the middle 95% of the bootstrap samples
Intervals = dict[str, Interval | None]  # for each defined measure; None where too little is known
Stratification = Literal["by_class", "by_construction", "by_length"]  # the keys of a summary that hold strata

# `from` is a keyword of Python, so this key cannot be declared in a class body.
_FromKey = TypedDict("_FromKey", {"from": str})


class PooledSide(TypedDict):
    """One text's counts, added up over some segments, and the measures that follow from them."""

    name: str
    language: Language | None  # that of most segments
    counts: dict[str, int]
    measures: MeasureValues


class PooledSource(PooledSide):
    risk: float | None  # weighted by length; None without a recogniser
    difficulty: float | None  # the mean of the segments


class PooledTranslation(PooledSide):
    reference: bool
    change: MeasureValues
    quality: MeasureValues


class StratumSource(PooledSource):
    expected: MeasureValues


class StratumTranslation(PooledTranslation):
    expected: MeasureValues


class Stratum(TypedDict):
    """The segments whose source has one class, one construction, or a length in one band.

    A side's `expected` values are those of all segments, with their length bands weighted as this stratum's are.
    """

    segments: int
    source: StratumSource
    translations: list[StratumTranslation]


class OutcomeExample(TypedDict):
    """The words of a construction, and those that it became."""

    segment: int
    source: str
    translation: str | None


class OutcomeCount(_FromKey):
    """How often a kind of construction (`from`) had one outcome (`to`) in a translation."""

    to: str
    count: int
    examples: list[OutcomeExample]


class RenderingCount(TypedDict):
    text: str | None  # None where the term has no counterpart
    count: int
    right: bool  # whether the glossary allows it


class TermRenderings(TypedDict):
    """A term of the glossary, with the ways in which a translation renders it, the commonest first."""

    term: str
    renderings: list[RenderingCount]


class NumeralCount(NumeralRecord):
    """The number of segments in which a reference numeral's part has these names."""

    count: int


class ExplicitationCount(TypedDict):
    kind: str
    change: str
    word: str
    count: int


class KeyWord(TypedDict):
    """A word that one translation has in more segments than the others do."""

    word: str
    count: int
    others: float  # their mean count
    log_ratio: float
    log_likelihood: float


class SourceSummary(PooledSource):
    intervals: Intervals


class TranslationSummary(PooledTranslation):
    flags: dict[str, int]  # the number of segments with each flag that occurs
    became: list[OutcomeCount]
    terms: list[TermRenderings]
    numerals: list[NumeralCount]
    explicitation: list[ExplicitationCount]
    key_words: list[KeyWord]
    intervals: Intervals


class Significance(TypedDict):
    """A paired test of two translations. `adjusted_p` has Holm's correction for all the tests of its kind."""

    difference: float
    p: float
    adjusted_p: float


class Comparison(Significance):
    """Translation `a` less translation `b`, on one measure."""

    measure: str
    a: str
    b: str
    interval: Interval | None
    effect: float | None  # the difference in standard deviations of one segment's; None if that never varies
    at_equal_length: Significance | None  # None for a measure of length, or where length is undefined


class Wins(TypedDict):
    """The number of segments in which `a` has a higher chrF than `b`, and those in which it leads most."""

    a: str
    b: str
    count: int
    segments: list[int]


class Summary(TypedDict):
    """All segments, pooled. If `segments` is 0, the only other keys are `format` and `scope`."""

    format: int
    signature: str
    segments: int
    source: SourceSummary
    translations: list[TranslationSummary]
    by_class: dict[str, Stratum]
    by_construction: dict[str, Stratum]
    by_length: dict[str, Stratum]
    comparisons: list[Comparison]
    wins: list[Wins]
    unit: UnitName  # what was resampled
    block: int  # the number of neighbouring segments in a block
    scope: NotRequired[str]  # which segments these are, if not all those of a run


SideSummary = SourceSummary | TranslationSummary
MeasuredSide = Mapping[str, Any]  # a side of a segment, of a stratum or of a summary


def empty_summary() -> Summary:
    return cast(Summary, {"format": RESULT_FORMAT, "segments": 0})


def value_of(side: MeasuredSide, key: str) -> float | None:
    """Returns a side's value of a measure, from whichever part holds it, or None if it is undefined or absent."""
    for part in PARTS:
        if key in side.get(part, ()):
            return side[part][key]
    return None


def values_of(side: MeasuredSide) -> MeasureValues:
    """Returns the values of all of a side's parts in one dict."""
    return {key: value for part in PARTS for key, value in side.get(part, {}).items()}


def keys_of(*sides: MeasuredSide) -> list[str]:
    """Returns the keys that these sides have: first the measures in their order, and then the established indices."""
    side_keys = dict.fromkeys(key for side in sides for key in values_of(side))
    measure_keys = [key for key in MEASURES if key in side_keys]
    return list(dict.fromkeys([*measure_keys, *side_keys]))


def index_keys_of(*sides: MeasuredSide) -> list[str]:
    """Returns the keys of the established indices that these sides have."""
    return [key for key in keys_of(*sides) if key not in MEASURES]
