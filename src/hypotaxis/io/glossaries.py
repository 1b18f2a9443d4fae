"""Reads a glossary: a table of terms with their translations, a list of terms, or TBX."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from statistics import median

import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import HAN, OTHER_LANGUAGE, Language, main_language
from hypotaxis.core.limits import MAX_TERM_LENGTH
from hypotaxis.core.segment import cell_text
from hypotaxis.io.file import File
from hypotaxis.io.formats.delimited import is_bilingual
from hypotaxis.io.formats.tbx import SHUNNED, read_tbx
from hypotaxis.io.layout.table import ColumnWarning, Table, names_text
from hypotaxis.io.lines import FileText
from hypotaxis.io.registry import read_file, xml_root
from hypotaxis.parsing.glossary import Glossary

GlossaryInput = Glossary | str | os.PathLike[str] | Mapping[str, str | Sequence[str]] | Iterable[str]
Entry = dict[Language, list[tuple[str, bool]]]  # its terms, each with whether a translation may use it
PROSE = 6  # words; a column of more holds definitions or examples
_ALTERNATIVES = regex.compile(r"[;；|\n]| [:/] ")
_LISTING = regex.compile(r"[/／、，]|, ")
_REMARK = regex.compile(r"\((?:e?s)\)|(?:\s[(（]|（|(?<=\p{Han})\()(?!(?:[IVX]+|\d\w*\+?|[A-Z])[)）])[^()（）]*[)）]$")
_NOTHING = regex.compile(r"(?i)[\s?？/.…_—–－-]*|#?n/a|n\.a\.|tb[cd]|todo|待定|待译|暂无")
_SHUNNED = regex.compile(
    rf"(?i)(?:{'|'.join(SHUNNED)}|not recommended|rejected|banned|prohibited|do not use|禁用|禁止使用|弃用|废弃|已废弃)"
    r"(?: ?term\S*)?\W*"
)
_SHORTENED = regex.compile(r"(?i)\babbr|acronym|short form|缩写|缩略|简称")
_LIST_MARK = regex.compile(r"^(?:\d{1,4}[.)] |[(（]\d{1,4}[)）] |\d{1,4}、)")
_YES = regex.compile(r"(?i)true|yes|[yx1是]")
_JOINT = r"\s*(?:=>?|->|[＝→：\t]|: |:(?=\D)|[,，]| [-–—] )\s*"
_ZH, _EN = r"(?<zh>\S*\p{Han}.*?)", r"(?<en>[^\p{Han}]*?[A-Za-z]{2}[^\p{Han}]*?)"
_JOINED = regex.compile(rf"{_ZH}{_JOINT}{_EN}|{_EN}{_JOINT}{_ZH}")
_SPACED = regex.compile(rf"{_ZH}\s+{_EN}|{_EN}\s+{_ZH}|{_ZH}\s*[(（]{_EN}[)）]")


def _listed(term: str) -> list[str]:
    """Words or phrases of one length are alternatives, but not those of `km/h` or `read/write head`."""
    parts = [own.strip() for own in _LISTING.split(term)]
    whole = all(regex.search(r"\p{Han}{2}|\p{L}{4}|[a-z]{3}", own) for own in parts)
    return parts if whole and len({len(own.split()) for own in parts}) == 1 else [term]


def _entry(*cells: str | Sequence[str], usable: bool = True) -> Entry:
    """Of two cells, the one with more Chinese is the Chinese side, even if its term is in Latin letters."""
    if any(isinstance(cell, str) and regex.search(r"\p{Han}/\p{Han}", cell) for cell in cells):  # 输入/输出
        cells = tuple(cell.replace(" / ", "/") if isinstance(cell, str) else cell for cell in cells)
    sides = [_ALTERNATIVES.split(cell) if isinstance(cell, str) else list(cell) for cell in cells]
    sides = [[_REMARK.sub("", _LIST_MARK.sub("", term.strip())).strip() for term in side] for side in sides]
    sides = [[term for term in side if not _NOTHING.fullmatch(term)] for side in sides]
    if len(sides) == 2 and all(sides) and not all(regex.search("[/／]|, | and ", "".join(side)) for side in sides):
        listing = [regex.search(r", .* and |、.*[和与及]", "".join(side)) for side in sides]
        sides = sides if any(listing) else [[own for term in side for own in _listed(term)] for side in sides]
    sides.sort(key=lambda side: -len(HAN.findall("".join(side))))
    if not all(sides) or len(sides) == 1:
        sides = [own := [term for side in sides for term in side], []][:: 1 if HAN.search("".join(own)) else -1]
    return {language: [(term, usable) for term in side] for language, side in zip(OTHER_LANGUAGE, sides, strict=True)}


def _list_entries(lines: Sequence[str], name: str) -> Iterator[Entry]:
    """A line may hold a term and its translation. A space parts them only if most do, since `USB 接口` is one term."""
    lines = ["\t".join(line.strip().split("\t")[:2]) for line in lines if line.strip() and not line.startswith("# ")]
    lines = [_LIST_MARK.sub("", line) for line in lines]
    loose = [
        line
        for line in lines
        if not _JOINED.fullmatch(line) and (found := _SPACED.fullmatch(line)) and regex.search("[a-z]{3}", found["en"])
    ]
    spaced = 2 * len(loose) > sum(not _JOINED.fullmatch(line) for line in lines)
    if loose and not spaced:
        message = f"{name}: {loose[0]!r} is read as one term. If it holds a translation, put a tab or = before that."
        warnings.warn(message, InputWarning, stacklevel=2)
    for line in lines:
        found = _JOINED.fullmatch(line) or (_SPACED.fullmatch(line) if spaced else None)
        yield _entry(found["zh"], found["en"]) if found else _entry(line)


def _table_entries(table: Table) -> Iterator[Entry]:
    """The translations are the column headed so, or else the shortest in full; without a header, the nearest."""
    rows = [cells for _, cells in table.rows]
    header = dict(enumerate(table.header))
    rows = [cells for cells in rows[table.skipped :] if not "".join(cells[:1]).startswith("# ")]
    columns, source = list(zip_longest(*rows, fillvalue="")), table.chosen[0]
    filled = {at: own for at, column in enumerate(columns) if (own := list(filter(None, column)))}

    def misfit(at: int) -> tuple[float, ...]:
        own, named = filled[at], names_text(header.get(at, ""))
        if header:
            return (
                bool(_SHORTENED.search(header.get(at, ""))),
                not named,
                2 * len(set(own)) <= len(rows),
                median(map(len, own)),
            )
        return median(len(cell.split()) for cell in own) > PROSE, abs(at - source), at < source

    language = main_language(filled.get(source, ()))
    others = [
        at
        for at, own in filled.items()
        if (at in table.chosen[1:] if header else at != source and main_language(own) != language)
        and (header or any(regex.search(r"\p{Han}|(?<![\w])\p{L}{2,}\b", cell) for cell in own))
    ]
    target, alone = min(others, key=misfit, default=None), []
    for cells in zip(*columns, strict=True):
        shunned = any(
            _SHUNNED.fullmatch(header.get(at, "") if _YES.fullmatch(cell) else cell)
            for at, cell in enumerate(cells)
            if at not in (source, target)
        )
        if target is not None and cells[target]:
            yield _entry(cells[source], cells[target], usable=not shunned)
        else:
            alone.append(cells[source])
    yield from _list_entries(alone, table.name)


def _file_entries(file: File, encoding: str | None) -> Iterator[Entry]:
    packed = file.head(4).startswith((b"PK\x03\x04", b"\xd0\xcf"))
    if not packed and xml_root(text := FileText(file, encoding)) in ("martif", "tbx"):
        yield from read_tbx(text)
        return
    with warnings.catch_warnings(action="ignore", category=ColumnWarning):  # definitions and examples are expected
        reader = read_file(file, encoding, None, True)
        tables = [reader.rows] if isinstance(reader.rows, Table) else []
        if not tables and file.suffix == ".xlsx":
            from hypotaxis.io.formats.xlsx import read_sheets

            sheets = read_sheets(file).values()
            tables = [Table(own, file.name) for own in sheets if any(is_bilingual(cells) for _, cells in own)]
    if tables:
        yield from (entry for table in tables for entry in _table_entries(table))
    elif len(reader.names) > 1:
        yield from (_entry(*map(cell_text, row.cells[:2])) for row in reader.rows)
    else:
        yield from _list_entries([cell_text(row.cells[0]) for row in reader.rows], file.name)


def read_glossary(given: GlossaryInput | None, encoding: str | None = None) -> Glossary | None:
    """A string is a file's path."""
    if given is None or isinstance(given, Glossary):
        return given
    name, path = "The glossary", None
    if isinstance(given, str | os.PathLike):
        name, path = (file := File(Path(given))).name, Path(given).absolute()
        entries: Iterable[Entry] = _file_entries(file, encoding)
    else:
        entries = map(_entry, given, given.values()) if isinstance(given, Mapping) else map(_entry, given)
    renderings: dict[Language, dict[str, list[str]]] = {"zh": {}, "en": {}}
    for entry in entries:
        for language, terms in entry.items():
            for term, _ in terms:
                if len(term) > MAX_TERM_LENGTH:
                    raise InputError(
                        f"{name} has a term longer than the limit of {MAX_TERM_LENGTH} characters: {term[:40]}… "
                        "Give terms, not sentences."
                    )
                known = renderings[language].setdefault(term, [])
                known += [own for own, usable in entry[OTHER_LANGUAGE[language]] if usable and own not in known]
    if not any(renderings.values()):
        raise InputError(f"{name} has no term. Give a term a row, with its translation beside it.")
    return Glossary(renderings, path)
