"""Reads a saved result back: its lines here, a chunk at a time, and their records in any worker."""

import codecs
import io
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

import msgspec

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.limits import MAX_RECORD_LENGTH
from hypotaxis.core.records import SegmentRecord, sides_of
from hypotaxis.io.file import File
from hypotaxis.io.lines import FileText
from hypotaxis.results.shards import RECORD_COLUMN, read_run, refuse_later_format, shards_in

if TYPE_CHECKING:
    import pyarrow

CHUNK_BYTES = 5_000_000
READ_BUFFER_BYTES = 1 << 20  # a record is longer than the default buffer
PARQUET_BATCH_ROWS = 500
_LINE_BYTES = 100  # the memory that a line takes even without its JSON
_PARQUET_MAGIC = b"PAR1"
_ZIP_MAGIC = b"PK"  # of a workbook


@contextmanager
def refusing_bad_values(name: object) -> Iterator[None]:
    """A record may have the declared types and still hold nonsense, such as an unknown class."""
    try:
        yield
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
        raise InputError(f"{name} has a value that `analyze` did not write ({error!r}). Give it unedited.") from error


def _no_result(name: str, line_number: int) -> InputError:
    return InputError(
        f"{name}, line {line_number}: not a result. Give what `hypotaxis analyze` saved as .jsonl, as "
        ".parquet or in a folder; the other formats lack the trees."
    )


def _missing_shard(folder: Path, segments_before: int) -> InputError:
    return InputError(
        f"{folder} lacks the shard from segment {segments_before + 1:,} on. Repeat the run's command to mend it."
    )


def _cells_with(needles: Collection[str], cells: "pyarrow.Array") -> list[bytes | None]:
    """Leaves None for each cell that lacks all the needles, but the first. Arrow looks for them without a copy."""
    import pyarrow.compute

    expression = "|".join(f"\\Q{needle}\\E" for needle in needles)
    has_needle = pyarrow.compute.match_substring_regex(cells, expression)
    lines: list[bytes | None] = [None] * len(cells)
    stored_bytes = cells.cast(pyarrow.binary())
    for row in 0, *pyarrow.compute.indices_nonzero(has_needle).to_pylist():
        lines[row] = stored_bytes[row].as_py() or b"null"
    return lines


def _parquet_lines(file: File, needles: Collection[str]) -> Iterator[bytes | None]:
    import pyarrow.parquet

    try:
        with file.open() as stream:
            table = pyarrow.parquet.ParquetFile(stream, page_checksum_verification=True, pre_buffer=False)
            for batch in table.iter_batches(PARQUET_BATCH_ROWS, columns=[RECORD_COLUMN], use_threads=False):
                cells = batch.column(RECORD_COLUMN)
                if needles and pyarrow.types.is_string(cells.type):
                    yield from _cells_with(needles, cells)
                else:
                    yield from (cell or b"null" for cell in cells.cast(pyarrow.binary()).to_pylist())
    except (KeyError, pyarrow.ArrowNotImplementedError):
        raise _no_result(file.name, 1) from None
    except (pyarrow.ArrowException, OSError, UnicodeError):
        raise InputError(
            f"{file.name} is damaged or cut short. If it is a shard, delete it, and repeat the run's command."
        ) from None


def _recoded_lines(text: FileText) -> Iterator[bytes]:
    with text.open("replace") as stream:
        read_line = partial(stream.readline, MAX_RECORD_LENGTH + 1)
        for number, line in enumerate(iter(read_line, ""), 1):
            if len(line) > MAX_RECORD_LENGTH:
                raise InputError(f"{text.name}, line {number}: past the limit of {MAX_RECORD_LENGTH:,} characters.")
            yield line.encode(errors="replace")


def _text_lines(file: File) -> Iterator[bytes]:
    """Yields the lines in UTF-8. A file that is as `analyze` wrote it is not decoded, which is ten times as fast."""
    text = FileText(file)
    lines_read = 0
    if codecs.lookup(text.encoding).name.startswith("utf-8") and "\n" in text.start:
        with io.BufferedReader(cast(io.RawIOBase, file.open()), READ_BUFFER_BYTES) as stream:
            while len(line := stream.readline(MAX_RECORD_LENGTH)) < MAX_RECORD_LENGTH:
                if not line:
                    return
                lines_read += 1
                yield line
        del line  # it has too many bytes, and only decoding tells whether it has too many characters
    yield from islice(_recoded_lines(text), lines_read, None)


