"""What `analyze` returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hypotaxis.analysis.columns import to_arrow
from hypotaxis.analysis.records import Record
from hypotaxis.analysis.writers import writing
from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Outputs


@dataclass(frozen=True, repr=False)
class Analysis:
    """`summary` pools all segments. `segments` has a record for each, unless `keep` was off."""

    summary: Record
    segments: list[Record]
    inputs: list[Path] = field(compare=False)

    def _kept(self) -> list[Record]:
        if not self.segments:
            raise InputError("The segments were not kept. Call analyze with keep=True, or give it an output.")
        return self.segments

    def save(self, output: Outputs) -> None:
        """Writes one or more .jsonl, .csv or .parquet files."""
        with writing(output, self.inputs) as write:
            write(self._kept())

    def table(self) -> Any:
        """A PyArrow table with a row a segment; `.to_pandas()` and `polars.from_arrow` take it."""
        return to_arrow(self._kept())

    def __repr__(self) -> str:
        from hypotaxis.analysis.summary import show_summary
        from hypotaxis.display import as_text

        return as_text(show_summary(self.summary))
