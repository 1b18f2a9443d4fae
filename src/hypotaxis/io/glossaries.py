"""Reads a glossary: a table of terms with their translations, a list of terms, or a termbase."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from statistics import median

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import OTHER_LANGUAGE, Language, main_language
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.limits import MAX_TERM_LENGTH
from hypotaxis.core.segment import cell_text
from hypotaxis.io.file import File
from hypotaxis.io.format import TermbaseEntry
from hypotaxis.io.formats.tbx import SHUNNED
from hypotaxis.io.formats.xlsx import XLSX, read_sheets
from hypotaxis.io.frames import frame_rows, is_frame
from hypotaxis.io.glossary_entries import COMMENT_START, line_entries, make_entry
from hypotaxis.io.layout.alternating import take_strict_turns
from hypotaxis.io.layout.delimited import is_bilingual
from hypotaxis.io.layout.headers import names_text
from hypotaxis.io.layout.table import Table
from hypotaxis.io.reader import Reader
from hypotaxis.io.registry import read_file, read_termbase
from hypotaxis.parsing.glossary import Glossary

GlossaryInput = Glossary | str | os.PathLike[str] | Mapping[str, str | Sequence[str]] | Iterable[str | tuple[str, str]]
MAX_TERM_WORDS = 6  # a column whose cells mostly have more holds definitions or examples
_QUOTED_CHARACTERS = 40  # of a term, in a message
_EXTRACTION_HEADERS = frozenset(["term", "kind", "stage"])  # `terms` wrote it, and its English labels translate nothing

_FORBIDDEN_STATUS = lazy_pattern(
    rf"""(?: {"|".join(SHUNNED)} | not[ ]recommended | rejected | banned | prohibited | do[ ]not[ ]use
           | 禁用 | 禁止使用 | 弃用 | 废弃 | 已废弃 )
         (?: [ ]? term \S* )? \W*    # as in deprecatedTerm-admn-sts""",
    regex.IGNORECASE | regex.VERBOSE,
)
_YES = lazy_pattern(r"(?i)true|yes|[yx1是]")
_ABBREVIATION_HEADER = lazy_pattern(r"(?i)\babbr|acronym|short form|缩写|缩略|简称")
_WORD = lazy_pattern(r"\p{Han}|(?<!\w)\p{L}{2,}\b")


def read_glossary(glossary: GlossaryInput | None, encoding: str | None = None) -> Glossary | None:
    """Reads a file, a mapping from terms to their translations, or a list of terms or of such pairs.

    A string is a file's path.
    """
    if glossary is None or isinstance(glossary, Glossary):
        return glossary
    if isinstance(glossary, str | os.PathLike):
        file = File(Path(glossary))
        return Glossary(_collect_renderings(_file_entries(file, encoding), file.name), Path(glossary).absolute())
    entries: Iterable[TermbaseEntry]
    if is_frame(glossary):
        entries = _table_entries(Table(frame_rows(glossary, "the glossary"), "the glossary", headed=True))
    elif isinstance(glossary, Mapping):
        entries = (make_entry(term, translations) for term, translations in glossary.items())
    else:
        entries = (
            make_entry(*term) if isinstance(term, tuple) and len(term) == 2 else make_entry(term) for term in glossary
        )
    return Glossary(_collect_renderings(entries, "The glossary"), None)


def _collect_renderings(entries: Iterable[TermbaseEntry], name: str) -> dict[Language, dict[str, list[str]]]:
    """Returns for each language its terms, each with the translations that may be used."""
    renderings: dict[Language, dict[str, list[str]]] = {"zh": {}, "en": {}}
    for entry in entries:
        for language, terms in entry.items():
            translations = [term for term, usable in entry[OTHER_LANGUAGE[language]] if usable]
            for term, _ in terms:
                _check_length(term, name)
                listed = renderings[language].setdefault(term, [])
                listed += [translation for translation in translations if translation not in listed]
    if not any(renderings.values()):
        raise InputError(f"{name} has no term. Give a term a row, with its translation beside it.")
    return renderings


