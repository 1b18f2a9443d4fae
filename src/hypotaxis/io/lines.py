"""The lines of a file, of standard input or of a list, in a form that can be read more than once."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

import charset_normalizer

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.limits import MAX_LINE_LENGTH
from hypotaxis.io.file import File

Text = os.PathLike[str] | str | Iterable[str]  # a file, a text, or its lines

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp950", "cp1252"]
_WIDE = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE  # in UTF-16 and UTF-32 the mark tells all
_SAMPLE = 1 << 18
_UNREADABLE = re.compile("[\0\udc80-\udcff]")  # a NUL, or a byte that the encoding does not allow
_FILE_NAME = re.compile(
    r"(?i)[^\s。，]{1,255}\.(txt|tsv|csv|conllu?|zh|en|src|tgt|trg|ref|hyp|tmx|\w*xli?f+|docx|xlsx|jsonl|po|srt|vtt|gz|xz)"
    r"|[\w./~-]{1,255}/"
)
_DECLARED = re.compile(rb"""(?i)<\?xml[^>]*encoding=["'](?!utf|gb)([\w-]+)""")  # editors leave these two stale
_SURELY_UTF8 = re.compile("[\u2000-\uffff]|[A-Za-z][À-ÿ]")  # other encodings' bytes do not spell these by chance


class Lines:
    name: str  # for messages
    stem: str  # for results
    suffix = ""

    def __iter__(self) -> Iterator[str]:
        for number, line in enumerate(self._raw(), 1):
            line = line.rstrip("\r\n")
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(
                    f"{self.name}, line {number}: longer than the limit of {MAX_LINE_LENGTH:,} characters. "
                    "Put each sentence or paragraph on a line of its own."
                )
            yield line.removeprefix("\ufeff")

    def _raw(self) -> Iterator[str]:
        raise NotImplementedError


class ListedLines(Lines):
    def __init__(self, lines: Iterable[str], name: str) -> None:
        self.name, self.stem, self.lines = f"the {name}", name, list(lines)
        for number, line in enumerate(self.lines, 1):
            if not isinstance(line, str):
                raise InputError(
                    f"{self.name}, line {number}: expected text, not {type(line).__name__}. "
                    "Give each line as one string, and an empty one where it is missing."
                )
            if re.search("[\ud800-\udfff]", line):
                raise InputError(f"{self.name}, line {number}: holds half a surrogate pair. Decode the text again.")

    def _raw(self) -> Iterator[str]:
        return iter(self.lines)


class FileText:
    """A file in its encoding. `start` is its first characters."""

    def __init__(self, file: File, encoding: str | None = None) -> None:
        self.file, self.name, self.stem, self.named = file, file.name, file.stem, encoding
        head = file.head(_SAMPLE)
        declared = _DECLARED.match(head)
        try:
            self.encoding = self._encoding(head, encoding or (declared[1].decode() if declared else None))
            self.start = io.TextIOWrapper(io.BytesIO(head), self.encoding, "ignore", newline="").read().lstrip("\ufeff")
        except (LookupError, UnicodeError):
            named = encoding or "it declares"
            raise InputError(
                f"Cannot read {self.name} as {named}. Try utf-8, gb18030, big5, utf-16-le or utf-16-be."
            ) from None

    def open(self, errors: str = "strict") -> IO[str]:
        newline = "\n" if "\n" in self.start else None  # a stray carriage return must not shift the lines after it
        return io.TextIOWrapper(self.file.open(), self.encoding, errors, newline)

    def _encoding(self, head: bytes, named: str | None) -> str:
        """The library judges the lines that are not plain ASCII. A named encoding gives way only to sure UTF-8."""
        with self.file.open() as file:
            telling = (line for line in iter(partial(file.readline, 8 * MAX_LINE_LENGTH), b"") if not line.isascii())
            first: list[bytes] = next(chunks(telling, len, _SAMPLE), [])
            sample = head[:4] if head.startswith(_WIDE) else b"".join(first)
        if len(sample) >= _SAMPLE:  # it may end within a character
            sample = sample.rstrip(bytes(range(0x30, 0x100))) or sample
        found = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
        unicode = next((str(match) for match in found if "utf_8" in match.could_be_from_charset), None)
        if unicode is not None and (not named or _SURELY_UTF8.search(unicode)):
            return "utf_8"
        if named:
            return named
        if (best := found.best()) is None:
            raise self.not_text()
        alike = [match.encoding for match in found if (match.chaos, match.coherence) == (best.chaos, best.coherence)]
        if len(alike) > 1:
            raise InputError(
                f"{self.name} reads as well in {' as in '.join(alike)}. Name its encoding with --encoding."
            )
        return best.encoding

    def not_text(self, place: str = "") -> InputError:
        if self.named:
            return InputError(f"{self.name}{place}: not text in {self.named}. Mend it there, or try another encoding.")
        return InputError(
            f"{self.name}{place}: binary data, or text in an encoding that could not be told. "
            "Save it as plain text in UTF-8, or name its encoding with --encoding, which finds a damaged line."
        )


class FileLines(Lines):
    def __init__(self, text: FileText) -> None:
        self.text, self.name, self.stem, self.suffix = text, text.name, text.stem, text.file.suffix

    def _raw(self) -> Iterator[str]:
        with self.text.open("surrogateescape") as file:
            number = 0
            try:
                for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH + 3), ""), 1):
                    if _UNREADABLE.search(line):
                        raise self.text.not_text(f", line {number}")
                    yield line
            except UnicodeError:
                raise self.text.not_text(f", after line {number}") from None


def open_lines(text: Text, role: str, encoding: str | None = None) -> Lines:
    """A string is always text: a program that passes on what its own users type must not thereby open files."""
    if isinstance(text, Lines):
        return text
    if isinstance(text, os.PathLike):
        return FileLines(FileText(File(Path(text)), encoding))
    if isinstance(text, str):
        if _FILE_NAME.fullmatch(text):
            raise InputError(f"A string is read as text. For a file pass Path({text!r}); for this text, [{text!r}].")
        return ListedLines(io.StringIO(text, newline=None) if text else [""], role)
    if isinstance(text, Mapping | bytes) or not isinstance(text, Iterable):
        raise InputError(f"Give the {role} as a string, a list of lines or a Path, not as {type(text).__name__}.")
    return ListedLines(text, role)
