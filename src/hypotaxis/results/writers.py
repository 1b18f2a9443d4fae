"""Writes records in the format that a file's extension names."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from io import IOBase
from pathlib import Path
from typing import Any, BinaryIO

from hypotaxis.core.atomic import Output, Outputs, open_output, output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.io.layout.file_pairing import RUN_FILE
from hypotaxis.io.writer import tsv_line, writing_csv
from hypotaxis.pipeline.describe import Record
from hypotaxis.results.batch import Batch
from hypotaxis.results.columns import flatten, to_arrow
from hypotaxis.results.partial_totals import sides_of
from hypotaxis.results.shards import PARQUET
from hypotaxis.results.workbook import segment_row, summary_rows

Write = Callable[[Batch], object]
Summary = Callable[[], Record]  # may be called once all records are written
ROW_GROUP = 5_000


@contextmanager
def _jsonl(file: BinaryIO, summary: Summary) -> Iterator[Write]:
    yield lambda batch: file.write("".join(batch.lines).encode())


@contextmanager
def _csv(file: BinaryIO, summary: Summary) -> Iterator[Write]:
    with writing_csv(file) as add:
        yield lambda batch: [add(flatten(record)) for record in batch.records]


@contextmanager
def _tsv(file: BinaryIO, summary: Summary) -> Iterator[Write]:
    yield lambda batch: file.write(
        "".join(tsv_line([side["text"] for side in sides_of(own)]) for own in batch.records).encode()
    )


@contextmanager
def _parquet(file: BinaryIO, summary: Summary) -> Iterator[Write]:
    import pyarrow.parquet

    with ExitStack() as stack:
        waiting: list[Any] = []
        writer = None

        def flush() -> None:
            nonlocal writer
            table = pyarrow.concat_tables(waiting or [to_arrow([])])
            writer = writer or stack.enter_context(pyarrow.parquet.ParquetWriter(file, table.schema, **PARQUET))
            writer.write_table(table)
            waiting.clear()

        def write(batch: Batch) -> None:
            waiting.append(batch.table)
            if sum(map(len, waiting)) >= ROW_GROUP:
                flush()

        yield write
        if waiting or not writer:
            flush()


@contextmanager
def _xlsx(file: BinaryIO, summary: Summary) -> Iterator[Write]:
    from hypotaxis.io.formats.xlsx import writing_sheets

    with writing_sheets(file) as add:
        yield lambda batch: [add(*segment_row(record)) for record in batch.records]
        for sheet, row in summary_rows(summary()) if summary()["segments"] else ():
            add(sheet, row)


@contextmanager
def _tmx(file: BinaryIO, summary: Summary) -> Iterator[Write]:
    from hypotaxis.io.formats.tmx import writing_tmx

    with writing_tmx(file) as add:
        yield lambda batch: [
            add(
                (
                    own["id"],
                    [(side["name"], side["text"]) for side in sides_of(own)],
                    [
                        ("document", own["document"]),
                        *(("reference", side["name"]) for side in own["translations"] if side["reference"]),
                    ],
                )
            )
            for own in batch.records
        ]


@contextmanager
def _html(file: BinaryIO, summary: Summary) -> Iterator[Write]:
    from hypotaxis.results.html.report import Page

    page = Page()
    yield lambda batch: page.add(batch.glimpse)
    file.write(page.render(summary()).encode())


_WRITERS: dict[str, Callable[[BinaryIO, Summary], AbstractContextManager[Write]]] = {
    ".html": _html,
    ".xlsx": _xlsx,
    ".tmx": _tmx,
    ".tsv": _tsv,
    ".jsonl": _jsonl,
    ".csv": _csv,
    ".parquet": _parquet,
}
_FORMS = {".html": "glimpse", ".jsonl": "lines", ".parquet": "table"}  # of a batch; the others take its records


def _suffix(path: Path) -> str:
    return ".jsonl" if str(path) == "-" else path.suffix.lower()


def _is_folder(given: Output) -> bool:
    if os.path.isdir(given):  # noqa: PTH112 - unlike Path's, it raises nothing
        return _suffix(Path(given)) not in _WRITERS or _suffix(Path(given)) == ".parquet"
    return str(given).endswith(("/", os.sep)) or not (_suffix(Path(given)) or os.path.lexists(given))


def folder_and_files(outputs: Outputs) -> tuple[Path | None, list[Path]]:
    """The output for shards is a folder, or a new name that ends in a slash or has no extension."""
    given = list(outputs) if isinstance(outputs, Iterable) and not isinstance(outputs, str | IOBase) else [outputs]
    paths = output_paths(given)  # type: ignore[arg-type]
    folder = next((Path(own) for own in given if isinstance(own, str | os.PathLike) and _is_folder(own)), None)
    return folder, list(_checked([own for own in paths if own != folder], folder))


def forms_for(outputs: Outputs, keep: bool) -> set[str]:
    return {"part", *["records"] * keep, *(_FORMS.get(_suffix(path), "records") for path in output_paths(outputs))}


def _checked(outputs: Outputs, shards: Path | None = None) -> dict[Path, str]:
    suffixes = {path: _suffix(path) for path in output_paths(outputs)}
    for path, suffix in suffixes.items():
        if suffix not in _WRITERS:
            hint = " Only `analyze` writes a folder, and only one." * (not suffix)
            raise InputError(f"Cannot tell what to write to {path}. End its name in {', '.join(_WRITERS)}.{hint}")
        among = os.path.lexists(path.parent / RUN_FILE) or (shards and shards.resolve() == path.parent.resolve())
        if among and path.stem != "-":
            raise InputError(f"Cannot write {path}: Parquet readers would take it for a shard. Choose another folder.")
    return suffixes


@contextmanager
def writing(outputs: Outputs, inputs: Sequence[Path], summary: Summary) -> Iterator[Write]:
    """One function that writes to all. `-` is standard output, as JSON Lines, and `-.html` is the page there."""
    suffixes = _checked(outputs)
    with ExitStack() as stack:
        paths = (Path("-") if str(path) == "-.html" else path for path in suffixes)
        files = [stack.enter_context(open_output(path, inputs)) for path in paths]
        writers = [
            stack.enter_context(_WRITERS[suffix](file, summary))
            for file, suffix in zip(files, suffixes.values(), strict=True)
        ]
        yield lambda batch: [write(batch) for write in writers if batch.size]
