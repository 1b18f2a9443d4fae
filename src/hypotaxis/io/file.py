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

_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}


class File(os.PathLike[str]):
    def __init__(self, path: Path) -> None:
        piped = str(path) == "-"
        self.path, self.name = path, "standard input" if piped else str(path)
        if (shown := self.name.encode(errors="replace").decode()) != self.name:
            raise InputError(f"The name {shown} is not in this system's encoding, so no result can hold it. Rename it.")
        inner = Path("input") if piped else Path(path.stem) if path.suffix.lower() in (".gz", ".xz") else path
        self.stem, self.suffix = inner.stem, inner.suffix.lower()
        try:
            if piped or not path.is_file():
                self._spool(sys.stdin.buffer if piped else path.open("rb"))
            with self.path.open("rb") as file:
                start = file.read(8)
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}. Check the path.") from None
        self._unpack = next((own for magic, own in _UNPACKERS.items() if start.startswith(magic)), None)
        if self._unpack:
            self._check_packed()

    def __fspath__(self) -> str:
        return str(self.path)

    def _spool(self, stream: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)

    def open(self) -> IO[bytes]:
        return self._unpack(self.path) if self._unpack else self.path.open("rb")

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def _check_size(self, unpacked: int) -> None:
        if unpacked > max(ALWAYS_UNPACKED_BYTES, MAX_COMPRESSION_RATIO * self.path.stat().st_size):
            raise InputError(
                f"{self.name} unpacks to more than the limit of {MAX_COMPRESSION_RATIO} times its size. "
                "If you trust it, unpack it yourself, or save its text as TSV."
            )

    def _check_packed(self) -> None:
        try:
            with self.open() as file:
                while file.read(1 << 20):
                    self._check_size(file.tell())
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{self.name} is damaged or cut short ({error}). Get it again.") from None

    @contextmanager
    def zipped(self) -> Iterator[zipfile.ZipFile]:
        """No member gives more bytes than the archive's index states, so the index can be trusted for its size."""
        try:
            with self.open() as file, zipfile.ZipFile(file) as archive:
                self._check_size(size := sum(member.file_size for member in archive.infolist()))
                if size > MAX_OFFICE_BYTES:
                    raise InputError(
                        f"{self.name} unpacks to more than the limit of {MAX_OFFICE_BYTES >> 20} MB. Save it as TSV."
                    )
                yield archive
        except (InputError, MemoryError):
            raise
        except Exception as error:  # the libraries that read members have no narrower base
            raise InputError(f"{self.name} is damaged ({error}). Open it, and save it again.") from None
