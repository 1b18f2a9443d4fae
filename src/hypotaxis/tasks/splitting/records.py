"""What `split` gives for a line: its units and its rewritten sentences."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import TypedDict

from hypotaxis.core.language import Language
from hypotaxis.core.records import UnitRecord
from hypotaxis.core.segment import Side
from hypotaxis.io.reader import Row
from hypotaxis.recognition.units.split import Split, split_sentences
from hypotaxis.tasks.splitting.rewriting import standalone
from hypotaxis.tasks.splitting.whole_claims import join_claim_sentences

_INDENT = "    "
_LEVEL_ROLES = "coordinate", "item"  # these stand level with their parents


class SplitUnit(UnitRecord):
    """A unit with its text. `parent` and `order` count the units of the whole line."""

    text: str


class SplitRecord(TypedDict):
    """A line, a segment, or all the paragraphs of a claim.

    Its `units` give back its `text`, and each of its `sentences` stands alone.
    """

    line: int
    id: str
    document: str
    text: str
    language: Language | None
    units: list[SplitUnit]
    sentences: list[str]


def split_records(max_words: int, rows: Sequence[Row], sides: Sequence[Side]) -> list[SplitRecord]:
    sentences_by_side = list(map(join_claim_sentences, sides))
    all_splits = split_sentences(list(chain.from_iterable(sentences_by_side)), max_words)
    records = []
    for row, side, sentences in zip(rows, sides, sentences_by_side, strict=True):
        splits = [next(all_splits) for _ in sentences]
        record = SplitRecord(
            line=row.line,
            id=row.id,
            document=row.document,
            text=side.text,
            language=side.language,
            units=_line_units(side.text, splits),
            sentences=[sentence for split in splits for sentence in standalone(split)],
        )
        records.append(record)
    return records


def _line_units(text: str, splits: Sequence[Split]) -> list[SplitUnit]:
    """What stands between two sentences goes to the first. A line of mere spaces is one unit."""
    if not text:
        return []
    units: list[UnitRecord] = []
    for split in splits:
        units += split.records(split.sentence.offset, units_before=len(units))
    if not units:
        units = [UnitRecord(start=0, end=len(text), role="main", parent=None, order=0)]
    edges = [0, *(unit["start"] for unit in units[1:]), len(text)]
    return [
        {**unit, "start": start, "end": end, "text": text[start:end]}
        for unit, (start, end) in zip(units, pairwise(edges), strict=True)
    ]


def outline(units: Sequence[SplitUnit]) -> Iterator[str]:
    """Yields a line for each unit, indented below its parent."""
    for unit in units:
        depth = 0
        ancestor = unit
        while ancestor["parent"] is not None:
            if ancestor["role"] not in _LEVEL_ROLES:
                depth += 1
            ancestor = units[ancestor["parent"]]
        yield _INDENT * depth + " ".join(unit["text"].split())
