"""Some records, in the forms that the totals and the outputs need."""

from collections.abc import Collection
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hypotaxis.io.formats.jsonl import json_line
from hypotaxis.pipeline.describe import Record
from hypotaxis.results.columns import to_arrow
from hypotaxis.results.partial_totals import PartialTotals

if TYPE_CHECKING:
    from hypotaxis.results.html.sample import PageSample

WHOLE = "record"  # the column of a Parquet file that holds each record as JSON


class Form(StrEnum):
    """A form in which a batch offers its records. The value names the attribute of `Batch` that holds it."""

    RECORDS = "records"
    TOTALS = "part"
    LINES = "lines"
    TABLE = "table"
    PAGE_SAMPLE = "glimpse"


class Batch:
    """A worker makes the forms that are `needed` as it sends the batch, and sends no others.

    That leaves little to do for the one process that writes. `stored` records stand in a shard already.
    """

    def __init__(self, records: list[Record], needed: Collection[str] = (Form.RECORDS,), stored: bool = False) -> None:
        self.records, self.size, self.needed, self.stored = records, len(records), needed, stored

    def __getstate__(self) -> dict[str, Any]:
        return {str(key): getattr(self, key) for key in ("size", "stored", *(self.needed if self.size else ()))}

    @cached_property
    def part(self) -> PartialTotals:
        return PartialTotals.of(self.records)

    @cached_property
    def lines(self) -> list[str]:
        return list(map(json_line, self.records))

    @cached_property
    def table(self) -> Any:
        import pyarrow

        return to_arrow(self.records).append_column(WHOLE, pyarrow.array(self.lines, pyarrow.string()))

    @cached_property
    def glimpse(self) -> "PageSample":
        from hypotaxis.results.html.sample import PageSample

        return PageSample.of(self.records, self.lines)
