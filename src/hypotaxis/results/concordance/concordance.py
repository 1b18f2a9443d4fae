"""What `search` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from hypotaxis.core.atomic import Outputs, output_paths
from hypotaxis.results.concordance.hits import Hit, Row, row_of
from hypotaxis.results.concordance.queries import Tally

if TYPE_CHECKING:
    import pyarrow


class Rendering(TypedDict):
    """`text` is the words in lower case, or a construction's outcome. It is empty where nothing is linked."""

    text: str
    count: int
    share: float


class Renderings(TypedDict):
    """How the hits on `side` stand on the side `rendered_in`, the commonest first. On their own, it is what matched."""

    side: str
    rendered_in: str
    hits: int
    renderings: list[Rendering]


class SearchSummary(TypedDict):
    """It counts all hits, whatever the limit on those that are listed."""

    pattern: str | None
    construction: str | None
    where: str | None
    signature: str
    note: str  # says so if a fallback found the hits
    hits: int
    segments: int  # that have a hit
    total_segments: int
    sides: list[Renderings]


def renderings_of(tally: Tally, names: Sequence[str]) -> list[Renderings]:
    tables: list[Renderings] = []
    for side in names:
        hits = tally.sides[side]
        for other in side, *(name for name in names if name != side):
            if counts := tally.renderings.get((side, other)):
                renderings = [Rendering(text=text, count=n, share=n / hits) for text, n in counts.most_common()]
                tables.append({"side": side, "rendered_in": other, "hits": hits, "renderings": renderings})
    return tables


def check_outputs(output: Outputs) -> tuple[list[Path], list[Path]]:
    """Returns the pages and the tables among the outputs, and refuses any other."""
    if not output_paths(output):
        return [], []
    from hypotaxis.io.format import Content
    from hypotaxis.io.writer import group_outputs

    pages, tables = group_outputs(output, Content.PAGE, Content.ROWS)
    return pages, tables


@dataclass(frozen=True, repr=False)
class Concordance:
    """The result of a search.

    Attributes:
        summary: How many hits there are, and how often each rendering occurs.
        hits: Each hit, with the offsets of its linked words. `rows` has the same as flat dicts.
        columns: The keys of a row.
        inputs: The files that were read, which no output may replace.
    """

    summary: SearchSummary
    hits: list[Hit]
    columns: list[str]
    inputs: list[Path]

    @cached_property
    def rows(self) -> list[Row]:
        """A row for each hit, as tables and JSON Lines hold it."""
        return [row_of(hit, self.columns) for hit in self.hits]

    def table(self) -> "pyarrow.Table":
        """Returns the rows as a PyArrow table. `.to_pandas()` and `polars.from_arrow` take it."""
        import pyarrow

        return pyarrow.table({column: [row[column] for row in self.rows] for column in self.columns})

    def save(self, output: Outputs) -> None:
        """Writes one or more files, each in the format that its extension names."""
        from hypotaxis.io.writer import writing_page, writing_rows

        pages, tables = check_outputs(output)
        with writing_page(pages, self.inputs) as write_page, writing_rows(tables, self.inputs, self.columns) as add_row:
            for hit in self.hits if tables else ():
                add_row(row_of(hit, self.columns))
            if pages:
                from hypotaxis.results.concordance.page import render_page

                write_page(render_page(self.summary, self.hits))

    def __repr__(self) -> str:
        from hypotaxis.core.display import as_text
        from hypotaxis.results.concordance.terminal import MAX_HITS, show_concordance
        from hypotaxis.results.concordance.wording import headline

        listed = self.hits[:MAX_HITS]
        return f"{as_text(show_concordance(self.summary, listed))}\n{headline(self.summary, len(listed))}".lstrip("\n")
