"""Files that are written whole or not at all."""

import glob
import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from hypotaxis.core.errors import InputError

Output = str | os.PathLike[str]
Outputs = Output | Iterable[Output] | None
_DRAFT_NAME = ".{name}.{process}.part"
_MAX_NAME_IN_DRAFT = 50  # characters, so that the draft of a long name is not too long for the file system


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yields a draft, which takes the place of `path` if the block ends well. A bad path fails before the block."""
    target = path.resolve()
    draft = target.with_name(_DRAFT_NAME.format(name=target.name[:_MAX_NAME_IN_DRAFT], process=os.getpid()))
    try:
        if target.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is read-only, or no ordinary file. Choose another path.")
        draft.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to.") from None
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Removes the drafts that a killed process left of a file, or in a folder. No other process may be writing."""
    target = path.resolve()
    if target.is_dir():
        folder = target
        name = "*"
    else:
        folder = target.parent
        name = glob.escape(target.name[:_MAX_NAME_IN_DRAFT])
    for draft in folder.glob(_DRAFT_NAME.format(name=name, process="[0-9]*")):
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yields the draft of a folder that appears whole or not at all. If another process is first, its copy stays."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():
                raise


def output_paths(outputs: Outputs) -> list[Path]:
    """Returns the path of each output, once."""
    if outputs is None:
        return []
    if isinstance(outputs, str | os.PathLike):
        return [Path(outputs)]
    if isinstance(outputs, io.IOBase):
        raise InputError("An output is a path, not an open file. Give its path, or - for standard output.")
    return list({path.resolve(): path for output in outputs for path in output_paths(output)}.values())


@contextmanager
def open_output(path: Path, inputs: Sequence[Path] = ()) -> Iterator[BinaryIO]:
    """Opens a file that is written whole or not at all, a pipe, or standard output for `-`, but never an input."""
    exists = os.path.exists(path)  # noqa: PTH110 - unlike Path's, it raises nothing
    if str(path) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif exists and any(input_path.exists() and path.samefile(input_path) for input_path in inputs):
        raise InputError(f"Cannot write {path}: it is one of the input files. Choose another path.")
    elif exists and (path.is_fifo() or path.is_char_device()):
        with path.open("wb") as file:
            yield file
    else:
        with atomic_file(path) as draft, draft.open("wb") as file:
            yield file
