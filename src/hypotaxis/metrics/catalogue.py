"""All the measures, gathered from the files that declare and count them. Tables, pages and tests start from here."""

from collections.abc import Sequence
from typing import Literal

from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.indicators.complexity import COMPLEXITY
from hypotaxis.metrics.indicators.explicitation import EXPLICITATION
from hypotaxis.metrics.indices.catalogue import index_of
from hypotaxis.metrics.measure import Declaration, Measure, PooledMeasure
from hypotaxis.metrics.quality.estimator import ESTIMATE
from hypotaxis.metrics.quality.integrity import INTEGRITY
from hypotaxis.metrics.quality.scores import SCORES, Score

Part = Literal["measures", "change", "quality"]  # the keys under which a side's record holds values

PARTS: dict[Part, Sequence[Measure | Score]] = {
    "measures": COMPLEXITY,
    "change": (*CHANGE, *EXPLICITATION),
    "quality": (ESTIMATE, *SCORES, INTEGRITY),
}
MEASURES = {measure.key: measure for measures in PARTS.values() for measure in measures}


def measure_of(key: str) -> PooledMeasure:
    """Returns the measure with this key, or the established index."""
    return MEASURES.get(key) or index_of(key)


def declaration_of(key: str) -> Declaration:
    """Returns how a measure is shown and tested. An established index takes the defaults."""
    if key in MEASURES:
        return MEASURES[key]
    index = index_of(key)
    return Declaration(index.key, index.title, index.meaning)
