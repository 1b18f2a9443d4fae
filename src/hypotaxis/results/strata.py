"""The ways in which segments are grouped: by the class, the constructions and the length of their source."""

from collections.abc import Sequence

from hypotaxis.core.constructions.construction import CONSTRUCTIONS
from hypotaxis.core.length_bands import LENGTH_BANDS, length_band
from hypotaxis.core.records import SegmentRecord
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.results.summary import Stratification

STRATA: dict[Stratification, Sequence[str]] = {
    "by_class": CLASSES,
    "by_construction": CONSTRUCTIONS,
    "by_length": LENGTH_BANDS,
}


def band_of(record: SegmentRecord) -> str:
    return length_band(record["source"]["counts"]["words"])


def constructions_of(record: SegmentRecord) -> list[str]:
    """Returns the kinds of construction that the source has, each once."""
    labels = {span["label"] for sentence in record["source"]["sentences"] for span in sentence["spans"]}
    return [name for name in CONSTRUCTIONS if name in labels]


def strata_of(record: SegmentRecord) -> list[str]:
    """Returns the names of a segment's strata. A segment without source words is in none."""
    source = record["source"]
    if not source["counts"]["words"]:
        return []
    classes = [source["class"]] if source["class"] else []
    return [*classes, *constructions_of(record), band_of(record)]


def outcome_key(kind: str, outcome: str) -> str:
    """Names the segments in which a kind of construction had an outcome, as conditions and the report's list do."""
    return f"{kind}>{outcome}"
