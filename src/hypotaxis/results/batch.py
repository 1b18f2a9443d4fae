"""Some records, in the forms that the totals and the outputs need."""

from collections.abc import Collection
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from hypotaxis.core.records import SegmentRecord
from hypotaxis.io.formats.jsonl import json_line
from hypotaxis.results.columns import to_arrow
from hypotaxis.results.partial_totals import PartialTotals
from hypotaxis.results.shards import RECORD_COLUMN

if TYPE_CHECKING:
    import pyarrow

    from hypotaxis.results.html.sample import PartialSample


class Form(StrEnum):
    """A form in which a batch offers its records. The value names the attribute of `Batch` that holds it."""

    RECORDS = "records"
    TOTALS = "totals"
    LINES = "lines"
    TABLE = "table"
    PAGE_SAMPLE = "page_sample"


class Batch:
    """Consecutive records of a result. Each form of them is made when it is first asked for.

    A worker makes the `needed` forms as it pickles the batch, and sends no others. That leaves little to do for the
    one process that writes. The records of a `stored` batch are in a shard already.
    """

    def __init__(
        self, records: list[SegmentRecord], needed: Collection[Form] = (Form.RECORDS,), stored: bool = False
    ) -> None:
        self.records = records
        self.size = len(records)
        self.needed = needed
        self.stored = stored

    def __getstate__(self) -> dict[str, object]:
        state: dict[str, object] = {"size": self.size, "stored": self.stored}
        if self.size:
            state |= {str(form): getattr(self, form) for form in self.needed}
        return state

    @cached_property
    def totals(self) -> PartialTotals:
        return PartialTotals.of(self.records)

    @cached_property
    def lines(self) -> list[str]:
        """Each record as a line of JSON Lines."""
        return [json_line(record) for record in self.records]

    @cached_property
    def table(self) -> "pyarrow.Table":
        """The rows of a Parquet file: the flat columns, and the whole record."""
        import pyarrow

        return to_arrow(self.records).append_column(RECORD_COLUMN, pyarrow.array(self.lines, pyarrow.string()))

    @cached_property
    def page_sample(self) -> "PartialSample":
        """What the report's page needs of the records."""
        from hypotaxis.results.html.sample import PartialSample

        return PartialSample.of(self.records, self.lines)
