"""Keeps a server's answers on disk until the drafts are written, so that a run that fails need not pay twice."""

import hashlib
import json
import logging
import time
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

import platformdirs

from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.errors import InputError

log = logging.getLogger(__name__)

KEPT_DAYS = 7  # for which the answers of an unfinished run wait for it
_SECONDS_PER_DAY = 24 * 60 * 60
_PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600


class SavedAnswers:
    """A file for each answer, named by a hash of its request. Neither the request nor the key is stored.

    As a context, it deletes the answers that it saved or used when the block ends well.

    Attributes:
        is_unfinished: Set where the server turned requests down that it may take later. The answers then stay.
    """

    def __init__(self) -> None:
        self.is_unfinished = False
        self._folder = platformdirs.user_cache_path("hypotaxis", appauthor=False) / "answers"
        self._names: set[str] = set()
        self._can_save = True

    def __enter__(self) -> Self:
        oldest = time.time() - KEPT_DAYS * _SECONDS_PER_DAY
        with suppress(OSError):
            for path in self._folder.iterdir():
                with suppress(FileNotFoundError):  # another run was first
                    if path.stat().st_mtime < oldest:
                        path.unlink()
        return self

    def __exit__(
        self, error_type: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is None and not self.is_unfinished:
            for name in self._names:
                with suppress(OSError):
                    (self._folder / name).unlink()
        elif self._names:
            log.warning(
                "The server's answers (%s) are kept for %s days in %s. The same command asks only for the rest.",
                f"{len(self._names):,}",
                KEPT_DAYS,
                self._folder,
            )

    def get(self, request: object) -> str | None:
        """Returns the saved answer to a request, which is any data that JSON can hold, or None."""
        path = self._path(request)
        try:
            answer = path.read_text("utf-8")
            path.touch()
        except (OSError, UnicodeError):
            return None
        self._names.add(path.name)
        return answer or None  # a power cut can leave a file empty

    def save(self, request: object, answer: str) -> None:
        """A disk that takes no answer is no reason to stop: the run may well succeed."""
        path = self._path(request)
        try:
            self._folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
            with atomic_file(path, tidy=False) as draft:  # the folder is large, and is tidied by age
                draft.chmod(_PRIVATE_FILE)
                draft.write_text(answer, "utf-8")
        except (OSError, InputError):
            if self._can_save:
                log.warning("Cannot save answers in %s. If this run fails, they are asked for again.", self._folder)
            self._can_save = False
        else:
            self._names.add(path.name)

    def _path(self, request: object) -> Path:
        return self._folder / hashlib.sha256(json.dumps(request).encode()).hexdigest()
