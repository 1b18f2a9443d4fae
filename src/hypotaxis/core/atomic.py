"""Files that are written whole or not at all."""

import glob
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from hypotaxis.core.errors import InputError

Output = str | os.PathLike[str]
_KINDS = {
    ".jsonl": "JSON Lines",
    ".csv": "CSV",
    ".parquet": "Parquet",
    ".xlsx": "Excel",
    ".html": "HTML",
    ".tmx": "TMX",
}
Outputs = Output | Iterable[Output] | None
_DRAFT, _NAMED = ".{}.{}.part", 50  # so many characters of a file's name, and the process that writes it


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if the block ends well. A bad path fails before the block."""
    target = path.resolve()
    draft = target.with_name(_DRAFT.format(target.name[:_NAMED], os.getpid()))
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
    """Of a file, or of all in a folder: those that a killed process left. The caller knows that no other is writing."""
    target = path.resolve()
    folder, name = (target, "*") if target.is_dir() else (target.parent, glob.escape(target.name[:_NAMED]))
    for draft in folder.glob(_DRAFT.format(name, "[0-9]*")):
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """A folder that appears whole or not at all. If another process is first, its copy stays."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        yield draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():
                raise


def output_paths(outputs: Outputs) -> list[Path]:
    """Each output once."""
    if outputs is None or isinstance(outputs, str | os.PathLike):
        return [] if outputs is None else [Path(outputs)]
    if isinstance(outputs, io.IOBase):
        raise InputError("An output is a path, not an open file. Give its path, or - for standard output.")
    return list({path.resolve(): path for own in outputs for path in output_paths(own)}.values())


@contextmanager
def open_output(path: Path, inputs: Sequence[Path] = ()) -> Iterator[BinaryIO]:
    """A file to write whole or not at all, a pipe or device, or standard output for `-`. Never one of the inputs."""
    found = os.path.exists(path)  # noqa: PTH110 - unlike Path's, it raises nothing
    if str(path) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif found and any(own.exists() and path.samefile(own) for own in inputs):
        raise InputError(f"Cannot write {path}: it is one of the input files. Choose another path.")
    elif found and (path.is_fifo() or path.is_char_device()):
        with path.open("wb") as file:
            yield file
    else:
        with atomic_file(path) as draft, draft.open("wb") as file:
            yield file


@contextmanager
def writing_text(outputs: Outputs, inputs: Sequence[Path], kind: str) -> Iterator[Callable[[str], object] | None]:
    """One function that writes to all outputs, or None if there are none."""
    paths = output_paths(outputs)
    for path in paths:
        if _KINDS.get(path.suffix.lower(), kind) != kind:
            raise InputError(f"Cannot write {path}: this command writes {kind}. Choose another extension.")
    with ExitStack() as stack:
        files = [stack.enter_context(open_output(path, inputs)) for path in paths]
        yield (lambda text: [file.write(text.encode()) for file in files]) if files else None
