"""The registry of formats. It finds them in `io/formats/`, tells which one a file is in, and reads the file."""

import importlib
import pkgutil
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import regex

import hypotaxis.io.formats
from hypotaxis.core.errors import InputError
from hypotaxis.io.file import File
from hypotaxis.io.format import Content, Format, InputFile, TermbaseEntry
from hypotaxis.io.formats import conllu, plain_text
from hypotaxis.io.layout.table import Table
from hypotaxis.io.lines import FileText, FrameLines, Lines
from hypotaxis.io.reader import SAMPLE_ROWS, NumberedCells, Reader
from hypotaxis.io.tables import delimited_cells, read_delimited, read_table

_ZIP_MAGIC = b"PK\x03\x04"
_MAGIC_BYTES = 512  # a format's magic lies within so many bytes of the start
_XML_START = regex.compile(
    r"""
    \s*
    (?<prolog>
        <\?.*?\?> \s*                                  # the declaration, or a processing instruction
      | <!--.*?--> \s*
      | <!(?i:doctype) (?<html> \s+ (?i:html) \b )?    # a page may leave out its root
        (?: [^\[>] | \[.*?\] )*+ > \s*                 # with any internal subset
    )*+
    (?: < (?:\w+:)? (?<root>[\w-]+) [\s>/] )?
    """,
    regex.VERBOSE | regex.DOTALL,
)


@cache
def all_formats() -> tuple[Format, ...]:
    """Every format that a module of `io/formats/` declares, by priority and then by the module's name."""
    package = hypotaxis.io.formats
    formats: list[Format] = []
    for module_info in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        module = importlib.import_module(module_info.name)
        formats += [member for member in vars(module).values() if isinstance(member, Format)]
    return tuple(sorted(dict.fromkeys(formats), key=lambda format: -format.priority))


def output_format(path: Path) -> Format | None:
    """The format that an output's suffix names. With no suffix, as for standard output, it is plain text."""
    suffix = path.suffix.lower()
    if not suffix:
        return plain_text.PLAIN_TEXT
    return next((format for format in all_formats() if suffix in format.suffixes), None)


def output_suffixes(*contents: Content) -> list[str]:
    """The suffixes of the formats that write any of these, for messages and help."""
    return [suffix for format in all_formats() if format.can_write(*contents) for suffix in format.suffixes]


def list_alternatives(names: Iterable[str]) -> str:
    """Joins names as in `.csv, .tsv or .xlsx`."""
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def format_by_suffix(suffix: str, formats: Iterable[Format]) -> Format | None:
    """The first of these formats that has the suffix, for input or output."""
    return next((format for format in formats if suffix in format.suffixes + format.input_suffixes), None)


def xml_root(text: FileText) -> str | None:
    """The name of the root element in lower case, or None if this is no XML.

    Text may begin with a tag too, so without a prolog only a root that some format declares counts.
    """
    start = _XML_START.match(text.start)
    assert start  # every part of the pattern is optional
    root = (start["html"] or start["root"] or "").strip().lower()
    if start.captures("prolog") or any(root in format.xml_roots for format in all_formats()):
        return root
    return None


def _is_zip(file: File) -> bool:
    return file.head(len(_ZIP_MAGIC)) == _ZIP_MAGIC


def _zip_format(file: File) -> Format | None:
    with file.zipped() as archive:
        return next((format for format in all_formats() if format.sniff_zip and format.sniff_zip(archive)), None)


def _binary_format(file: File) -> Format | None:
    head = file.head(_MAGIC_BYTES)
    with_magic = (format for format in all_formats() if format.magic)
    return next((format for format in with_magic if head.startswith(format.magic, format.magic_offset)), None)


def _xml_format(root: str | None) -> Format | None:
    return next((format for format in all_formats() if root in format.xml_roots), None)


def _text_format(file: InputFile, candidates: Iterable[Format]) -> Format | None:
    """A format with a signature is never taken by its suffix, since the file has been seen to lack that signature."""
    formats = [format for format in candidates if not (format.sniff_zip or format.magic or format.xml_roots)]
    for format in formats:
        if format.sniff and format.sniff(file):
            return format
    return format_by_suffix(file.file.suffix, formats)


def input_format(file: InputFile) -> Format:
    """The format that a file is in. An archive or XML of no known kind is refused, and other text is plain."""
    name = file.file.name
    if _is_zip(file.file):
        if format := _zip_format(file.file):
            return format
        zipped = (format for format in all_formats() if format.sniff_zip)
        known = list_alternatives((format.suffixes + format.input_suffixes)[0][1:] for format in zipped)
        raise InputError(f"{name} is a zip archive, but no {known}. Unpack it, and give the folder.")
    if format := _binary_format(file.file):
        return format
    root = xml_root(file.text)
    lenient = format_by_suffix(file.file.suffix, (format for format in all_formats() if format.opens_with_any_tag))
    if lenient and _xml_format(root) is None:
        return lenient
    if root is None:
        return _text_format(file, (format for format in all_formats() if format.read)) or plain_text.PLAIN_TEXT
    format = _xml_format(root)
    if format and (format.read or format.refusal):
        return format
    known = list_alternatives(format.name for format in all_formats() if format.xml_roots and format.read)
    raise InputError(f"{name} is XML, but not {known}. Save its text as plain text or TSV.")


def _refusal(file: File, format: Format) -> InputError:
    reason = format.refusal or f"{format.name}, which cannot be read. Save its text as plain text or TSV."
    return InputError(f"{file.name} is {reason}")


def read_file(file: File, encoding: str | None, columns: Sequence[str | int] | None, pairs: bool) -> Reader:
    """Opens a file in any format. Without `pairs`, a text file or a Word document is never taken for a table."""
    input_file = InputFile(file, encoding, columns, pairs)
    format = input_format(input_file)
    if format.read is None:
        raise _refusal(file, format)
    return format.read(input_file)


def read_lines(lines: Lines, columns: Sequence[str | int] | None, pairs: bool) -> Reader:
    """Opens lines that come from Python: a frame, CoNLL-U, a table if `columns` are named, or plain text."""
    if isinstance(lines, FrameLines):
        return read_table(Table(lines.rows, lines.name, columns, headed=True), lines.stem)
    if conllu.is_conllu(islice(lines, SAMPLE_ROWS), lines.suffix):
        return conllu.read_trees(lines)
    return read_delimited(lines, columns, pairs)


def read_cells(file: File, encoding: str | None, expected: bool) -> list[NumberedCells] | None:
    """The rows of a table as they stand, or None if this is no table. Plain text is one if that is `expected`."""
    input_file = InputFile(file, encoding)
    if _is_zip(file):
        format = _zip_format(file)
    elif format := _binary_format(file):
        if not (format.read or format.read_cells):
            raise _refusal(file, format)
    else:
        format = _text_format(input_file, (format for format in all_formats() if format.read_cells))
        if format is None and expected:
            return delimited_cells(input_file)
    return format.read_cells(input_file) if format and format.read_cells else None


def read_termbase(file: File, encoding: str | None) -> Iterable[TermbaseEntry] | None:
    """The entries of a termbase, or None if the file is in a format that is no termbase's."""
    input_file = InputFile(file, encoding)
    format = input_format(input_file)
    return format.read_terms(input_file) if format.read_terms else None
