"""The lines of a file, of standard input or of a list, in a form that can be read more than once."""

import codecs
import io
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import charset_normalizer

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.limits import MAX_LINE_LENGTH
from hypotaxis.io.file import File
from hypotaxis.io.frames import frame_rows, is_frame

Text = os.PathLike[str] | str | Iterable[str]  # a file, a text, or its lines; or a table, as in `frames`

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp950", "cp1252"]
_WIDE_BOMS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE  # the first also opens UTF-32's
_BOM = "\ufeff"
_SAMPLE_BYTES = 1 << 18
_MAX_LINE_BYTES = 8 * MAX_LINE_LENGTH  # more than any encoding needs
_MAX_RAW_LINE_LENGTH = MAX_LINE_LENGTH + 3  # with room for a line's end, and to see that a line is too long
_MAX_CHAOS = 10  # far above charset_normalizer's default, so that messy text is not ruled out
_MULTIBYTE_PARTS = bytes(range(0x30, 0x100))  # the bytes that can stand within a character, in GB 18030 too

_UNREADABLE = re.compile("[\0\udc80-\udcff]")  # a NUL, or a byte that the encoding does not allow
_SURROGATE = re.compile("[\ud800-\udfff]")
_SURELY_UTF8 = re.compile("[\u2000-\uffff]|[A-Za-z][À-ÿ]")  # other encodings' bytes do not spell these by chance
_XML_ENCODING = re.compile(rb"""(?i)<\?xml[^>]*encoding=["'](?!utf|gb)([\w-]+)""")  # editors leave these two stale
_FILE_NAME = re.compile(
    r"""[^\s。，]{1,255} \. (?: txt | tsv | csv | conllu? | zh | en | src | tgt | trg | ref | hyp
                              | tmx | \w*xli?f+ | docx | xlsx | jsonl | po | srt | vtt | gz | xz )
      | [\w./~-]{1,255} /    # a folder""",
    re.IGNORECASE | re.VERBOSE,
)


class Lines(ABC):
    """Lines without their ends and byte order marks."""

    name: str  # for messages
    stem: str  # for results
    suffix = ""

    def __iter__(self) -> Iterator[str]:
        for number, raw_line in enumerate(self._raw_lines(), 1):
            line = raw_line.rstrip("\r\n")
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(
                    f"{self.name}, line {number}: longer than the limit of {MAX_LINE_LENGTH:,} characters. "
                    "Put each sentence or paragraph on a line of its own."
                )
            yield line.removeprefix(_BOM)

    @abstractmethod
    def _raw_lines(self) -> Iterator[str]: ...


class ListedLines(Lines):
    """Lines that come from Python. `role` names them, as in `the source`."""

    def __init__(self, lines: Iterable[str], role: str) -> None:
        self.name = f"the {role}"
        self.stem = role
        self.lines = list(lines)
        for number, line in enumerate(self.lines, 1):
            if not isinstance(line, str):
                raise InputError(
                    f"{self.name}, line {number}: expected text, not {type(line).__name__}. "
                    "Give each line as one string, and an empty one where it is missing."
                )
            if _SURROGATE.search(line):
                raise InputError(f"{self.name}, line {number}: holds half a surrogate pair. Decode the text again.")

    def _raw_lines(self) -> Iterator[str]:
        return iter(self.lines)


class FrameLines(Lines):
    """A table that comes from Python, such as a DataFrame. Only one of a single column has lines too."""

    def __init__(self, frame: object, role: str) -> None:
        self.name = f"the {role}"
        self.stem = role
        self.rows = frame_rows(frame, self.name)

    def _raw_lines(self) -> Iterator[str]:
        if len(self.rows.header) > 1:
            raise InputError(f"Give {self.name} as one column, and not as a table of {', '.join(self.rows.header)}.")
        return (cells[0] for _, cells in islice(self.rows, 1, None))


