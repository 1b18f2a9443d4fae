"""A file or standard input as bytes that can be read more than once, unpacked if they are gzip or xz."""

import gzip
import lzma
import os
import shutil
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from hypotaxis.core.errors import InputError
from hypotaxis.core.limits import ALWAYS_UNPACKED_BYTES, MAX_COMPRESSION_RATIO, MAX_OFFICE_BYTES

_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}  # by magic number
_PACKED_SUFFIXES = ".gz", ".xz"
_MAGIC_BYTES = 8
_BLOCK_BYTES = 1 << 20


class File(os.PathLike[str]):
    """A file that is known to be readable. The path `-` is standard input.

    `name` is for messages. `stem` and `suffix` are those of the unpacked file: `a` and `.tsv` for `a.TSV.gz`.
    """

    def __init__(self, path: Path) -> None:
        is_stdin = str(path) == "-"
        self.path = path
        self.name = "standard input" if is_stdin else str(path)
        printable_name = self.name.encode(errors="replace").decode()
        if printable_name != self.name:
            raise InputError(
                f"The name {printable_name} is not in this system's encoding, so no result can hold it. Rename it."
            )
        unpacked_path = Path("input") if is_stdin else _without_packed_suffix(path)
        self.stem = unpacked_path.stem
        self.suffix = unpacked_path.suffix.lower()
        try:
            if is_stdin:
                self._spool(sys.stdin.buffer)
            elif not path.is_file():
                with path.open("rb") as pipe:
                    self._spool(pipe)
            with self.path.open("rb") as file:
                start = file.read(_MAGIC_BYTES)
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}. Check the path.") from None
        self._unpack = next((unpack for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), None)
        if self._unpack:
            self._check_packed()

    def __fspath__(self) -> str:
        return str(self.path)

    def _spool(self, stream: IO[bytes]) -> None:
        """Copies what can be read only once into a temporary file, which lasts as long as this object."""
        with tempfile.NamedTemporaryFile(delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)

    def open(self) -> IO[bytes]:
        return self._unpack(self.path) if self._unpack else self.path.open("rb")

    def head(self, size: int) -> bytes:
        """Returns the first bytes, unpacked."""
        with self.open() as file:
            return file.read(size)

    def _check_size(self, unpacked: int) -> None:
        if unpacked > max(ALWAYS_UNPACKED_BYTES, MAX_COMPRESSION_RATIO * self.path.stat().st_size):
            raise InputError(
                f"{self.name} unpacks to more than the limit of {MAX_COMPRESSION_RATIO} times its size. "
                "If you trust it, unpack it yourself, or save its text as TSV."
            )

    def _check_packed(self) -> None:
        """Unpacks all of it once, so that damage or a huge size is refused before any work is done."""
        try:
            with self.open() as file:
                while file.read(_BLOCK_BYTES):
                    self._check_size(file.tell())
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{self.name} is damaged or cut short ({error}). Get it again.") from None

    @contextmanager
    def zipped(self) -> Iterator[zipfile.ZipFile]:
        """Opens it as a zip archive, and reports any error of the block as damage.

        No member gives more bytes than the archive's index states, so the index can be trusted for its size.
        """
        try:
            with self.open() as file, zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
                self._check_size(size)
                if size > MAX_OFFICE_BYTES:
                    raise InputError(
                        f"{self.name} unpacks to more than the limit of {MAX_OFFICE_BYTES >> 20} MB. Save it as TSV."
                    )
                yield archive
        except (InputError, MemoryError):
            raise
        except Exception as error:  # the libraries that read members have no narrower base
            raise InputError(f"{self.name} is damaged ({error}). Open it, and save it again.") from None


def _without_packed_suffix(path: Path) -> Path:
    return Path(path.stem) if path.suffix.lower() in _PACKED_SUFFIXES else path
