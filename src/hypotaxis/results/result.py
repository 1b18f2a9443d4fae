"""What `analyze`, `report` and `select` return, and how it is gathered from batches."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.errors import InputError
from hypotaxis.core.records import SegmentRecord
from hypotaxis.results.batch import Batch
from hypotaxis.results.columns import to_arrow
from hypotaxis.results.summary import Summary
from hypotaxis.results.totals import Totals
from hypotaxis.results.writers import writing

if TYPE_CHECKING:
    import pyarrow

MAX_NOTEBOOK_TEXTS = 400  # that the report lists in a notebook, whose file holds the page
_FRAME_STYLE = "width:100%;height:640px;border:1px solid #ccc;resize:vertical"


@dataclass(frozen=True, repr=False)
class Analysis:
    """The result of an analysis.

    Attributes:
        summary: All the segments, pooled.
        segments: A record for each segment, unless `keep` was off.
        inputs: The files that were read, which no output may replace.
    """

    summary: Summary
    segments: list[SegmentRecord]
    inputs: list[Path] = field(compare=False)

    def kept(self) -> list[SegmentRecord]:
        """Returns `segments`, or raises an InputError if they were not kept."""
        if self.summary["segments"] and not self.segments:
            raise InputError(
                "The segments were not kept. Use keep=True, or give `report` or `select` a saved result's path."
            )
        return self.segments

    def save(self, output: Outputs) -> None:
        """Writes one or more files, each in the format that its extension names."""
        with writing(output, self.inputs, lambda: self.summary) as write:
            write(Batch(self.kept()))

    def table(self) -> "pyarrow.Table":
        """Returns a PyArrow table with a row for each segment. `.to_pandas()` and `polars.from_arrow` take it."""
        return to_arrow(self.kept())

    def __repr__(self) -> str:
        from hypotaxis.core.display import as_text
        from hypotaxis.results.terminal_summary import show_summary

        return as_text(show_summary(self.summary)) if self.summary["segments"] else "No segments."

    def _repr_html_(self) -> str | None:
        """Shows the report in a notebook, within a frame that keeps its script and style to itself."""
        from hypotaxis.results.html.report import Page

        if not self.segments:
            return None
        page = Page(max_texts=MAX_NOTEBOOK_TEXTS)
        page.add(Batch(self.segments).page_sample)
        document = escape(page.render(self.summary))
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{_FRAME_STYLE}" srcdoc="{document}"></iframe>'


def gather(batches: Iterable[Batch], inputs: list[Path], output: Outputs, keep: bool, scope: str = "") -> Analysis:
    """Pools the records and writes them, as they come. `scope` tells which they are, if not all those of a run."""
    totals = Totals()
    segments: list[SegmentRecord] = []

    @cache
    def final_summary() -> Summary:
        summary = totals.summary()
        return {**summary, "scope": scope} if scope else summary

    with writing(output, inputs, final_summary) as write:
        for batch in batches:
            if not batch.size:
                continue
            write(batch)
            totals.add(batch.totals)
            skips_segments = batch.totals.segment_numbers[-1] != totals.size
            if skips_segments and not scope:
                scope = "Only a selection from a larger result."
            if keep:
                segments += batch.records
    return Analysis(final_summary(), segments, inputs)
