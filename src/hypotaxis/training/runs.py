"""The folder of a training run."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hypotaxis.core.errors import InputError

WORK_FOLDER = "work"


def claim_folder(folder: Path, settings: Sequence[object]) -> None:
    """Marks a new or empty folder as this run's, or checks that it holds an unfinished run with the same settings.

    The settings include the data, and JSON must be able to hold them.
    """
    stamp = folder / WORK_FOLDER / "run.txt"
    run_digest = hashlib.sha256(json.dumps(settings, default=sorted).encode()).hexdigest()
    if stamp.exists():
        if stamp.read_text() != run_digest:
            raise InputError(
                f"{folder} holds a run with other data or settings. Repeat its command, or name a new folder."
            )
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"{folder} holds a finished model or something else, which is not overwritten. Name a new folder."
        )
    try:
        stamp.parent.mkdir(parents=True)
        stamp.write_text(run_digest)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}. Choose a folder that you can write to.") from None


@contextmanager
def short_run(folder: Path) -> Iterator[None]:
    """Claims the folder for a run that keeps no checkpoints.

    A run that fails before it has written anything leaves the folder empty. One that fails later keeps its claim, so
    that the same command may write over its files.
    """
    claim_folder(folder, [])
    work = folder / WORK_FOLDER
    try:
        yield
    except BaseException:
        if list(folder.iterdir()) == [work]:
            shutil.rmtree(work)
        raise
    shutil.rmtree(work)
