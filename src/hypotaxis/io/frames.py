"""Tables in memory: a DataFrame of pandas or Polars, an Arrow table, or a Hugging Face dataset.

None of those libraries is imported. A table is known by the methods that it has.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from hypotaxis.core.errors import InputError
from hypotaxis.io.record_rows import Record, RecordRows

BATCH_ROWS = 10_000


def is_frame(text: object) -> bool:
    """A Hugging Face `DatasetDict` has column names too, but it is a mapping of several tables."""
    has_columns = hasattr(type(text), "columns") or hasattr(type(text), "column_names")
    return has_columns and not isinstance(text, Mapping)


def _pandas_records(frame: Any) -> Iterator[Record]:
    """An index that has a name is a column. Columns that are only numbered are named as in a file without a header."""
    if any(frame.index.names) and frame.columns.intersection(frame.index.names).empty:
        frame = frame.reset_index()
    names = [f"column {at}" if isinstance(name, int) else str(name) for at, name in enumerate(frame.columns, 1)]
    for start in range(0, len(frame), BATCH_ROWS):
        batch = frame.iloc[start : start + BATCH_ROWS].astype(object)
        for cells in batch.where(batch.notna(), None).itertuples(index=False, name=None):
            yield dict(zip(names, cells, strict=True))


def _records(frame: Any) -> Iterator[Record]:
    if hasattr(frame, "itertuples"):
        yield from _pandas_records(frame)
    elif hasattr(frame, "iter_rows"):  # Polars
        yield from frame.iter_rows(named=True)
    elif hasattr(frame, "to_pylist"):  # Arrow
        for start in range(0, len(frame), BATCH_ROWS):
            yield from frame.slice(start, BATCH_ROWS).to_pylist()
    else:
        yield from frame


def _is_data(value: Any) -> bool:
    """Whether it can be no text or label, being an image, a vector or the like."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf"
    if isinstance(value, list | tuple):
        return not value or isinstance(value[0], int | float) or _is_data(value[0])
    return isinstance(value, bytes) or (hasattr(value, "__array_interface__") and not np.isscalar(value))


def without_data(value: Any) -> Any:
    """Returns a record or a value as JSON could hold it, without the keys of images, vectors and the like."""
    if isinstance(value, Mapping):
        return {
            key: without_data(child) for key, child in value.items() if isinstance(child, str) or not _is_data(child)
        }
    if isinstance(value, list | tuple | np.ndarray):
        return list(map(without_data, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def frame_rows(frame: Any, name: str) -> RecordRows:
    """The rows of a table under its header. `name` is for messages, as in `the source`."""
    if not (hasattr(frame, "to_pylist") or hasattr(type(frame), "__iter__")):
        raise InputError(f"Cannot read the rows of {name}, a {type(frame).__name__}. Give an Arrow table of them.")
    column_names = list(frame.column_names or () if hasattr(type(frame), "column_names") else frame.columns)
    if len(set(column_names)) < len(column_names):
        raise InputError(f"Two columns of {name} have one name. Rename one.")
    rows = RecordRows(name, lambda: enumerate(map(without_data, _records(frame)), 1))
    if not rows.header:
        raise InputError(f"There is no row in {name}. Give a table that is not empty.")
    return rows
