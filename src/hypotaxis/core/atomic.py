"""Files that are written whole or not at all."""

import io
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hypotaxis.core.errors import InputError
from hypotaxis.core.processes import is_running

Output = str | os.PathLike[str]
Outputs = Output | Iterable[Output] | None
_DRAFT_NAME = re.compile(r"\.(?P<name>.+)\.(?P<pid>[0-9]{1,9})\.part")
_MAX_NAME_IN_DRAFT = 50  # characters, so that the draft of a long name is not too long for the file system


def _draft_path(target: Path) -> Path:
    return target.with_name(f".{target.name[:_MAX_NAME_IN_DRAFT]}.{os.getpid()}.part")


def _drafts_in(folder: Path) -> list[re.Match[str]]:
    matches = (_DRAFT_NAME.fullmatch(path.name) for path in folder.glob(".*.part"))
    return list(filter(None, matches))


def _remove(draft: Path) -> None:
    """A draft that cannot be removed, such as another user's, does no harm."""
    with suppress(OSError):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()


def _remove_abandoned_drafts(target: Path) -> None:
    """Removes the drafts of a file or folder whose processes were killed."""
    for draft in _drafts_in(target.parent):
        if draft["name"] == target.name[:_MAX_NAME_IN_DRAFT] and not is_running(int(draft["pid"])):
            _remove(target.with_name(draft[0]))


@contextmanager
def atomic_file(path: Path, tidy: bool = True) -> Iterator[Path]:
    """Yields a draft, which takes the place of `path` if the block ends well. A bad path fails before the block.

    With `tidy`, the drafts that killed processes left of this file are removed, which takes a listing of its folder.
    """
    target = path.resolve()
    try:
        if target.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is read-only, or no ordinary file. Choose another path.")
        if tidy:
            _remove_abandoned_drafts(target)
        draft = _draft_path(target)
        draft.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to.") from None
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Removes all drafts of a file, or in a folder, whichever machine left them. No other process may be writing."""
    target = path.resolve()
    folder = target if target.is_dir() else target.parent
    for draft in _drafts_in(folder):
        if folder == target or draft["name"] == target.name[:_MAX_NAME_IN_DRAFT]:
            _remove(folder / draft[0])


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yields the draft of a folder that appears whole or not at all. If another process is first, its copy stays."""
    _remove_abandoned_drafts(folder)
    draft = _draft_path(folder)
    _remove(draft)  # that of a killed process with this one's id
    draft.mkdir()
    try:
        yield draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():
                raise
    finally:
        _remove(draft)


def _create_unnamed(folder: Path) -> int | None:
    """Returns the descriptor of a new file without a name, or None where the file system has no such files."""
    if sys.platform == "linux":
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600)
    return None


def _give_name(descriptor: int, path: Path) -> None:
    try:
        # Python follows the link only if it is given a descriptor, which an absolute path then overrides.
        os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)
    except OSError:  # some sandboxes have no /proc, or allow no links
        with open(descriptor, "rb", closefd=False) as unnamed, path.open("wb") as file:
            unnamed.seek(0)
            shutil.copyfileobj(unnamed, file)


@contextmanager
def _open_draft(draft: Path) -> Iterator[BinaryIO]:
    """Where it can, it keeps the draft without a name until it is whole, so that even a kill leaves nothing."""
    descriptor = _create_unnamed(draft.parent)
    if descriptor is None:
        with draft.open("wb") as file:
            yield file
        return
    try:
        mode = draft.stat().st_mode
        draft.unlink()
        with open(descriptor, "wb", closefd=False) as file:
            yield file
        _give_name(descriptor, draft)
        draft.chmod(mode)
    finally:
        os.close(descriptor)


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
        with atomic_file(path) as draft, _open_draft(draft) as file:
            yield file
