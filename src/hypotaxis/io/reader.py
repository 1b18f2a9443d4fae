"""What every format's reader gives: rows that hold a source and its translations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.segment import Cell
from hypotaxis.io.inline import Inline, TaggedText
from hypotaxis.parsing.atoms import BLANK

SAMPLE_ROWS = 500  # from which a layout or a language is guessed
QUOTED_CHARACTERS = 30  # of a text, in a message
NUMBER = regex.compile(
    r"[-+]?(?:(?:0|[1-9][0-9]{0,14})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
)  # 007 is a code
_VISIBLE = regex.compile(rf"[^{BLANK}]")

NumberedCells = tuple[int, list[str]]  # the number of a table's line or row, and its cells as they stand
# From a row's `line` to the note that its copy gets: empty for no note, and None to leave the row out.
CopyChoice = Callable[[int], str | None]


class OwnCell(NamedTuple):
    """A cell of a table that is no text to analyse, such as a score or a domain."""

    header: str
    text: str
    file: int = 0  # 0 for the source's, and then each translation's


class Row(NamedTuple):
    """One segment as a file gives it. The first of its cells is the source."""

    line: int  # or the number of the row, cue or paragraph, in a file that has no lines
    cells: list[Cell]
    id: str = ""
    document: str = ""
    # If a draft would replace something: `locked`, `approved`, `translated` or `unconfirmed`, and the text to keep.
    settled: tuple[str, str] | None = None
    label: str = ""  # an automatic number, which is shown before the text but is no part of it
    tokens: Inline = ()  # the source with its codes, in the rows of an `Original`
    changed: float | None = None  # when a memory's unit was last changed, in seconds since 1970
    own_cells: Sequence[OwnCell] = ()

    def labelled(self, text: str) -> str:
        """The text with the row's automatic number before it, if it has one."""
        return f"{self.label} {text}" if self.label else text


class OwnColumn(NamedTuple):
    """A column of `OwnCell`s, under the name that results give it."""

    name: str
    header: str
    file: int
    is_numeric: bool

    def value_in(self, row: Row) -> str | float | None:
        text = next((cell.text for cell in row.own_cells if (cell.header, cell.file) == (self.header, self.file)), "")
        if not self.is_numeric:
            return text
        return float(text) if NUMBER.fullmatch(text) else None


class LeftOut(NamedTuple):
    """Visible text of one kind that is in no segment."""

    what: str  # such as `the title`
    pieces: int  # cells, lines or paragraphs
    example: str
    remedy: str = ""  # how to have it read, if the user may have meant it to be
    is_own_column: bool = False


@dataclass(frozen=True)
class Reader:
    """The rows of one file.

    Attributes:
        names: The name of each column. With one name, there is only a source.
        rows: They can be iterated more than once. Each has a cell for every name, even if it is blank.
        unit: What messages call a row, such as `line` or `cue`.
        references: The names of the translations that the file calls references.
        tagged_cells: If the file may hold inline tags, yields the cells of each row with those.
        copy: Writes the chosen rows to a file of the same format, with their tags and notes.
        copy_suffixes: The suffixes of the files that `copy` writes.
        left_out: The text that the file shows and the rows lack.
        spaced_rows: The rows with the file's empty ones in their places, if only its place tells a row.
        loose_paragraphs: Where the rows are those of a document's tables, the paragraphs before and after the first.
        own_columns: The headers of the rows' `own_cells`, each with whether all of its cells are numbers.
    """

    names: list[str]
    rows: Iterable[Row]
    unit: str = "row"
    references: frozenset[str] = frozenset()
    tagged_cells: Callable[[], Iterator[list[TaggedText]]] | None = None
    copy: Callable[[BinaryIO, CopyChoice], None] | None = None
    copy_suffixes: tuple[str, ...] = ()
    left_out: Sequence[LeftOut] = ()
    spaced_rows: Iterable[Row] | None = None
    loose_paragraphs: tuple[Sequence[Row], Sequence[Row]] = (), ()
    own_columns: Sequence[tuple[str, bool]] = ()

    def can_copy_to(self, path: Path) -> bool:
        return path.suffix.lower() in self.copy_suffixes

    def source_alone(self, name: str = "") -> "Reader":
        """A reader of the first column, under a new name if there is one."""
        return Reader(
            [name or self.names[0]],
            self.only([0]).rows,
            self.unit,
            left_out=self.left_out,
            own_columns=self.own_columns,
        )

    def only(self, columns: list[int]) -> "Reader":
        """A reader of these columns."""

        def select(rows: Iterable[Row]) -> Reiterable:
            return Reiterable(lambda: (row._replace(cells=[row.cells[column] for column in columns]) for row in rows))

        def tagged_cells() -> Iterator[list[TaggedText]]:
            assert self.tagged_cells
            for cells in self.tagged_cells():
                yield [cells[column] for column in columns]

        return replace(
            self,
            names=[self.names[column] for column in columns],
            rows=select(self.rows),
            tagged_cells=tagged_cells if self.tagged_cells else None,
            copy=None,
            copy_suffixes=(),
            spaced_rows=select(self.spaced_rows) if self.spaced_rows else None,
        )

    def reordered(self, order: Sequence[int | None]) -> "Reader":
        """A reader of the rows at these indices, with a blank one for each None. It holds them in memory."""
        rows = list(self.rows)
        blank_row = Row(0, [""] * len(self.names))
        read_tagged_cells = self.tagged_cells

        def tagged_cells() -> Iterator[list[TaggedText]]:
            assert read_tagged_cells
            cells = list(read_tagged_cells())
            blank_cells = [TaggedText.of(())] * len(self.names)
            return (blank_cells if index is None else cells[index] for index in order)

        return replace(
            self,
            rows=[blank_row if index is None else rows[index] for index in order],
            tagged_cells=tagged_cells if read_tagged_cells else None,
        )


class Reiterable:
    """The rows of a generator function, which is called afresh for each pass."""

    def __init__(self, rows: Callable[[], Iterator[Row]]) -> None:
        self._rows = rows

    def __iter__(self) -> Iterator[Row]:
        return self._rows()


def has_text(row: Row) -> bool:
    return any(_VISIBLE.search(cell) if isinstance(cell, str) else cell for cell in row.cells)


def quoted(text: str) -> str:
    """The start of a text, for a message."""
    line = " ".join(text.split())
    return f"“{line[:QUOTED_CHARACTERS]}…”" if len(line) > QUOTED_CHARACTERS else f"“{line}”"


def other_languages(name: str, codes: Iterable[str]) -> InputError:
    """The error for a file whose language codes are not those of Chinese and English."""
    return InputError(f"{name} holds the languages {', '.join(codes)}. Give a file of Chinese with English.")
