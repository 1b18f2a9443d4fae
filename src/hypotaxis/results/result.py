"""What `analyze` returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.errors import InputError
from hypotaxis.pipeline.describe import RESULT_FORMAT, Record
from hypotaxis.results.batch import Batch
from hypotaxis.results.columns import to_arrow
from hypotaxis.results.totals import Totals
from hypotaxis.results.writers import writing


@dataclass(frozen=True, repr=False)
class Analysis:
    """`summary` pools all segments. `segments` has a record for each, unless `keep` was off."""

    summary: Record
    segments: list[Record]
    inputs: list[Path] = field(compare=False)

    def kept(self) -> list[Record]:
        if self.summary["segments"] and not self.segments:
            raise InputError(
                "The segments were not kept. Use keep=True, or give `report` or `select` a saved result's path."
            )
        return self.segments

    def save(self, output: Outputs) -> None:
        """Writes one or more .html, .xlsx, .csv, .jsonl, .parquet, .tmx or .tsv files."""
        with writing(output, self.inputs, lambda: self.summary) as write:
            write(Batch(self.kept()))

    def table(self) -> Any:
        """A PyArrow table with a row a segment; `.to_pandas()` and `polars.from_arrow` take it."""
        return to_arrow(self.kept())

    def __repr__(self) -> str:
        from hypotaxis.core.display import as_text
        from hypotaxis.results.terminal_summary import show_summary

        return as_text(show_summary(self.summary)) if self.summary["segments"] else "No segments."

    def _repr_html_(self) -> str | None:
        """In a notebook, the report, in a frame that keeps its script and style to itself."""
        from hypotaxis.results.html.report import Page

        if not self.segments:
            return None
        (page := Page(sides=400)).add(Batch(self.segments).glimpse)
        style = "width:100%;height:640px;border:1px solid #ccc;resize:vertical"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page.render(self.summary))}"></iframe>'


def gather(batches: Iterable[Batch], inputs: list[Path], output: Outputs, keep: bool, scope: str = "") -> Analysis:
    """Pools the records and writes them, as they come. `scope` tells which they are, if not all of a run's."""
    totals, kept, about = Totals(), [], {"scope": scope} if scope else {}
    summary = cache(lambda: (totals.summary() if totals.size else {"format": RESULT_FORMAT, "segments": 0}) | about)
    with writing(output, inputs, summary) as write:
        for batch in (own for own in batches if own.size):
            write(batch)
            totals.add(batch.part)
            if batch.part.numbers[-1] != totals.size:
                about.setdefault("scope", "Only a selection from a larger result.")
            kept += batch.records if keep else []
    return Analysis(summary(), kept, inputs)
