"""Parquet. It is read as a table, and `results/` opens it as a saved result."""

import pickle
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from hypotaxis.core.errors import InputError
from hypotaxis.io.file import File
from hypotaxis.io.format import Add, Format, InputFile, RowDict, RowLayout
from hypotaxis.io.frames import BATCH_ROWS, without_data
from hypotaxis.io.layout.table import Table
from hypotaxis.io.reader import Reader
from hypotaxis.io.record_rows import Record, RecordRows
from hypotaxis.io.tables import read_table

ROW_GROUP = 20_000  # rows
_PANDAS_INDEX = "__index_level_"  # opens the name of a column that pandas adds
ARROW_OPTIONS = {"compression": "zstd", "write_page_checksum": True}


def _records(file: File) -> Iterator[Record]:
    import pyarrow.parquet

    try:
        with file.open() as stream, pyarrow.parquet.ParquetFile(stream) as table:
            columns = [name for name in table.schema_arrow.names if not name.startswith(_PANDAS_INDEX)]
            for batch in table.iter_batches(BATCH_ROWS, columns=columns):
                yield from map(without_data, batch.to_pylist())
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{file.name} is a Parquet file that is damaged or cut short ({error}). Get it again."
        ) from None


def _rows(file: InputFile) -> RecordRows:
    return RecordRows(file.file.name, lambda: enumerate(_records(file.file), 1))


def _read(file: InputFile) -> Reader:
    return read_table(Table(_rows(file), file.file.name, file.columns, headed=True), file.file.stem)


@contextmanager
def _write_arrow(file: BinaryIO) -> Iterator[Add[Any]]:
    """Each table is a row group."""
    import pyarrow.parquet

    with ExitStack() as stack:
        writer = None

        def add(table: pyarrow.Table) -> None:
            nonlocal writer
            if writer is None:
                writer = stack.enter_context(pyarrow.parquet.ParquetWriter(file, table.schema, **ARROW_OPTIONS))
            writer.write_table(table)

        yield add


@contextmanager
def _write_rows(file: BinaryIO, layout: RowLayout) -> Iterator[Add[RowDict]]:
    """The rows wait in a temporary file, since a column's type may show only in the last of them."""
    import pyarrow.parquet

    rows: list[RowDict] = []
    schemas: list[pyarrow.Schema] = []

    def spool_rows() -> None:
        table = pyarrow.table({column: [row[column] for row in rows] for column in layout.columns})
        pickle.dump(table, spool)
        schemas.append(table.schema)
        rows.clear()

    def add(row: RowDict) -> None:
        if len(rows) >= ROW_GROUP:
            spool_rows()
        rows.append(row)

    with TemporaryFile() as spool:
        yield add
        spool_rows()
        spool.seek(0)
        schema = pyarrow.unify_schemas(schemas, promote_options="permissive")
        with pyarrow.parquet.ParquetWriter(file, schema) as writer:
            for _ in schemas:
                writer.write_table(pickle.load(spool).cast(writer.schema))


PARQUET = Format(
    "Parquet",
    (".parquet",),
    magic=b"PAR1",
    read=_read,
    may_hold_html=True,
    read_cells=lambda file: list(_rows(file)),
    write_arrow=_write_arrow,
    write_rows=_write_rows,
)
