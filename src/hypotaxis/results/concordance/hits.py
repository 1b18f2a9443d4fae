"""A hit, and its row in a table."""

from collections.abc import Sequence
from typing import NamedTuple

from hypotaxis.core.records import Offsets
from hypotaxis.results.concordance.views import SOURCE

Row = dict[str, str | int | None]
CONTEXT_CHARACTERS = 300  # on each side of a match in a row, since a segment may be a whole chapter
_HIT_COLUMNS = "segment", "line", "id", "document", "side", "left", "match", "right", "start", "end"


class Counterpart(NamedTuple):
    """What stands for a hit on another side of its segment."""

    name: str
    text: str
    language: str | None
    spans: list[Offsets]  # of the linked words in `text`
    linked: str  # those words, with an ellipsis for each gap
    outcome: str | None = None  # what a construction became


class Hit(NamedTuple):
    """A match of a pattern, or an instance of a construction. It is `text[start:end]` of the side that it is on."""

    segment: int
    line: int
    id: str
    document: str
    side: str
    text: str
    language: str | None
    start: int
    end: int
    counterparts: list[Counterpart]

    @property
    def left(self) -> str:
        return self.text[max(self.start - CONTEXT_CHARACTERS, 0) : self.start]

    @property
    def match(self) -> str:
        return self.text[self.start : self.end]

    @property
    def right(self) -> str:
        return self.text[self.end : self.end + CONTEXT_CHARACTERS]


def columns_for(names: Sequence[str], searched: Sequence[str], outcomes: bool) -> list[str]:
    """The source has columns of its own only if a hit can be on another side."""
    others = names[1:] if list(searched) == [SOURCE] else names
    keys = ("outcome", "linked", "text") if outcomes else ("linked", "text")
    return [*_HIT_COLUMNS, *(f"{name}.{key}" for name in others for key in keys), "coding"]


def row_of(hit: Hit, columns: Sequence[str]) -> Row:
    """`coding` is left empty, for the user's own categories."""
    cells: Row = {column: getattr(hit, column) for column in _HIT_COLUMNS}
    cells[f"{hit.side}.text"] = hit.text
    cells["coding"] = ""
    for counterpart in hit.counterparts:
        cells[f"{counterpart.name}.outcome"] = counterpart.outcome
        cells[f"{counterpart.name}.linked"] = counterpart.linked
        cells[f"{counterpart.name}.text"] = counterpart.text
    return {column: cells.get(column) for column in columns}