def _check_length(term: str, name: str) -> None:
    if len(term) > MAX_TERM_LENGTH:
        raise InputError(
            f"{name} has a term longer than the limit of {MAX_TERM_LENGTH} characters: {term[:_QUOTED_CHARACTERS]}… "
            "Give terms, not sentences."
        )


def _file_entries(file: File, encoding: str | None) -> Iterable[TermbaseEntry]:
    termbase = read_termbase(file, encoding)
    if termbase is not None:
        return termbase
    reader = read_file(file, encoding, None, True)
    tables = _tables_of(file, reader)
    if tables:
        return (entry for table in tables for entry in _table_entries(table))
    if len(reader.names) > 1:
        return (make_entry(*map(cell_text, row.cells[:2])) for row in reader.rows)
    lines = [cell_text(row.cells[0]) for row in reader.rows]
    if reader.unit == "paragraph" and take_strict_turns(lines):
        return map(make_entry, lines[::2], lines[1::2])
    return line_entries(lines, file.name)


def _tables_of(file: File, reader: Reader) -> list[Table]:
    """Returns a file's tables with all their columns. A reader that joins several sheets keeps only their texts."""
    if isinstance(reader.rows, Table):
        return [reader.rows]
    if file.suffix not in XLSX.suffixes:
        return []
    sheets = read_sheets(file).values()
    return [Table(rows, file.name) for rows in sheets if any(is_bilingual(cells) for _, cells in rows)]


def _table_entries(table: Table) -> Iterator[TermbaseEntry]:
    """Yields the rows that have a translation, and then the others, which are read like the lines of a list."""
    body = [cells for _, cells in table.rows][table.body_start :]
    body = [cells for cells in body if not (cells and cells[0].startswith(COMMENT_START))]
    columns = list(zip_longest(*body, fillvalue=""))
    filled_cells = {index: list(filter(None, column)) for index, column in enumerate(columns) if any(column)}
    headers = dict(enumerate(table.header))
    source = table.text_indices[0]
    is_extracted = _EXTRACTION_HEADERS.issubset(table.header)
    if is_extracted:
        target = table.header.index("translation") if "translation" in table.header else None
    elif headers:
        candidates = {index: cells for index, cells in filled_cells.items() if index in table.text_indices[1:]}
        target = _target_by_header(candidates, headers, len(body))
    else:
        target = _target_by_content(filled_cells, source)

    untranslated = []
    for cells in zip(*columns, strict=True):
        if target is None or not cells[target]:
            untranslated.append(cells[source])
            continue
        notes = [(headers.get(index, ""), cell) for index, cell in enumerate(cells) if index not in (source, target)]
        yield make_entry(cells[source], cells[target], usable=not any(_forbids(*note) for note in notes))
    yield from map(make_entry, untranslated) if is_extracted else line_entries(untranslated, table.name)


def _target_by_header(columns: Mapping[int, list[str]], headers: Mapping[int, str], row_count: int) -> int | None:
    """Returns the column of translations: the one that is headed so, or else the shortest, but no abbreviations."""

    def rank(index: int) -> tuple[bool, bool, bool, float]:
        header = headers.get(index, "")
        cells = columns[index]
        is_abbreviated = bool(_ABBREVIATION_HEADER.search(header))
        is_repetitive = 2 * len(set(cells)) <= row_count
        return is_abbreviated, not names_text(header), is_repetitive, median(map(len, cells))

    return min(columns, key=rank, default=None)


def _target_by_content(columns: Mapping[int, list[str]], source: int) -> int | None:
    """Returns the column of translations: the nearest in the other language that is no prose, rather on the right."""

    def rank(index: int) -> tuple[bool, int, bool]:
        is_prose = median(len(cell.split()) for cell in columns[index]) > MAX_TERM_WORDS
        return is_prose, abs(index - source), index < source

    source_language = main_language(columns.get(source, ()))
    candidates = [
        index
        for index, cells in columns.items()
        if main_language(cells) != source_language and any(map(_WORD.search, cells))
    ]
    return min(candidates, key=rank, default=None)


def _forbids(header: str, cell: str) -> bool:
    """Tells whether a cell forbids its row's translation: by a status, or by a yes under such a header."""
    status = header if _YES.fullmatch(cell) else cell
    return _FORBIDDEN_STATUS.fullmatch(status) is not None
