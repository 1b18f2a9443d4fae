"""Writes a result: turns its batches into whatever each output's format can hold."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from io import IOBase
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from hypotaxis.core.atomic import Output, Outputs, open_output, output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.core.records import SegmentRecord, sides_of
from hypotaxis.io.format import Add, Content, Format, ParallelUnit, RowLayout, Writing
from hypotaxis.io.formats.jsonl import JSON_LINES
from hypotaxis.io.layout.file_pairing import RUN_FILE
from hypotaxis.io.registry import output_format
from hypotaxis.io.writer import RESULT_CONTENTS, result_suffixes, unknown_output
from hypotaxis.results.batch import Batch, Form
from hypotaxis.results.columns import flatten, to_arrow
from hypotaxis.results.summary import Summary
from hypotaxis.results.workbook import fault_rows, segment_row, summary_rows

GetSummary = Callable[[], Summary]  # may be called once all records are written
ROW_GROUP = 5_000  # records that are gathered into one Arrow table, at least
_STANDARD_OUTPUT = Path("-")
_PAGE_ON_STANDARD_OUTPUT = Path("-.html")


@contextmanager
def _as_page(format: Format, file: BinaryIO, get_summary: GetSummary) -> Iterator[Add[Batch]]:
    from hypotaxis.results.html.report import Page

    assert format.write_page
    page = Page()
    with format.write_page(file) as write_page:
        yield lambda batch: page.add(batch.page_sample)
        write_page(page.render(get_summary()))


@contextmanager
def _as_records(format: Format, file: BinaryIO, get_summary: GetSummary) -> Iterator[Add[Batch]]:
    def add(batch: Batch) -> None:
        for line in batch.lines:
            add_line(line)

    assert format.write_records
    with format.write_records(file) as add_line:
        yield add


@contextmanager
def _as_arrow(format: Format, file: BinaryIO, get_summary: GetSummary) -> Iterator[Add[Batch]]:
    import pyarrow

    pending: list[Any] = []
    is_empty = True

    def flush() -> None:
        add_table(pyarrow.concat_tables(pending))
        pending.clear()

    def add(batch: Batch) -> None:
        nonlocal is_empty
        is_empty = False
        pending.append(batch.table)
        if sum(map(len, pending)) >= ROW_GROUP:
            flush()

    assert format.write_arrow
    with format.write_arrow(file) as add_table:
        yield add
        if is_empty:
            add_table(to_arrow([]))
        elif pending:
            flush()


@contextmanager
def _as_sheets(format: Format, file: BinaryIO, get_summary: GetSummary) -> Iterator[Add[Batch]]:
    def add(batch: Batch) -> None:
        for record in batch.records:
            for row in segment_row(record), *fault_rows(record):
                add_row(row)

    assert format.write_sheets
    with format.write_sheets(file) as add_row:
        yield add
        summary = get_summary()
        if summary["segments"]:
            for row in summary_rows(summary):
                add_row(row)


def _parallel_unit(record: SegmentRecord) -> ParallelUnit:
    sides = [(side["name"], side["text"]) for side in sides_of(record)]
    references = [("reference", side["name"]) for side in record["translations"] if side["reference"]]
    return ParallelUnit(record["id"], sides, [("document", record["document"]), *references])


@contextmanager
def _as_parallel(format: Format, file: BinaryIO, get_summary: GetSummary) -> Iterator[Add[Batch]]:
    def add(batch: Batch) -> None:
        for record in batch.records:
            add_unit(_parallel_unit(record))

    assert format.write_parallel
    with format.write_parallel(file) as add_unit:
        yield add


@contextmanager
def _as_rows(format: Format, file: BinaryIO, get_summary: GetSummary) -> Iterator[Add[Batch]]:
    """The format's writer starts at the first record, which tells the columns."""
    write_rows = format.write_rows
    assert write_rows
    add_row = None

    def add(batch: Batch) -> None:
        nonlocal add_row
        for row in map(flatten, batch.records):
            if add_row is None:
                add_row = stack.enter_context(write_rows(file, RowLayout(list(row))))
            add_row(row)

    with ExitStack() as stack:
        yield add
        if add_row is None:
            stack.enter_context(write_rows(file, RowLayout([])))


