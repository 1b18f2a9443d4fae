"""A table of words and their ratings."""

import math
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from statistics import fmean
from unicodedata import normalize

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.io.file import File
from hypotaxis.io.registry import read_cells

_WORD = regex.compile(r"(?i)words?|lemmas?|item|term|词|词语|词汇|单词")
_NO_NORM = regex.compile(r"(?i)|id|no\.?|#|index|编号|序号")
_MISSING = regex.compile(r"(?i)|-|–|#|null|nan|#?n/?a")
_THOUSANDS = regex.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def _number(cell: str, comma: str = "") -> float | None:
    try:
        value = float(normalize("NFKC", cell).replace(",", comma))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def read_norms(path: Path, encoding: str | None) -> dict[str, dict[str, float]]:
    """Each column of numbers, under its header. A word that has several rows gets their mean."""
    rows = read_cells(file := File(path), encoding, True) or []
    top = next((at for at, (_, cells) in enumerate(rows) if any(_number(own) is not None for own in cells[1:])), 0)
    header = next((cells for _, cells in rows[:top][::-1] if sum(any(map(str.isalpha, own)) for own in cells) > 1), [])
    columns = list(zip_longest(*(cells for _, cells in rows[top:]), fillvalue=""))[: len(header)]
    commas = ["." * any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in own) for own in columns]
    numbers = [[_number(cell, comma) for cell in own] for own, comma in zip(columns, commas, strict=True)]
    if not any(any(map(str.isalpha, cell)) for own in columns for cell in own):
        raise InputError(f"{file.name} is no table of norms. Give a header, a column of words and columns of numbers.")
    ranks = [(bool(_WORD.fullmatch(header[at])), len({*own}) * (None in numbers[at])) for at, own in enumerate(columns)]
    words, found = columns[ranks.index(max(ranks))], {}
    for name, cells, values in zip(header, columns, numbers, strict=False):
        odd = [at for at, own in enumerate(values) if own is None and not _MISSING.fullmatch(cells[at])]
        if cells is words or _NO_NORM.fullmatch(name) or len(odd) >= len(values) - values.count(None):
            continue
        if odd:
            raise InputError(f"{file.name}, row {rows[top + odd[0]][0]}: {cells[odd[0]]!r} under {name} is no number.")
        ratings = defaultdict[str, list[float]](list)
        for word, value in zip(words, values, strict=True):
            ratings[word.casefold()] += [] if value is None else [value]
        if (key := regex.sub(r"\W+", "_", name.casefold()).strip("_")) in found:
            raise InputError(f"{file.name} has two columns named {name}. Rename one.")
        found[key] = {word: fmean(own) for word, own in ratings.items() if own}
    if not found:
        raise InputError(f"{file.name} has no column of ratings. Give each one a header.")
    return found
