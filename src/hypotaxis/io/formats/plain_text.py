"""Plain text, with a segment a line. A text file in no other format is read as this."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from hypotaxis.io.format import Add, DraftHeader, Format, InputFile, write_utf8
from hypotaxis.io.formats.tsv import TSV
from hypotaxis.io.original import DraftUnit
from hypotaxis.io.reader import Reader
from hypotaxis.io.tables import read_delimited


def _read(file: InputFile) -> Reader:
    """It may be a table all the same, since corpora keep theirs under any name."""
    return read_delimited(file.lines, file.columns, file.pairs)


@contextmanager
def _write_drafts(file: BinaryIO, header: DraftHeader) -> Iterator[Add[DraftUnit]]:
    """Each draft is one line, even an empty one, so that the lines stay beside the source's."""

    def add(draft: DraftUnit) -> None:
        file.write(" ".join(draft.target.splitlines()).encode() + b"\n")

    yield add


PLAIN_TEXT = Format(
    "plain text",
    (".txt",),
    read=_read,
    may_hold_html=True,
    write_text=write_utf8,
    write_rows=TSV.write_rows,
    write_drafts=_write_drafts,
    holds_any_lines=True,
)
