"""Parquet. It is no input of text: only `results/` opens it, as a saved result."""

import pickle
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from hypotaxis.io.format import Add, Format, RowDict, RowLayout
from hypotaxis.io.formats.unsupported import ADVICE

ROW_GROUP = 20_000  # rows
ARROW_OPTIONS = {"compression": "zstd", "write_page_checksum": True}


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
    refusal=f"a Parquet file. {ADVICE}",
    write_arrow=_write_arrow,
    write_rows=_write_rows,
)
