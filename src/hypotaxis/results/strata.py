"""The ways in which segments are grouped: by class, by construction and by length."""

from bisect import bisect_left

from hypotaxis.pipeline.describe import Record
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.spans import CONSTRUCTIONS

_LONGEST = 10, 20, 30, 50  # source words in each band but the last
BANDS = "1-10", "11-20", "21-30", "31-50", "51+"
STRATA = {"by_class": CLASSES, "by_construction": CONSTRUCTIONS, "by_length": BANDS}


def band_of(record: Record) -> str:
    return BANDS[bisect_left(_LONGEST, record["source"]["counts"]["words"])]


def constructions_of(record: Record) -> list[str]:
    labels = {span["label"] for sentence in record["source"]["sentences"] for span in sentence["spans"]}
    return [name for name in CONSTRUCTIONS if name in labels]


def strata_of(record: Record) -> list[str]:
    """A segment without source words is in none."""
    source = record["source"]
    return (
        [*filter(None, [source["class"]]), *constructions_of(record), band_of(record)]
        if source["counts"]["words"]
        else []
    )
