"""Files that are written whole or not at all."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from hypotaxis.errors import InputError

Output = str | os.PathLike[str]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if the block ends well. A bad path fails before the block."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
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


@contextmanager
def opening(output: Output, inputs: Sequence[Path] = ()) -> Iterator[BinaryIO]:
    """A file to write whole or not at all, or standard output for `-`. It may not be one of the inputs."""
    if str(output) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(output)
    if os.path.exists(path) and any(map(path.samefile, inputs)):  # noqa: PTH110
        raise InputError(f"Cannot write {path}: it is one of the input files. Choose another path.")
    with replacing(path) as draft, draft.open("wb") as file:
        yield file
