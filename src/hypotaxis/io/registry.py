"""Tells a file's kind by its content, or failing that by its name, and opens the reader for it."""

import warnings
from collections.abc import Iterable
from itertools import islice

import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import main_language
from hypotaxis.io.file import File
from hypotaxis.io.formats.conllu import is_conllu, read_segments
from hypotaxis.io.formats.delimited import SAMPLE_ROWS, SUFFIXES, Cells, find_table, is_bilingual
from hypotaxis.io.formats.jsonl import JsonRows
from hypotaxis.io.formats.subtitles import TIMING, read_subtitles
from hypotaxis.io.layout.alternating import read_alternating
from hypotaxis.io.layout.table import SENTENCE_MARK, Columns, Table
from hypotaxis.io.lines import FileLines, FileText, Lines
from hypotaxis.io.reader import Reader, Reiterable, Row

_ROOT = regex.compile(
    r"(?s)\s*(?<head><\?.*?\?>\s*|<!--.*?-->\s*|<!(?i:doctype)(?:[^\[>]|\[.*?\])*+>\s*)*+(?:<(?:\w+:)?(?<root>[\w-]+)[\s>/])?"
)
_NOT_READ = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "an old or locked Office file",
    b"PAR1": "a Parquet file",
    b"BZh9": "packed with bzip2",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
}
_OTHER_ROOTS = "html", "martif", "tbx", "srcset", "refset", "tstset"
_PO = regex.compile(r'(?m)^msgid\s+".*"\s*^(?:".*"\s*^)*msg(?:str|id_plural)')
_OBJECT = regex.compile(r'\s*\{\s*"[^\n]*"\s*:')


def _numbered(name: str, cells: Iterable[str]) -> Reader:
    return Reader([name], Reiterable(lambda: (Row(number, [cell]) for number, cell in enumerate(cells, 1))), "line")


def _one_table(table: Table, stem: str) -> Reader:
    return Reader(table.names if table.width > 1 else [stem], table, references=table.references)


def _tables(file: File, parts: dict[str, list[Cells]], columns: Columns | None) -> Reader:
    """Sheets or tables that hold both languages, end to end. If none does, the longest."""
    ours = {name: rows for name, rows in parts.items() if "source.text" in rows[0][1]}  # our own export
    parts = ours or parts
    chosen = [name for name, rows in parts.items() if any(is_bilingual(cells) for _, cells in rows)]
    chosen = chosen or [max(parts, key=lambda name: len(parts[name]))]
    if left := [name for name in parts if name not in chosen]:
        message = f"{file.name}: left out, since it holds no pairs: {', '.join(left)}."
        warnings.warn(message, InputWarning, stacklevel=2)
    tables = {name: Table(parts[name], file.name + f", {name}" * (len(parts) > 1), columns) for name in chosen}
    if len(tables) == 1:
        return _one_table(tables[chosen[0]], file.stem)
    rows = {name: list(table) for name, table in tables.items()}
    shapes = {
        name: [main_language(map(str, own)) for own in zip(*(row.cells for row in rows[name]), strict=True)]
        for name in rows
    }
    for name in (name for name in chosen if shapes[name] != shapes[chosen[0]]):
        rows[name] = [row._replace(cells=row.cells[::-1]) for row in rows[name]]
        if len(shapes[name]) != 2 or shapes[name][::-1] != shapes[chosen[0]]:
            raise InputError(f"{file.name}: {chosen[0]!r} and {name!r} have unlike columns. Save each in its own file.")
    first, joined = (
        tables[chosen[0]],
        [row._replace(document=row.document or name) for name in rows for row in rows[name]],
    )
    return Reader(first.names, joined, references=first.references)


def _office(file: File, columns: Columns | None, pairs: bool) -> Reader:
    from hypotaxis.io.formats.docx import BODY, read_docx
    from hypotaxis.io.formats.xlsx import read_sheets

    with file.zipped() as archive:
        members = archive.namelist()
    if "xl/workbook.xml" in members:
        sheets = read_sheets(file)
        return _tables(file, sheets, columns) if sheets else Reader([file.stem], [])
    if BODY not in members:
        raise InputError(f"{file.name} is a zip archive, but no docx or xlsx. Unpack it, and give the folder.")
    document = read_docx(file)
    tabled = sum(len(cell) for table in document.tables for _, cells in table for cell in cells)
    loose = sum(len(text) for _, text in document.paragraphs)
    bilingual = any(2 * sum(is_bilingual(cells) for _, cells in table) >= len(table) for table in document.tables)
    if pairs and tabled and (columns or tabled > loose * (1 if bilingual else 10)):
        if outside := sum(bool(SENTENCE_MARK.search(text)) for _, text in document.paragraphs):
            message = f"{file.name}: only its tables are read. Paragraphs of text that are left out: {outside:,}."
            warnings.warn(message, InputWarning, stacklevel=2)
        return _tables(file, {f"table {at}": table for at, table in enumerate(document.tables, 1)}, columns)
    rows = [Row(number, [text], label=document.labels.get(number, "")) for number, text in document.order]
    alone = Reader([file.stem], rows, "paragraph")
    return (pairs and read_alternating(document.order)) or alone