def _numbered_lines(file: File, needles: Collection[str]) -> Iterator[tuple[int, bytes]]:
    """Yields each record's JSON with the number of its line or row. Blank lines are left out.

    A row of Parquet that lacks all the needles, if there are any, may come without its JSON.
    """
    lines: Iterator[bytes | None]
    magic = file.head(len(_PARQUET_MAGIC))
    if magic == _PARQUET_MAGIC or file.suffix == ".parquet":
        lines = _parquet_lines(file, needles)
    elif magic.startswith(_ZIP_MAGIC):
        raise _no_result(file.name, 1)
    else:
        lines = _text_lines(file)
    for number, line in enumerate(lines, 1):
        if line is None:
            yield number, b""
        elif (json := line.removeprefix(codecs.BOM_UTF8)) and not json.isspace():
            yield number, json


def _decode_record(json: bytes, name: str, line_number: int) -> SegmentRecord:
    """Returns a record as it was stored, once it is known to be a SegmentRecord.

    Decoding and checking are two steps, since a typed decoder would drop any key that a user has added.
    """
    try:
        record = msgspec.json.decode(json.decode(errors="replace"))
    except (msgspec.DecodeError, RecursionError):
        raise _no_result(name, line_number) from None
    refuse_later_format(record, name)
    try:
        msgspec.convert(record, SegmentRecord)
    except msgspec.ValidationError as error:
        if not isinstance(record, dict) or "signature" not in record or "missing required field" in str(error):
            raise _no_result(name, line_number) from None
        raise InputError(
            f"{name}, line {line_number}, has a value that `analyze` did not write ({error}). Give it unedited."
        ) from None
    return record


def _run_identity(record: SegmentRecord) -> object:
    """Returns what all the records of one result have in common."""
    return record["signature"], [(side["name"], side["counts"].keys()) for side in sides_of(record)]


class StoredChunk(NamedTuple):
    """Some lines of a stored result, in UTF-8. They are cheap to send to a worker, which decodes them."""

    name: str  # of their file
    lines: list[tuple[int, bytes]]  # each with its number
    first_line: bytes  # of the whole result, with which all must agree
    passed_over: int = 0  # lines among these that lack what a search needs

    def records(self) -> list[SegmentRecord]:
        first_number, _ = self.lines[0]
        identity = _run_identity(_decode_record(self.first_line, self.name, first_number))
        records = []
        for number, line in self.lines:
            record = _decode_record(line, self.name, number)
            if _run_identity(record) != identity:
                raise InputError(f"{self.name}, line {number}: a result of another run. Keep each run in its own file.")
            records.append(record)
        return records


def read_file(path: Path, first_line: bytes = b"", needles: Collection[str] = ()) -> Iterator[StoredChunk]:
    """Yields the lines of one file. For a later shard, `first_line` is that of the first shard."""
    file = File(path)
    for numbered in chunks(_numbered_lines(file, needles), lambda line: len(line[1]) + _LINE_BYTES, CHUNK_BYTES):
        lines = [line for line in numbered if line[1]]
        first_line = first_line or lines[0][1]
        yield StoredChunk(file.name, lines, first_line, len(numbered) - len(lines))


class StoredResult:
    """A saved result: one file, or a folder of shards."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._run = read_run(path) if path.is_dir() else None

    @property
    def is_finished(self) -> bool:
        """A file is written whole, but a folder may be that of a run that was stopped or is still going."""
        return self._run is None or self._run["segments"] is not None

    def chunks(self, needles: Collection[str] = ()) -> Iterator[StoredChunk]:
        """Yields all lines in order, and refuses a result that is empty or lacks a shard.

        Given `needles`, it may pass over lines that hold none of them, but never over the first.
        """
        files = {0: self.path} if self._run is None else shards_in(self.path)
        first_line = b""
        segments_read = 0
        for segments_before, file in files.items():
            if segments_before != segments_read:
                raise _missing_shard(self.path, segments_read)
            for chunk in read_file(file, first_line, needles):
                first_line = chunk.first_line
                segments_read += len(chunk.lines) + chunk.passed_over
                yield chunk
        self._check_total(segments_read)

    def _check_total(self, segments_read: int) -> None:
        if not segments_read:
            raise InputError(f"There is no segment in {self.path}. Give what `hypotaxis analyze` saved.")
        if not self.is_finished:
            message = f"The run in {self.path} is not finished, so this is of its first {segments_read:,} segments."
            warnings.warn(message, InputWarning, stacklevel=3)
        elif self._run and self._run["segments"] not in (0, segments_read):
            raise _missing_shard(self.path, segments_read)
