"""Reference tables of a number for each word or phrase, such as its level. They hold hashes, and no text."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file, save_file

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.shipped import SHIPPED

PATH = SHIPPED / "indices" / "reference.safetensors"  # a table is two arrays: sorted hashes, and their values
_PATH_IN_USE = ContextVar("tables", default=PATH)


def _hashes(keys: Iterable[str]) -> Array:
    return np.fromiter(map(stable_hash, keys), np.uint32)


@cache
def _load_tables(path: Path) -> dict[str, Array]:
    return load_file(path)


def tables_path() -> Path:
    return _PATH_IN_USE.get()


@contextmanager
def using_tables(path: Path) -> Iterator[None]:
    """Reads other tables than the shipped ones within the block, as the graders must when both are rebuilt."""
    token = _PATH_IN_USE.set(path)
    try:
        yield
    finally:
        _PATH_IN_USE.reset(token)


def tables_digest() -> str:
    """Returns a checksum of the tables, for the signature."""
    return f"{crc32(tables_path().read_bytes()):08x}"


def look_up_table(table: str, keys: Iterable[str]) -> Array:
    """Returns each key's value in the table of this name, or NaN for a key that it lacks."""
    tables = _load_tables(tables_path())
    table_hashes = tables[f"{table} keys"]
    hashes = _hashes(keys)
    positions = table_hashes.searchsorted(hashes).clip(max=len(table_hashes) - 1)
    return np.where(table_hashes[positions] == hashes, tables[table][positions].astype(float), np.nan)


@cache
def table_by_hash(table: str, path: Path) -> dict[int, float]:
    """Returns a table in the form that is quickest for one key at a time."""
    tables = _load_tables(path)
    return dict(zip(tables[f"{table} keys"].tolist(), tables[table].tolist(), strict=True))


def save_tables(tables: Mapping[str, Mapping[str, float]], path: Path) -> None:
    """Writes the tables. Of keys with the same hash, the first is kept."""
    arrays = {}
    for name, table in tables.items():
        hashes, positions = np.unique(_hashes(table), return_index=True)
        arrays[f"{name} keys"] = hashes
        arrays[name] = np.array(list(table.values()), np.float16)[positions]
    save_file(arrays, path)
