"""Tables for the terminal."""

import io
from collections.abc import Iterable, Sequence

import regex
from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

MAX_FIGURE_COLUMNS = 4  # more go into another table below, so that no figure is cut short
_TEXT_WIDTH = 110  # characters, where there is no terminal to ask
_CONTROL_CHARACTER = regex.compile(r"[\p{Cc}\p{Cs}--\n]", regex.V1)

Section = Sequence[Sequence[str]]


def printable(text: str) -> str:
    """Replaces the control characters that would steer a terminal."""
    return _CONTROL_CHARACTER.sub("\ufffd", text)


def format_number(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def format_count(count: int, noun: str) -> str:
    """Returns "1 segment" or "2,000 segments"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _table_of_columns(header: Sequence[str], sections: Sequence[Section], columns: Sequence[int]) -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False)
    table.add_column(Text(printable(header[0])), justify="left", overflow="fold", no_wrap=True)
    for column in columns:
        table.add_column(Text(printable(header[column])), justify="right", overflow="fold")
    for section in sections:
        for row in section:
            table.add_row(*(Text(printable(row[column])) for column in (0, *columns)))
        table.add_section()
    return table


def terminal_table(header: Sequence[str], *sections: Iterable[Sequence[str]]) -> RenderableType:
    """Lays out sections of rows, whose first column names the row. Every cell is plain text."""
    rows_by_section = [list(section) for section in sections]
    parts: list[RenderableType] = []
    for start in range(1, len(header), MAX_FIGURE_COLUMNS):
        columns = range(start, min(start + MAX_FIGURE_COLUMNS, len(header)))
        parts += [_table_of_columns(header, rows_by_section, columns), Text()]
    return Group(*parts)


def signature_line(signature: str | None) -> Text:
    """It is neither wrapped nor, if printed with `crop=False`, cut, so that it can be copied and searched for."""
    return Text(printable(signature or ""), "dim", no_wrap=True, overflow="ignore")


def as_text(renderable: RenderableType) -> str:
    buffer = io.StringIO()
    Console(file=buffer, width=_TEXT_WIDTH, force_jupyter=False, color_system=None).print(renderable, crop=False)
    return "\n".join(map(str.rstrip, buffer.getvalue().rstrip().split("\n")))