class FileText:
    """A file in its encoding, which is detected unless it is named. `start` holds its first characters."""

    def __init__(self, file: File, encoding: str | None = None) -> None:
        self.file = file
        self.name = file.name
        self.stem = file.stem
        self._named_encoding = encoding
        head = file.head(_SAMPLE_BYTES)
        try:
            self.encoding = self._choose_encoding(self._sample(head), encoding or _declared_encoding(head))
            self.start = io.TextIOWrapper(io.BytesIO(head), self.encoding, "ignore", newline="").read().lstrip(_BOM)
        except (LookupError, UnicodeError):
            raise InputError(
                f"Cannot read {self.name} as {encoding or 'it declares'}. "
                "Try utf-8, gb18030, big5, utf-16-le or utf-16-be."
            ) from None

    def open(self, errors: str = "strict") -> IO[str]:
        newline = "\n" if "\n" in self.start else None  # a stray carriage return must not shift the lines after it
        return io.TextIOWrapper(self.file.open(), self.encoding, errors, newline)

    def read(self) -> str:
        """The whole text, with its line ends, and with its byte order mark if it is in UTF-8."""
        try:
            with self.open() as file:
                return file.read()
        except UnicodeError:
            raise self.not_text() from None

    def not_text(self, place: str = "") -> InputError:
        """Returns the error for bytes that cannot be decoded. `place` follows the file's name, as in `, line 3`."""
        if encoding := self._named_encoding:
            return InputError(f"{self.name}{place}: not text in {encoding}. Mend it there, or try another encoding.")
        return InputError(
            f"{self.name}{place}: binary data, or text in an encoding that could not be told. "
            "Save it as plain text in UTF-8, or name its encoding with --encoding, which finds a damaged line."
        )

    def _sample(self, head: bytes) -> bytes:
        """Returns the bytes that tell the encoding: the mark of UTF-16 or UTF-32, or the first lines beyond ASCII."""
        if head.startswith(_WIDE_BOMS):
            return head[: len(codecs.BOM_UTF32)]
        with self.file.open() as file:
            lines = iter(partial(file.readline, _MAX_LINE_BYTES), b"")
            telling_lines = (line for line in lines if not line.isascii())
            first_lines: list[bytes] = next(chunks(telling_lines, len, _SAMPLE_BYTES), [])
        sample = b"".join(first_lines)
        if len(sample) >= _SAMPLE_BYTES:  # it may end within a character
            return sample.rstrip(_MULTIBYTE_PARTS) or sample
        return sample

    def _choose_encoding(self, sample: bytes, named: str | None) -> str:
        """Prefers UTF-8 wherever it fits, but a named encoding gives way only to what is surely UTF-8."""
        matches = charset_normalizer.from_bytes(
            sample, cp_isolation=_ENCODINGS, threshold=_MAX_CHAOS, preemptive_behaviour=False
        )
        as_utf8 = next((str(match) for match in matches if "utf_8" in match.could_be_from_charset), None)
        if as_utf8 is not None and (not named or _SURELY_UTF8.search(as_utf8)):
            return "utf_8"
        if named:
            return named
        best = matches.best()
        if best is None:
            raise self.not_text()
        tied = [match.encoding for match in matches if (match.chaos, match.coherence) == (best.chaos, best.coherence)]
        if len(tied) > 1:
            raise InputError(f"{self.name} reads as well in {' as in '.join(tied)}. Name its encoding with --encoding.")
        return best.encoding


def _declared_encoding(head: bytes) -> str | None:
    declaration = _XML_ENCODING.match(head)
    return declaration[1].decode() if declaration else None


class FileLines(Lines):
    """The lines of a file. A byte that cannot be decoded is reported with its line."""

    def __init__(self, text: FileText) -> None:
        self.text = text
        self.name = text.name
        self.stem = text.stem
        self.suffix = text.file.suffix

    def _raw_lines(self) -> Iterator[str]:
        with self.text.open("surrogateescape") as file:
            number = 0
            try:
                for number, line in enumerate(iter(partial(file.readline, _MAX_RAW_LINE_LENGTH), ""), 1):
                    if _UNREADABLE.search(line):
                        raise self.text.not_text(f", line {number}")
                    yield line
            except UnicodeError:
                raise self.text.not_text(f", after line {number}") from None


def open_lines(text: Text, role: str, encoding: str | None = None) -> Lines:
    """Opens a file, a string or a list. `role` names the last two in messages.

    A string is always text: a program that passes on what its users type must not thereby open files.
    """
    if isinstance(text, Lines):
        return text
    if isinstance(text, os.PathLike):
        return FileLines(FileText(File(Path(text)), encoding))
    if isinstance(text, str):
        if _FILE_NAME.fullmatch(text):
            raise InputError(f"A string is read as text. For a file pass Path({text!r}); for this text, [{text!r}].")
        return ListedLines(io.StringIO(text, newline=None) if text else [""], role)
    if is_frame(text):
        return FrameLines(text, role)
    if isinstance(text, Mapping | bytes) or not isinstance(text, Iterable):
        raise InputError(f"Give the {role} as a string, a list of lines or a Path, not as {type(text).__name__}.")
    return ListedLines(text, role)
