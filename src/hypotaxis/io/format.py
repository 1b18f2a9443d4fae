r"""What a file format declares, and the neutral things that formats read and write.

A format is a `Format` at the top level of a module in `io/formats/`. The registry finds it there, so nothing else has
to name it. This module reads and writes lines of `source => translation`, with any number of translations:

    from contextlib import contextmanager

    from hypotaxis.io.format import Format
    from hypotaxis.io.reader import Reader, Row

    def read(file):
        table = [line.split(" => ") for line in file.lines]
        width = max(map(len, table), default=1)
        names = ["source", *(f"translation {number}" for number in range(1, width))]
        rows = [Row(number, cells + [""] * (width - len(cells))) for number, cells in enumerate(table, 1)]
        return Reader(names, rows, "line")

    @contextmanager
    def write_parallel(file):
        def add(unit):
            texts = [" ".join(text.splitlines()) for _, text in unit.sides]
            file.write(" => ".join(texts).encode() + b"\n")

        yield add

    ARROWS = Format("Arrows", (".arrows",), read=read, write_parallel=write_parallel)

The registry imports every such module, so a format imports a heavy library inside the function that needs it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple, TypeVar
from zipfile import ZipFile

from hypotaxis.core.language import Language
from hypotaxis.io.file import File
from hypotaxis.io.lines import FileLines, FileText
from hypotaxis.io.original import DraftRequest, DraftUnit, Original
from hypotaxis.io.reader import NumberedCells, Reader

T = TypeVar("T")
Add = Callable[[T], object]  # writes one thing
Writing = AbstractContextManager[Add[T]]  # the file is complete when the block ends
RowDict = Mapping[str, Any]  # a row's cells by column
TermbaseEntry = dict[Language, list[tuple[str, bool]]]  # one concept's terms, each with whether it may be used


@dataclass(frozen=True)
class InputFile:
    """A file, and how the user asks for it to be read."""

    file: File
    encoding: str | None = None
    columns: Sequence[str | int] | None = None  # of the source and its translations, by name or by number from 1
    pairs: bool = True  # if false, a text file or a Word document is never taken for a table

    @cached_property
    def text(self) -> FileText:
        return FileText(self.file, self.encoding)

    @cached_property
    def lines(self) -> FileLines:
        return FileLines(self.text)


class RowLayout(NamedTuple):
    """The columns of the rows to come."""

    columns: Sequence[str]
    sides: Sequence[str] = ()  # those that hold a source and its translation
    bare: bool = False  # a format that corpora use holds only the sides and any id, with no header


class SheetRow(NamedTuple):
    sheet: str
    row: RowDict


class ParallelUnit(NamedTuple):
    """A source with its translations."""

    id: str
    sides: Sequence[tuple[str, str]]  # each one's name and text, the source first
    notes: Sequence[tuple[str, str]] = ()  # each one's kind and text


class DraftHeader(NamedTuple):
    original: str  # the name of the file that is translated
    source_language: Language
    target_language: Language


class TermUnit(NamedTuple):
    terms: Mapping[Language, str]  # a term, and then any translation of it
    example: str = ""  # of the first


class Content(Enum):
    """A kind of thing that a command writes. The value names the field of `Format` that writes it."""

    TEXT = "write_text"
    PAGE = "write_page"
    RECORDS = "write_records"
    ARROW = "write_arrow"
    SHEETS = "write_sheets"
    PARALLEL = "write_parallel"
    ROWS = "write_rows"
    DRAFTS = "write_drafts"
    TERMS = "write_terms"


@dataclass(frozen=True, eq=False)
class Format:
    """A file format. It declares only what it can do.

    An input is recognised by its content, and failing that by its suffix. An output's suffix names its format.
    """

    name: str
    suffixes: tuple[str, ...] = ()  # in lower case, the usual one first
    input_suffixes: tuple[str, ...] = ()  # further ones, under which it is read, and written only as a copy

    # How it is recognised. One of these is enough, and a format with none is known by its suffix alone.
    sniff_zip: Callable[[ZipFile], bool] | None = None  # whether a zip archive is in this format
    magic: bytes = b""  # the bytes at `magic_offset`
    magic_offset: int = 0
    xml_roots: tuple[str, ...] = ()  # in lower case, with no namespace
    opens_with_any_tag: bool = False  # its suffix is believed, though a file may look like unknown XML
    sniff: Callable[[InputFile], bool] | None = None  # whether a text file is in this format
    priority: int = 0  # of two formats that recognise a file, the higher is taken

    # How it is read.
    read: Callable[[InputFile], Reader] | None = None  # segments, with any translations
    read_cells: Callable[[InputFile], list[NumberedCells]] | None = None  # a table as it stands, header and all
    read_terms: Callable[[InputFile], Iterable[TermbaseEntry]] | None = None
    open_original: Callable[[InputFile, DraftRequest], Original] | None = None  # to be written again with drafts
    may_hold_html: bool = False  # it has no markup of its own, so tags and entities are left from an export
    refusal: str = ""  # without `read`, the message that follows "FILE is"

    # How it is written. Each takes the open file, and gives a function that adds one thing.
    write_text: Callable[[BinaryIO], Writing[str]] | None = None  # lines for people to read
    write_page: Callable[[BinaryIO], Writing[str]] | None = None  # a whole page of HTML
    write_records: Callable[[BinaryIO], Writing[str]] | None = None  # a nested record, as a line of JSON
    write_arrow: Callable[[BinaryIO], Writing[Any]] | None = None  # PyArrow tables of one schema, at least one
    write_sheets: Callable[[BinaryIO], Writing[SheetRow]] | None = None
    write_parallel: Callable[[BinaryIO], Writing[ParallelUnit]] | None = None
    write_rows: Callable[[BinaryIO, RowLayout], Writing[RowDict]] | None = None
    write_drafts: Callable[[BinaryIO, DraftHeader], Writing[DraftUnit]] | None = None
    write_terms: Callable[[BinaryIO], Writing[TermUnit]] | None = None
    drafts_in_columns: bool = False  # `write_drafts` gives the table that `--bilingual` asks for
    holds_any_lines: bool = False  # its suffix promises so little that plain text may be written under it

    def can_write(self, *contents: Content) -> bool:
        """Whether it writes any of these."""
        return any(getattr(self, content.value) for content in contents)


def join_lists(row: RowDict) -> dict[str, Any]:
    """The row with each list as one text, as in `a | b`, for a format whose cells cannot hold lists."""
    return {column: " | ".join(map(str, cell)) if isinstance(cell, list) else cell for column, cell in row.items()}


@contextmanager
def write_utf8(file: BinaryIO) -> Iterator[Add[str]]:
    """Writes text as it comes, for a format that needs no more."""
    yield lambda text: file.write(text.encode())
