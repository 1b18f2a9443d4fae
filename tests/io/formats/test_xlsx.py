from pathlib import Path

import openpyxl
import pytest
from reading import PAIRS, read_rows

from hypotaxis import InputError, InputWarning
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row

pytestmark = pytest.mark.usefixtures("write")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for cells in rows:
            sheet.append(cells)
    book.save("a.xlsx")
    return Path("a.xlsx")


def test_sheets_of_pairs_are_read_end_to_end():
    heading = [["Manual"], [], ["No.", "原文", "译文"]]
    path = workbook(Cover=[["Made in May"]], One=[*heading, [7, *PAIRS[0]]], Two=[*heading, [8, *PAIRS[1]]])
    with pytest.warns(InputWarning, match="no pairs: Cover"):
        rows = list(ParallelText(path))
    assert rows == [Row(4, PAIRS[0], id="7", document="One"), Row(4, PAIRS[1], id="8", document="Two")]


def test_a_sheet_that_runs_the_other_way_is_turned():
    assert read_rows(workbook(One=PAIRS, Two=[pair[::-1] for pair in PAIRS])) == PAIRS * 2


def test_sheets_with_unlike_columns_are_refused():
    with pytest.raises(InputError, match="'One' and 'Two' have unlike columns"):
        read_rows(workbook(One=PAIRS, Two=[[source, target, target] for source, target in PAIRS]))


def test_a_far_cell_takes_no_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = "门"
    book.active["XFD100000"] = "far"
    book.save("a.xlsx")
    with pytest.raises(InputError, match="row 100000: a cell lies past the limit"):
        read_rows(Path("a.xlsx"))


def test_an_emoji_that_excel_escaped():
    path = workbook(One=[["门开了_xD83D__xDE00_", "The door opened."]])
    assert read_rows(path) == [["门开了😀", "The door opened."]]
