"""Tables of a number for each word or phrase, which scripts/indices.py makes. They hold hashes, and no text."""

from collections.abc import Iterable, Mapping
from functools import cache
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file, save_file

from hypotaxis.core.arrays import Array
from hypotaxis.core.shipped import SHIPPED

PATH = SHIPPED / "indices" / "reference.safetensors"


def _hashes(keys: Iterable[str]) -> Array:
    return np.fromiter((crc32(key.encode(errors="replace")) for key in keys), np.uint32)


@cache
def _tables() -> dict[str, Array]:
    return load_file(PATH)


def tables_digest() -> str:
    return f"{crc32(PATH.read_bytes()):08x}"


def look_up_table(table: str, keys: Iterable[str]) -> Array:
    """NaN for what it lacks."""
    known, values, wanted = _tables()[f"{table} keys"], _tables()[table], _hashes(keys)
    at = known.searchsorted(wanted).clip(max=len(known) - 1)
    return np.where(known[at] == wanted, values[at].astype(float), np.nan)


def save_tables(tables: Mapping[str, Mapping[str, float]]) -> None:
    stored = {}
    for name, table in tables.items():
        stored[f"{name} keys"], first = np.unique(_hashes(table), return_index=True)
        stored[name] = np.array(list(table.values()), np.float16)[first]
    save_file(stored, PATH)
