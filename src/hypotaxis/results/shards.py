"""A result as a folder of Parquet files, from which a run that was stopped goes on.

A shard appears whole or not at all, and its name is the number of its first segment. So the files alone tell what is
done, and no stop can lose or double a row.
"""

import json
import logging
import os
import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NotRequired, TypedDict

import msgspec

from hypotaxis.core.atomic import atomic_file, remove_drafts
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.records import RESULT_FORMAT
from hypotaxis.io.layout.file_pairing import RUN_FILE

if TYPE_CHECKING:
    import pyarrow

    from hypotaxis.results.batch import Batch

log = logging.getLogger(__name__)

LOCK_FILE = "_lock"  # readers of Parquet folders pass over names that begin with an underscore
RECORD_COLUMN = "record"  # the column of a Parquet file that holds each whole record as JSON
SHARD_PREFIX = "part-"
SHARD_DIGITS = 10
PARQUET = {"compression": "zstd", "write_page_checksum": True}
ROW_GROUP_SIZE = 1_000

# A shard is written when it has MAX_SHARD_ROWS, or else in time for a kill to undo no more than a tenth of the run.
MAX_SHARD_ROWS = 20_000
MAX_UNSAVED_SHARE = 0.1
MIN_SECONDS_BETWEEN_SHARDS = 2.0

# What must be the same when a run goes on, and what a user is told that the folder holds if it is not.
_MISMATCHES = {
    "signature": "another model, release or settings",
    "input": "other input",
    "names": "files of other names",
}


class RunRecord(TypedDict):
    """What a folder's RUN_FILE says. Only a run that goes on needs the keys that are not required."""

    format: int
    signature: NotRequired[str]
    names: NotRequired[list[list[str]]]  # of all the sides, and of the references
    files: NotRequired[str]  # the names of the input files, for messages
    input: NotRequired[str]  # a digest of their text
    segments: int | None  # None until the run is finished


def shards_in(folder: Path) -> dict[int, Path]:
    """Returns a folder's shards in order, by the number of segments before each."""
    paths = sorted(folder.glob(f"{SHARD_PREFIX}{'[0-9]' * SHARD_DIGITS}.parquet"))
    return {int(path.stem.removeprefix(SHARD_PREFIX)) - 1: path for path in paths}


def refuse_later_format(stored: object, name: str | Path) -> None:
    """Raises an InputError if a decoded record or run file says that a later release wrote it."""
    if isinstance(stored, dict) and isinstance(stored.get("format"), int) and stored["format"] > RESULT_FORMAT:
        raise InputError(f"{name} was made by a later release. Upgrade hypotaxis.")


def read_run(folder: Path) -> RunRecord:
    try:
        stored = json.loads((folder / RUN_FILE).read_bytes())
        refuse_later_format(stored, folder)
        return msgspec.convert(stored, RunRecord)
    except InputError:
        raise
    except (OSError, ValueError, RecursionError, msgspec.ValidationError):
        raise InputError(f"{folder} holds no result of `hypotaxis analyze`, or has lost its {RUN_FILE}.") from None


@contextmanager
def _durable_file(path: Path) -> Iterator[BinaryIO]:
    """Opens a file whose bytes are on the disk before it has its name, so that a power cut leaves no half of it."""
    with atomic_file(path) as draft, draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


