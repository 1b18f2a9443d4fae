"""A concordance for the terminal: each match in the middle of its line, with its linked words below it."""

from collections.abc import Sequence

import regex
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from hypotaxis.core.display import printable, terminal_table
from hypotaxis.results.concordance.concordance import SearchSummary
from hypotaxis.results.concordance.hits import Hit
from hypotaxis.results.concordance.wording import main_tables, nothing_linked, rendering_rows, rendering_title

MAX_HITS = 40  # that are listed unless the user asks for more
CONTEXT_CELLS = 24  # on each side of a match, so that a line fits 80 columns
RENDERING_CELLS = 50
_SPACES = regex.compile(r"\s+")


def _one_line(text: str) -> str:
    return printable(_SPACES.sub(" ", text))


def _cropped(text: str, cells: int) -> str:
    cropped = Text(_one_line(text))
    cropped.truncate(cells, overflow="ellipsis")
    return cropped.plain


def _in_context(hit: Hit) -> Text:
    left = Text(_cropped(hit.left[::-1], CONTEXT_CELLS)[::-1])
    left.pad_left(CONTEXT_CELLS - left.cell_len)
    return Text.assemble(left, (f"[{_one_line(hit.match)}]", "bold"), _cropped(hit.right, CONTEXT_CELLS))


def _hit_lines(summary: SearchSummary, hits: Sequence[Hit]) -> Table:
    lines = Table.grid(padding=(0, 2))
    lines.add_column(justify="right", no_wrap=True)
    lines.add_column(style="dim", overflow="fold")
    lines.add_column(overflow="fold")
    for hit in hits:
        lines.add_row(str(hit.segment), Text(_one_line(hit.side)), _in_context(hit))
        for other in hit.counterparts:
            linked = ": ".join(filter(None, [other.outcome, other.linked])) or nothing_linked(summary)
            lines.add_row(
                "", Text(_one_line(other.name)), Text(" " * CONTEXT_CELLS + _cropped(linked, RENDERING_CELLS))
            )
    return lines


def show_concordance(summary: SearchSummary, hits: Sequence[Hit]) -> RenderableType:
    parts: list[RenderableType] = [_hit_lines(summary, hits), Text()] if hits else []
    for table in main_tables(summary):
        rows = [(_cropped(text, RENDERING_CELLS), *figures) for text, *figures in rendering_rows(summary, table)]
        parts.append(terminal_table([rendering_title(table), "count", "share"], rows))
    return Group(*parts)
