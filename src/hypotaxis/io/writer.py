"""Writes rows of named cells in the format that a file's extension names."""

import csv
import io
import pickle
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from hypotaxis.core.atomic import open_output
from hypotaxis.core.errors import InputError
from hypotaxis.io.formats.jsonl import json_line

Add = Callable[[dict[str, Any]], object]
MESSAGES = Path("--")  # as an output, standard error
ROW_GROUP = 20_000


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _flat(row: Mapping[str, Any]) -> dict[str, Any]:
    return {key: " | ".join(map(str, value)) if isinstance(value, list) else value for key, value in row.items()}


@contextmanager
def writing_csv(file: BinaryIO) -> Iterator[Add]:
    """The first row's keys are the header."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # without the mark, Excel garbles Chinese
    table, started = csv.writer(text), False

    def add(row: dict[str, Any]) -> None:
        nonlocal started
        table.writerows(map(_inert, own) for own in ([row.values()] if started else [row, row.values()]))
        started = True

    yield add
    text.detach()


@contextmanager
def _writing_parquet(file: BinaryIO, keys: Sequence[str]) -> Iterator[Add]:
    """The rows wait on the disk, since a column's type may show only in the last of them."""
    import pyarrow.parquet

    rows, schemas = list[dict[str, Any]](), list[Any]()

    def put_aside() -> None:
        pickle.dump(table := pyarrow.table({key: [row[key] for row in rows] for key in keys}), spool)
        schemas.append(table.schema)
        rows.clear()

    def add(row: dict[str, Any]) -> None:
        if len(rows) >= ROW_GROUP:
            put_aside()
        rows.append(row)

    with TemporaryFile() as spool:
        yield add
        put_aside()
        spool.seek(0)
        with pyarrow.parquet.ParquetWriter(
            file, pyarrow.unify_schemas(schemas, promote_options="permissive")
        ) as writer:
            for _ in schemas:
                writer.write_table(pickle.load(spool).cast(writer.schema))


def tsv_line(cells: Sequence[object]) -> str:
    return "\t".join(re.sub(r"[\t\r\n]+", " ", "" if cell is None else str(cell)) for cell in cells) + "\n"


@contextmanager
def _writer(file: BinaryIO, suffix: str, keys: Sequence[str], sides: Sequence[str], bare: bool) -> Iterator[Add]:
    if suffix == ".jsonl":
        yield lambda row: file.write(json_line(row).encode())
    elif suffix == ".csv":
        with writing_csv(file) as add:
            yield lambda row: add(_flat(row))
    elif suffix == ".xlsx":
        from hypotaxis.io.formats.xlsx import writing_sheets

        with writing_sheets(file) as add_to:
            yield lambda row: add_to("Sheet1", _flat(row))
    elif suffix == ".parquet":
        with _writing_parquet(file, keys) as add:
            yield add
    elif suffix == ".tmx":
        from hypotaxis.io.formats.tmx import writing_tmx

        with writing_tmx(file) as write:
            notes = [key for key in keys if key not in ("id", *sides)]
            yield lambda row: write(
                (row["id"], [(key, row[key]) for key in sides], [(key, str(row[key] or "")) for key in notes])
            )
    else:
        file.write(b"" if bare else tsv_line(keys).encode())
        yield lambda row: file.write(
            tsv_line(list(map(_flat(row).get, [*sides, *["id"] * bool(row["id"])] if bare else keys))).encode()
        )


@contextmanager
def writing_rows(
    outputs: Sequence[Path],
    inputs: Sequence[Path],
    keys: Sequence[str],
    sides: Sequence[str] = (),
    bare: bool = False,
    also: Sequence[str] = (),
) -> Iterator[Add]:
    """One function that writes the `keys` of a row to all outputs. Standard output gets TSV.

    Rows with two `sides` of text can be TMX too; with `bare`, TSV holds only those, as corpora do, and any id.
    The caller writes the kinds in `also` itself.
    """
    known = [".tsv", ".txt", ".csv", ".xlsx", ".jsonl", ".parquet", *[".tmx"] * bool(sides)]
    for path in outputs:
        if path.suffix.lower() not in ("", *known):
            raise InputError(f"Cannot tell what to write to {path}. End its name in {', '.join([*known, *also])}.")
    with ExitStack() as stack:
        files = [
            sys.stderr.buffer if path == MESSAGES else stack.enter_context(open_output(path, inputs))
            for path in outputs
        ]
        writers = [
            stack.enter_context(_writer(file, path.suffix.lower(), keys, sides, bare))
            for file, path in zip(files, outputs, strict=True)
        ]
        yield lambda row: [add({key: row[key] for key in keys}) for add in writers]
