"""Reads a saved result back: its lines here, a chunk at a time, and their records in any worker."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.limits import MAX_RECORD_LENGTH
from hypotaxis.io.file import File
from hypotaxis.io.lines import FileText
from hypotaxis.pipeline.describe import RESULT_FORMAT, Record
from hypotaxis.results.batch import WHOLE
from hypotaxis.results.partial_totals import sides_of
from hypotaxis.results.shards import read_run, shards_in

CHUNK = 5_000_000  # characters
_SIDE = {"name", "text", "language", "measures", "counts", "sentences"}
_KEYS = {
    "record": {"signature", "segment", "line", "id", "document", "source", "translations"},
    "source": _SIDE | {"class", "risk"},
    "translation": _SIDE | {"reference", "change", "quality", "flags", "links", "became"},
}
Shape = tuple[object, ...]


def _lines(file: File) -> Iterator[str]:
    head = file.head(4)
    if head == b"PAR1" or file.suffix == ".parquet":
        import pyarrow.parquet

        try:
            with file.open() as opened:
                table = pyarrow.parquet.ParquetFile(opened, page_checksum_verification=True, pre_buffer=False)
                for batch in table.iter_batches(500, columns=[WHOLE], use_threads=False):
                    yield from (own if isinstance(own, str) else "?" for own in batch.column(WHOLE).to_pylist())
        except KeyError:
            yield "not a result"
        except (pyarrow.ArrowException, OSError, UnicodeError):
            raise InputError(
                f"{file.name} is damaged or cut short. If it is a shard, delete it, and repeat the run's command."
            ) from None
    elif head.startswith(b"PK"):
        yield "not a result"
    else:
        with FileText(file).open("replace") as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_RECORD_LENGTH + 1), ""), 1):
                if len(line) > MAX_RECORD_LENGTH:
                    raise InputError(f"{file.name}, line {number}: past the limit of {MAX_RECORD_LENGTH:,} characters.")
                yield line


def _shape(record: Any) -> Shape | None:
    """What all the records of one result have in common, or None if this is no record."""
    sides = zip(sides_of(record), ["source", *["translation"] * len(record["translations"])], strict=True)
    numbers = [record["segment"], *(own for side in sides_of(record) for own in side["counts"].values())]
    if (
        set(map(type, numbers)) == {int}
        and record.keys() >= _KEYS["record"]
        and all(side.keys() >= _KEYS[kind] for side, kind in sides)
    ):
        return record["signature"], [(side["name"], set(side["counts"])) for side in sides_of(record)]
    return None


class StoredChunk(NamedTuple):
    """Numbered lines of a file, and the first line of the whole result."""

    name: str
    lines: list[tuple[int, str]]
    first: str

    def _record(self, number: int, line: str) -> tuple[Record, Shape]:
        try:
            record = orjson.loads(line)
            newer, shape = record["format"] > RESULT_FORMAT, _shape(record)
        except (ValueError, LookupError, TypeError, AttributeError):
            newer, shape = False, None
        if newer:
            raise InputError(f"{self.name} was made by a later release. Upgrade hypotaxis.")
        if not shape:
            raise InputError(
                f"{self.name}, line {number}: not a result. Give what `hypotaxis analyze` saved as .jsonl, as "
                ".parquet or in a folder; the other formats lack the trees."
            )
        return record, shape

    def records(self) -> list[Record]:
        found, (_, wanted) = [], self._record(self.lines[0][0], self.first)
        for number, line in self.lines:
            record, shape = self._record(number, line)
            if shape != wanted:
                raise InputError(f"{self.name}, line {number}: a result of another run. Keep each run in its own file.")
            found.append(record)
        return found


def read_file(path: Path, first: str = "") -> Iterator[StoredChunk]:
    numbered = enumerate(_lines(file := File(path)), 1)
    filled = ((number, text) for number, line in numbered if (text := line.strip().lstrip("\ufeff")))
    for lines in chunks(filled, lambda own: len(own[1]), CHUNK):
        yield StoredChunk(file.name, lines, first := first or lines[0][1])


def _gap(folder: Path, count: int) -> InputError:
    return InputError(f"{folder} lacks the shard from segment {count + 1:,} on. Repeat the run's command to mend it.")


class StoredResult:
    """A saved result: one file, or a folder of shards."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._run = read_run(path) if path.is_dir() else None

    @property
    def is_finished(self) -> bool:
        """A file is written whole, but a folder may be that of a run that was stopped or is still going."""
        return self._run is None or self._run["segments"] is not None

    def chunks(self) -> Iterator[StoredChunk]:
        """Yields all lines in order, and refuses a result that is empty or lacks a shard."""
        files = {0: self.path} if self._run is None else shards_in(self.path)
        first_line = ""
        segments_read = 0
        for segments_before, file in files.items():
            if segments_before != segments_read:
                raise _gap(self.path, segments_read)
            for chunk in read_file(file, first_line):
                first_line = chunk.first
                segments_read += len(chunk.lines)
                yield chunk
        self._check_total(segments_read)

    def _check_total(self, segments_read: int) -> None:
        if not segments_read:
            raise InputError(f"There is no segment in {self.path}. Give what `hypotaxis analyze` saved.")
        if not self.is_finished:
            message = f"The run in {self.path} is not finished, so this is of its first {segments_read:,} segments."
            warnings.warn(message, InputWarning, stacklevel=3)
        elif self._run and self._run["segments"] not in (0, segments_read):
            raise _gap(self.path, segments_read)


def read_result(path: Path) -> Iterator[StoredChunk]:
    """To be deleted: use `StoredResult(path).chunks()`, and its `is_finished` in place of `read_run`."""
    return StoredResult(path).chunks()
