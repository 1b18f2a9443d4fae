"""Reads a glossary: a table of terms with their translations, a list of terms, or TBX."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

import regex

from hypotaxis.errors import InputError
from hypotaxis.formats.file import File
from hypotaxis.formats.kinds import read_file, xml_root
from hypotaxis.formats.lines import FileText
from hypotaxis.formats.table import ColumnWarning, names_text
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.text.language import HAN, OTHER, Language
from hypotaxis.text.segment import cell_text

GlossaryInput = Glossary | str | os.PathLike[str] | Mapping[str, str | Sequence[str]] | Iterable[str]
Entry = dict[Language, list[tuple[str, bool]]]  # its terms, each with whether a translation may use it
LONGEST_TERM = 200  # characters
_ALTERNATIVES = regex.compile(r"[;；|\n]| [:/] ")
_REMARK = regex.compile(r"\s[(（][^()（）]*[)）]$|（[^()（）]*）$")


def _entry(*cells: str | Sequence[str]) -> Entry:
    """Of two cells, the one with more Chinese is the Chinese side, even if its term is in Latin letters."""
    sides = [_ALTERNATIVES.split(cell) if isinstance(cell, str) else list(cell) for cell in cells]
    sides = [[_REMARK.sub("", term.strip()).strip() for term in side] for side in sides]
    sides = sorted(
        ([term for term in side if term] for side in sides), key=lambda side: -len(HAN.findall("".join(side)))
    )
    if not all(sides) or len(sides) == 1:
        sides = [own := [term for side in sides for term in side], []][:: 1 if HAN.search("".join(own)) else -1]
    return {language: [(term, True) for term in side] for language, side in zip(OTHER, sides, strict=True)}


def _file_entries(file: File, encoding: str | None) -> Iterator[Entry]:
    if not file.head(4).startswith((b"PK\x03\x04", b"\xd0\xcf")) and xml_root(text := FileText(file, encoding)) in (
        "martif",
        "tbx",
    ):
        from hypotaxis.formats.tbx import read_tbx

        yield from read_tbx(text)
        return
    with warnings.catch_warnings(action="ignore", category=ColumnWarning):  # definitions and examples are expected
        reader = read_file(file, encoding, None, True)
    columns = list(zip(*(map(cell_text, row.cells) for row in reader.rows), strict=True))

    def misfit(at: int) -> tuple[bool, bool, float]:
        filled = list(filter(None, columns[at]))
        return not names_text(reader.names[at]), 2 * len(set(filled)) <= len(columns[at]), median(map(len, filled))

    others = sorted((at for at in range(1, len(columns)) if any(columns[at])), key=misfit)
    yield from map(_entry, columns[0], *(columns[at] for at in others[:1])) if columns else ()


def read_glossary(given: GlossaryInput | None, encoding: str | None = None) -> Glossary | None:
    """A string is a file's path. In a table, the translations are the column headed so, or else the shortest."""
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
                if len(term) > LONGEST_TERM:
                    raise InputError(
                        f"{name} has a term longer than the limit of {LONGEST_TERM} characters: {term[:40]}… "
                        "Give terms, not sentences."
                    )
                known = renderings[language].setdefault(term, [])
                known += [own for own, usable in entry[OTHER[language]] if usable and own not in known]
    if not any(renderings.values()):
        raise InputError(f"{name} has no term. Give a term a row, with its translation beside it.")
    return Glossary(renderings, path)
