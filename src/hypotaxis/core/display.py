"""Tables for the terminal."""

import io
from collections.abc import Iterable, Sequence

import regex
from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

COLUMNS = 4  # of figures in one table; more go into another below it, so that no figure is cut short


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal."""
    return regex.sub(r"[\p{Cc}\p{Cs}--\n]", "\ufffd", text, flags=regex.V1)


def format_number(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def terminal_table(header: Sequence[str], *sections: Iterable[Sequence[str]]) -> RenderableType:
    """The first column names the rows. Every cell is plain text."""
    blocks = [list(section) for section in sections]
    grids: list[RenderableType] = []
    for start in range(1, len(header), COLUMNS):
        chosen = [0, *range(start, min(start + COLUMNS, len(header)))]
        grid = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False)
        for at in chosen:
            grid.add_column(
                Text(printable(header[at])), justify="right" if at else "left", overflow="fold", no_wrap=not at
            )
        for block in blocks:
            for row in block:
                grid.add_row(*(Text(printable(row[at])) for at in chosen))
            grid.add_section()
        grids += [grid, Text()]
    return Group(*grids)


def as_text(shown: RenderableType) -> str:
    console = Console(file=(text := io.StringIO()), width=110, force_jupyter=False, color_system=None)
    console.print(shown)
    return "\n".join(map(str.rstrip, text.getvalue().rstrip().split("\n")))