def _xml(text: FileText, root: str) -> Reader:
    from hypotaxis.io.formats.tmx import read_tmx
    from hypotaxis.io.formats.wmt import read_wmt
    from hypotaxis.io.formats.xliff import read_xliff

    if reader := {"tmx": read_tmx, "xliff": read_xliff, "dataset": read_wmt}.get(root):
        return reader(text)
    if root in ("martif", "tbx"):
        raise InputError(f"{text.name} is a TBX termbase, which holds no sentences. Give it as a --glossary.")
    raise InputError(f"{text.name} is XML or HTML, but not TMX, XLIFF or WMT XML. Save its text as plain text or TSV.")


def xml_root(text: FileText) -> str | None:
    """The name of the root element, if this is XML."""
    found = _ROOT.match(text.start)
    assert found
    root = (found["root"] or "").lower()
    return root if found.captures("head") or root in ("tmx", "xliff", "dataset", *_OTHER_ROOTS) else None


def read_lines(lines: Lines, columns: Columns | None, pairs: bool) -> Reader:
    """CoNLL-U, a table or plain text. Lines from Python are a table only if columns are named."""
    if is_conllu(islice(lines, SAMPLE_ROWS), lines.suffix):
        trees = Reiterable(lambda: (Row(at, [cell]) for at, cell in enumerate(read_segments(lines, lines.name), 1)))
        return Reader([lines.stem], trees, "segment")
    expected = bool(columns) or lines.suffix in SUFFIXES
    if pairs and (columns or isinstance(lines, FileLines)) and (rows := find_table(lines, expected)):
        return _one_table(Table(rows, lines.name, columns, rows.sample()), lines.stem)
    return _numbered(lines.stem, lines)


def _refuse_other_kinds(file: File) -> None:
    head = file.head(512)
    kinds = [kind for magic, kind in _NOT_READ.items() if head.startswith(magic)]
    if kinds or head[257:262] == b"ustar":
        kind = kinds[0] if kinds else "a tar archive"
        raise InputError(f"{file.name} is {kind}. Unpack it, or save it as plain text, docx or xlsx.")


def _is_json(text: FileText) -> bool:
    if regex.match(r'\s*\[\s*\{\s*"', text.start):
        raise InputError(f"{text.name} is one JSON array. Save it as JSON Lines, with an object a line.")
    return text.file.suffix in (".jsonl", ".ndjson", ".json") or bool(_OBJECT.match(text.start))


def read_file(file: File, encoding: str | None, columns: Columns | None, pairs: bool) -> Reader:
    """Without `pairs`, a text file or a Word document is never taken for a table."""
    if file.head(4) == b"PK\x03\x04":
        return _office(file, columns, pairs)
    _refuse_other_kinds(file)
    lines = FileLines(text := FileText(file, encoding))
    if (root := xml_root(text)) is not None:
        return _xml(text, root)
    if text.start.startswith("WEBVTT") or any(map(TIMING.match, text.start.strip().splitlines()[:4])):
        return read_subtitles(lines)
    if file.suffix in (".po", ".pot") or _PO.search(text.start[:20_000]):
        from hypotaxis.io.formats.po import read_po

        return read_po(lines)
    if _is_json(text):
        return _one_table(Table(JsonRows(lines), file.name, columns, headed=True), file.stem)
    if file.suffix in (".srt", ".vtt"):
        return read_subtitles(lines)
    return read_lines(lines, columns, pairs)


def read_cells(file: File, encoding: str | None, expected: bool) -> list[Cells] | None:
    """The rows of a table as they stand, or None if this is no table. Text is one if that is `expected`."""
    if file.head(4) == b"PK\x03\x04":
        from hypotaxis.io.formats.xlsx import read_sheets

        with file.zipped() as archive:
            is_workbook = "xl/workbook.xml" in archive.namelist()
        sheets = list(read_sheets(file).values()) if is_workbook else None
        return None if sheets is None else max(sheets, key=len, default=[])
    _refuse_other_kinds(file)
    lines = FileLines(text := FileText(file, encoding))
    if _is_json(text):
        return list(JsonRows(lines))
    return list(find_table(lines, True) or ()) if expected or file.suffix in SUFFIXES else None
