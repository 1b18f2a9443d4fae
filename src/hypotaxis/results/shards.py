"""A result as a folder of Parquet files, from which a run that was stopped goes on.

A shard appears whole or not at all, and its name is the number of its first segment. So the files alone tell what is
done, and no stop can lose or double a row.
"""

import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from hypotaxis.core.atomic import atomic_file, remove_drafts
from hypotaxis.core.errors import InputError
from hypotaxis.io.layout.file_pairing import RUN_FILE
from hypotaxis.pipeline.describe import RESULT_FORMAT
from hypotaxis.results.batch import Batch

log = logging.getLogger(__name__)
LOCK = "_lock"  # readers of Parquet folders pass over names that begin as this and RUN do
ROW_GROUP, MOST_ROWS = 1_000, 20_000
LEAST_SECONDS = 2.0  # between shards; later it is a tenth of the run so far, which is the most that a kill undoes
PARQUET = {"compression": "zstd", "write_page_checksum": True}
_OTHER = {"signature": "another model, release or settings", "input": "other input", "names": "files of other names"}


def shards_in(folder: Path) -> dict[int, Path]:
    """By the number of segments before each."""
    return {int(path.stem[5:]) - 1: path for path in sorted(folder.glob(f"part-{'[0-9]' * 10}.parquet"))}


def read_run(folder: Path) -> dict[str, Any]:
    try:
        run: dict[str, Any] = json.loads((folder / RUN_FILE).read_bytes())
        newer, _ = run["format"] > RESULT_FORMAT, run["segments"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{folder} holds no result of `hypotaxis analyze`, or has lost its {RUN_FILE}.") from None
    if newer:
        raise InputError(f"{folder} was made by a later release. Upgrade hypotaxis.")
    return run


@contextmanager
def _lasting(path: Path) -> Iterator[Any]:
    """Its bytes are on the disk before it has its name, so that a power cut leaves no half of it."""
    with atomic_file(path) as draft, draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


class Shards:
    def __init__(self, folder: Path, run: dict[str, Any]) -> None:
        self.folder, self.run, self.stored = folder, run, shards_in(folder)
        self.waiting: list[Any] = []
        self.done, self.began = 0, time.monotonic()
        self.flushed = self.began

    def record(self, segments: int | None) -> None:
        """The number of segments marks the run as finished."""
        with _lasting(self.folder / RUN_FILE) as file:
            file.write(json.dumps(self.run | {"segments": segments}, indent=1).encode())

    def write(self, batch: Batch) -> None:
        if batch.part.numbers.tolist() != list(range(self.done + 1, self.done + batch.size + 1)):
            raise InputError(
                f"The shards in {self.folder} are out of order after segment {self.done:,}. Name a new folder."
            )
        if batch.stored:
            self.flush()
        else:
            self.waiting.append(batch.table)
        self.done, now = self.done + batch.size, time.monotonic()
        if sum(map(len, self.waiting)) >= MOST_ROWS or now - self.flushed >= max(
            LEAST_SECONDS, (now - self.began) / 10
        ):
            self.flush()

    def finish(self) -> None:
        self.flush()
        self.record(self.done)

    def flush(self) -> None:
        import pyarrow.parquet

        waiting, self.waiting, self.flushed = self.waiting, [], time.monotonic()
        if waiting:
            table = pyarrow.concat_tables(waiting)
            with _lasting(self.folder / f"part-{table['segment'][0].as_py():010}.parquet") as file:
                pyarrow.parquet.write_table(table, file, ROW_GROUP, **PARQUET)


def _claim(folder: Path, run: dict[str, Any]) -> Shards:
    remove_drafts(folder)
    shards = Shards(folder, run)
    if not shards.stored:
        shards.record(None)
        return shards
    before = read_run(folder)
    if other := [name for key, name in _OTHER.items() if before.get(key) != run[key]]:
        raise InputError(
            f"{folder} holds a run with {other[0]}: that of {before.get('files')}, under {before.get('signature')}. "
            "Repeat its command, or name a new folder."
        )
    log.info("Reading back what is done in %s.", folder)
    return shards


@contextmanager
def sharding(folder: Path, run: dict[str, Any]) -> Iterator[Shards]:
    """`run` has a value for each thing that must be the same when a run goes on. Nothing else is ever overwritten."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            if not (folder / RUN_FILE).exists() and any(own.name != LOCK for own in folder.glob("[!.]*")):
                raise InputError(f"{folder} holds something else, which is not overwritten. Name a new folder.")
            stack.enter_context(FileLock(folder / LOCK, blocking=False))
        except Timeout:
            raise InputError(f"Another run is writing to {folder}. Stop it, or name a new folder.") from None
        except OSError as error:
            raise InputError(
                f"Cannot write {folder}: {error.strerror}. Choose a folder that you can write to."
            ) from None
        shards = _claim(folder, {"format": RESULT_FORMAT} | run)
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
