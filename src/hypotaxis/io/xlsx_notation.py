"""How a workbook writes addresses, dates and special characters, by ECMA-376."""

import re
from datetime import datetime, time, timedelta
from functools import lru_cache

WINDOWS_EPOCH = datetime(1899, 12, 30)
MAC_EPOCH = datetime(1904, 1, 1)
BUILTIN_DATE_FORMATS = frozenset(map(str, [*range(14, 23), *range(45, 48)]))
_FALSE_LEAP_DAY = 60  # Excel counts 29 February 1900, so the days before it are one off
_MILLISECONDS_A_DAY = 86_400_000

_ADDRESS = re.compile(r"\$?([A-Za-z]{0,3})\$?(\d*)")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_LITERAL = re.compile(r'"[^"]*"|[\\_].|\[(?!(?:h+|m+|s+)\])[^]]*\]')  # text, or a colour or locale, but no duration
_DATE_CODE = re.compile("[dhmsy]", re.IGNORECASE)


@lru_cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def row_and_column(address: str) -> tuple[int, int]:
    """Returns (7, 2) for B7. The ends of a range may lack either, which is then 0."""
    match = _ADDRESS.fullmatch(address)
    if not match:
        raise ValueError(f"{address} is no address of a cell")
    return int(match[2] or 0), _column_number(match[1])


def is_date_format(code: str) -> bool:
    """Tells whether a number format shows a positive number as a date or a time."""
    return bool(_DATE_CODE.search(_LITERAL.sub("", code).partition(";")[0]))


def date_of(days: float, epoch: datetime) -> datetime | time:
    """Returns the moment that a cell's number stands for. Less than a day is a time alone."""
    elapsed = timedelta(days // 1, milliseconds=round(days % 1 * _MILLISECONDS_A_DAY))
    if days >= 0 and not elapsed.days:
        return (epoch + elapsed).time()
    is_one_off = epoch == WINDOWS_EPOCH and 0 < days < _FALSE_LEAP_DAY
    return epoch + elapsed + timedelta(is_one_off)


def unescape(text: str) -> str:
    """Each of Excel's escapes stands for a unit of UTF-16, so two of them may make one character."""
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
