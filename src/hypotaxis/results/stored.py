"""Reads a saved result back, a chunk at a time."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from hypotaxis.analysis.records import FORMAT, Record
from hypotaxis.analysis.totals import sides_of
from hypotaxis.errors import InputError
from hypotaxis.formats.file import File
from hypotaxis.formats.lines import FileText
from hypotaxis.results.writers import WHOLE
from hypotaxis.text.arrays import chunks

LONGEST_RECORD = 200_000_000  # characters
_KEYS = {
    "record": {"signature", "segment", "line", "id", "document", "source", "translations"},
    "source": {"name", "text", "language", "measures", "counts", "sentences", "class", "risk"},
    "translation": {
        "name",
        "text",
        "language",
        "measures",
        "counts",
        "sentences",
        "reference",
        "change",
        "quality",
        "flags",
        "links",
        "became",
    },
}


def _lines(file: File) -> Iterator[str]:
    head = file.head(4)
    if head == b"PAR1":
        import pyarrow.parquet

        try:
            with file.open() as opened:
                for batch in pyarrow.parquet.ParquetFile(opened).iter_batches(500, columns=[WHOLE]):
                    yield from batch.column(WHOLE).to_pylist()
        except (pyarrow.ArrowException, OSError, KeyError):
            yield "not a result"
    elif head.startswith(b"PK"):
        yield "not a result"
    else:
        with FileText(file).open("replace") as text:
            yield from iter(partial(text.readline, LONGEST_RECORD), "")


def _shape(record: Any) -> tuple[object, ...] | None:
    """What all the records of one result have in common, or None if this is no record."""
    sides = zip(sides_of(record), ["source", *["translation"] * len(record["translations"])], strict=True)
    if record.keys() >= _KEYS["record"] and all(side.keys() >= _KEYS[kind] for side, kind in sides):
        return record["signature"], [(side["name"], sorted(side["counts"])) for side in sides_of(record)]
    return None


def read_result(path: Path) -> Iterator[list[Record]]:
    file, first = File(path), None

    def records() -> Iterator[Record]:
        nonlocal first
        for number, line in enumerate(_lines(file), 1):
            if not (line := line.strip().lstrip("\ufeff")):
                continue
            try:
                record = json.loads(line)
                newer, shape = record["format"] > FORMAT, _shape(record)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                newer, shape = False, None
            if newer:
                raise InputError(f"{file.name} was made by a later release. Upgrade hypotaxis.")
            if not shape:
                raise InputError(
                    f"{file.name}, line {number}: not a result. Give what `hypotaxis analyze` saved as .jsonl or "
                    ".parquet; the other formats lack the trees."
                )
            if shape != (first := first or shape):
                raise InputError(f"{file.name}, line {number}: a result of another run. Keep each run in its own file.")
            yield record
        if not first:
            raise InputError(f"There is no segment in {file.name}. Give what `hypotaxis analyze` saved.")

    return chunks(records(), lambda record: len(record["translations"]) + 1, 1_000)