class Shards:
    """Writes a run's batches into a folder. `stored` has the shards that were there at the start."""

    def __init__(self, folder: Path, run: Mapping[str, object]) -> None:
        self.folder = folder
        self.stored = shards_in(folder)
        self._run = run
        self._unsaved: list[pyarrow.Table] = []
        self._segments_done = 0
        self._count_columns: list[dict[str, int]] = []  # of the first batch
        self._start_time = time.monotonic()
        self._flush_time = self._start_time

    def write_run_file(self, segments: int | None) -> None:
        """Writes the RunRecord. A number of segments marks the run as finished."""
        run_record = {"format": RESULT_FORMAT, **self._run, "segments": segments}
        with _durable_file(self.folder / RUN_FILE) as file:
            file.write(json.dumps(run_record, indent=1).encode())

    def write(self, batch: "Batch") -> None:
        """Takes the next batch of the run, even if it was read back from a shard."""
        first = self._segments_done + 1
        if batch.totals.segment_numbers.tolist() != list(range(first, first + batch.size)):
            raise InputError(
                f"The shards in {self.folder} are out of order after segment {self._segments_done:,}. "
                "Name a new folder."
            )
        self._check_same_counts(batch)
        if batch.stored:
            self.flush()  # what came before it fills a gap, and must not share a shard with what comes after
        else:
            self._unsaved.append(batch.table)
        self._segments_done += batch.size
        if self._is_flush_due():
            self.flush()

    def _check_same_counts(self, batch: "Batch") -> None:
        """A measure that is added to the code leaves the signature as it was, so only the counts show it."""
        from hypotaxis.results.partial_totals import count_columns  # loads all measures, which a reader can do without

        columns = count_columns(batch.totals.first_record)
        if not self._count_columns:
            self._count_columns = columns
        elif columns != self._count_columns:
            raise InputError(f"{self.folder} holds a run with other measures. Name a new folder.")

    def _is_flush_due(self) -> bool:
        if sum(map(len, self._unsaved)) >= MAX_SHARD_ROWS:
            return True
        now = time.monotonic()
        return now - self._flush_time >= max(MIN_SECONDS_BETWEEN_SHARDS, MAX_UNSAVED_SHARE * (now - self._start_time))

    def flush(self) -> None:
        """Writes the unsaved rows as one shard."""
        import pyarrow.parquet

        tables = self._unsaved
        self._unsaved = []
        self._flush_time = time.monotonic()
        if not tables:
            return
        table = pyarrow.concat_tables(tables)
        first_segment = table["segment"][0].as_py()
        with _durable_file(self.folder / f"{SHARD_PREFIX}{first_segment:0{SHARD_DIGITS}}.parquet") as file:
            pyarrow.parquet.write_table(table, file, ROW_GROUP_SIZE, **PARQUET)

    def finish(self) -> None:
        self.flush()
        self.write_run_file(self._segments_done)


@contextmanager
def _lock_folder(folder: Path) -> Iterator[None]:
    """Makes the folder if need be, and keeps other runs out. A folder that holds anything but a run is refused."""
    import portalocker

    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            if not (folder / RUN_FILE).exists() and any(path.name != LOCK_FILE for path in folder.glob("[!.]*")):
                raise InputError(f"{folder} holds something else, which is not overwritten. Name a new folder.")
            lock_file = stack.enter_context((folder / LOCK_FILE).open("a"))
            portalocker.lock(lock_file, portalocker.LOCK_EX | portalocker.LOCK_NB)  # until it is closed
        except portalocker.AlreadyLocked:
            raise InputError(f"Another run is writing to {folder}. Stop it, or name a new folder.") from None
        except portalocker.LockException:  # some clusters' file systems have no locks
            warnings.warn(f"{folder} cannot be locked. Let no other run write to it.", InputWarning, stacklevel=1)
        except OSError as error:
            raise InputError(
                f"Cannot write {folder}: {error.strerror}. Choose a folder that you can write to."
            ) from None
        yield


def _check_same_run(folder: Path, run: Mapping[str, object]) -> None:
    earlier = read_run(folder)
    for key, mismatch in _MISMATCHES.items():
        if earlier.get(key) != run[key]:
            raise InputError(
                f"{folder} holds a run with {mismatch}: that of {earlier.get('files')}, "
                f"under {earlier.get('signature')}. Repeat its command, or name a new folder."
            )


@contextmanager
def sharding(folder: Path, run: Mapping[str, object]) -> Iterator[Shards]:
    """Starts a run in a folder, or goes on with it. Whatever stops the run, the rows that are done are saved.

    `run` has the `signature`, `names`, `files` and `input` of a RunRecord.
    """
    with _lock_folder(folder):
        remove_drafts(folder)
        shards = Shards(folder, run)
        if shards.stored:
            _check_same_run(folder, run)
            log.info("Reading back what is done in %s.", folder)
        else:
            shards.write_run_file(segments=None)
        try:
            yield shards
        except BaseException as error:
            with suppress(OSError, InputError):
                shards.flush()
            if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
                raise InputError(f"{error.strerror or error}. The same command goes on from {folder}.") from None
            if not isinstance(error, Exception):
                log.info("Stopped. The same command goes on from %s.", folder)
            raise
