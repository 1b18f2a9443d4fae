import random

import pytest
from openpyxl.styles import numbers
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import from_excel

from hypotaxis.io import xlsx_notation
from hypotaxis.io.xlsx_notation import BUILTIN_DATE_FORMATS, date_of, is_date_format, row_and_column, unescape


def test_addresses_agree_with_openpyxl():
    assert all(row_and_column(f"{get_column_letter(column)}12") == (12, column) for column in range(1, 16_385))
    assert [row_and_column(address) for address in ("$b$7", "C", "4")] == [(7, 2), (0, 3), (4, 0)]
    with pytest.raises(ValueError, match="7B"):
        row_and_column("7B")


def test_date_formats_agree_with_openpyxl():
    for number, code in numbers.BUILTIN_FORMATS.items():
        assert is_date_format(code) == (str(number) in BUILTIN_DATE_FORMATS) == numbers.is_date_format(code)
    for code in 'yyyy"年"m"月"', '0" days"', r"0\m", "[Red]0.0", "[$-804]d", "[h]", "0;d", "0_s", "[DBNum1]General":
        assert is_date_format(code) == numbers.is_date_format(code)


@pytest.mark.parametrize("epoch", [xlsx_notation.WINDOWS_EPOCH, xlsx_notation.MAC_EPOCH])
def test_dates_agree_with_openpyxl(epoch):
    generator = random.Random(0)
    drawn = [generator.uniform(-limit, limit) for limit in (2, 100, 60_000) for _ in range(200)]
    for days in 0, 0.5, 1 - 1e-12, 1, 59, 60, 61, *drawn:
        assert date_of(days, epoch) == from_excel(days, epoch)


def test_escapes_are_read_once_and_pairs_make_one_character():
    assert unescape("a_x000D__x005F_x0041__xD83D__xDE00_") == "a\r_x0041_😀"