class _Conversion(NamedTuple):
    form: Form  # of a batch, which it reads
    start: Callable[[Format, BinaryIO, GetSummary], Writing[Batch]]


_CONVERSIONS = {
    Content.PAGE: _Conversion(Form.PAGE_SAMPLE, _as_page),
    Content.RECORDS: _Conversion(Form.LINES, _as_records),
    Content.ARROW: _Conversion(Form.TABLE, _as_arrow),
    Content.SHEETS: _Conversion(Form.RECORDS, _as_sheets),
    Content.PARALLEL: _Conversion(Form.RECORDS, _as_parallel),
    Content.ROWS: _Conversion(Form.RECORDS, _as_rows),
}


def _conversion_for(format: Format) -> _Conversion:
    """A format gets the fullest content that it can write."""
    return _CONVERSIONS[next(filter(format.can_write, RESULT_CONTENTS))]


def _result_format(path: Path) -> Format | None:
    if path == _STANDARD_OUTPUT:
        return JSON_LINES
    return output_format(path) if path.suffix.lower() in result_suffixes() else None


def _formats_by_path(outputs: Outputs, shard_folder: Path | None = None) -> dict[Path, Format]:
    """Refuses an output that names no format of results, or that would lie among shards."""
    formats = {}
    for path in output_paths(outputs):
        format = _result_format(path)
        if format is None:
            hint = "" if path.suffix else " Only `analyze` writes a folder, and only one."
            raise unknown_output(path, result_suffixes(), hint)
        in_earlier_run = os.path.lexists(path.parent / RUN_FILE)
        in_this_run = shard_folder is not None and shard_folder.resolve() == path.parent.resolve()
        if (in_earlier_run or in_this_run) and path.stem != "-":
            raise InputError(f"Cannot write {path}: Parquet readers would take it for a shard. Choose another folder.")
        formats[path] = format
    return formats


def _is_folder(output: Output) -> bool:
    path = Path(output)
    format = _result_format(path)
    if os.path.isdir(output):  # noqa: PTH112 - unlike Path's, it raises nothing
        return format is None or format.can_write(Content.ARROW)  # a data set's folder may be named like its files
    if str(output).endswith(("/", os.sep)):
        return True
    return not (format or path.suffix or os.path.lexists(output))


def folder_and_files(outputs: Outputs) -> tuple[Path | None, list[Path]]:
    """Parts the folder for shards, if there is one, from the other outputs.

    It is a folder that exists, or a new name that ends in a slash or has no suffix.
    """
    as_typed: list[Any] = [outputs]
    if isinstance(outputs, Iterable) and not isinstance(outputs, str | IOBase):
        as_typed = list(outputs)
    paths = output_paths(as_typed)  # these have lost their final slashes
    folders = (Path(output) for output in as_typed if isinstance(output, str | os.PathLike) and _is_folder(output))
    folder = next(folders, None)
    files = [path for path in paths if path != folder]
    return folder, list(_formats_by_path(files, folder))


def forms_for(outputs: Outputs, keep: bool) -> set[Form]:
    """Returns the forms of a batch that the totals and these outputs read. To `keep` a result takes its records."""
    forms = {Form.TOTALS, Form.RECORDS} if keep else {Form.TOTALS}
    for path in output_paths(outputs):
        if format := _result_format(path):
            forms.add(_conversion_for(format).form)
    return forms


@contextmanager
def writing(outputs: Outputs, inputs: Sequence[Path], summary: GetSummary) -> Iterator[Add[Batch]]:
    """Gives a function that writes a batch to all outputs.

    `-` is standard output, as JSON Lines, and `-.html` is the page there.
    """
    formats = _formats_by_path(outputs)
    paths = [_STANDARD_OUTPUT if path == _PAGE_ON_STANDARD_OUTPUT else path for path in formats]
    with ExitStack() as stack:
        files = [stack.enter_context(open_output(path, inputs)) for path in paths]
        adders = [
            stack.enter_context(_conversion_for(format).start(format, file, summary))
            for format, file in zip(formats.values(), files, strict=True)
        ]

        def write(batch: Batch) -> None:
            if batch.size:
                for add in adders:
                    add(batch)

        yield write
