import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from reading import PAIRS, read_rows, workbook

import hypotaxis
from hypotaxis import InputError, InputWarning
from hypotaxis.io.file import File
from hypotaxis.io.formats.xlsx import MAX_CELL_LENGTH, read_sheets
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row

pytestmark = pytest.mark.usefixtures("write")


def test_sheets_of_pairs_are_read_end_to_end():
    heading = [["Manual"], [], ["No.", "原文", "译文"]]
    path = workbook("a.xlsx", Cover=[["Made in May"]], One=[*heading, [7, *PAIRS[0]]], Two=[*heading, [8, *PAIRS[1]]])
    with pytest.warns(InputWarning, match="Left out: Cover"):
        rows = list(ParallelText(path))
    assert rows == [Row(4, PAIRS[0], id="7", document="One"), Row(4, PAIRS[1], id="8", document="Two")]


def test_a_sheet_that_runs_the_other_way_keeps_its_source():
    turned = [pair[::-1] for pair in PAIRS]
    assert read_rows(workbook("a.xlsx", One=PAIRS, Two=turned)) == PAIRS + turned


def test_sheets_with_unlike_columns_are_refused():
    with pytest.raises(InputError, match="'One' and 'Two' have unlike columns"):
        read_rows(workbook("a.xlsx", One=PAIRS, Two=[[source, target, target] for source, target in PAIRS]))


def test_a_far_cell_takes_no_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = "门"
    book.active["XFD100000"] = "far"
    book.save("a.xlsx")
    with pytest.raises(InputError, match="row 100000: a cell lies past the limit"):
        read_rows(Path("a.xlsx"))


def test_an_emoji_that_excel_escaped():
    path = workbook("a.xlsx", One=[["门开了_xD83D__xDE00_", "The door opened."]])
    assert read_rows(path) == [["门开了😀", "The door opened."]]


HEADER = ["原文", "译文"]
LONG_SOURCE = "雨停了，天也黑了，大家还不肯回家。"
HALVES = ["The rain stopped and it got dark.", "Still nobody wanted to go home."]


def edited_sheet(rows, edit):
    book = openpyxl.load_workbook(workbook("a.xlsx", One=rows))
    edit(book.active)
    book.save("a.xlsx")
    return Path("a.xlsx")


def test_a_merged_source_gets_all_its_translation_rows():
    rows = [HEADER, [LONG_SOURCE, HALVES[0]], [None, HALVES[1]], PAIRS[0]]
    path = edited_sheet(rows, lambda sheet: sheet.merge_cells("A2:A3"))
    assert read_rows(path) == [[LONG_SOURCE, " ".join(HALVES)], PAIRS[0]]


def test_a_merged_translation_gets_all_its_source_rows():
    rows = [["id", *HEADER], [1, "雨停了，", "It stopped raining and got dark."], [2, "天也黑了。"], [3, *PAIRS[0]]]
    first, second = ParallelText(edited_sheet(rows, lambda sheet: sheet.merge_cells("C2:C3")))
    assert (first.id, first.cells) == ("1", ["雨停了，天也黑了。", "It stopped raining and got dark."])
    assert (second.id, second.cells) == ("3", PAIRS[0])


def test_a_merged_label_joins_no_rows():
    rows = [["document", *HEADER], ["第一章", *PAIRS[0]], [None, *PAIRS[1]]]
    path = edited_sheet(rows, lambda sheet: sheet.merge_cells("A2:A3"))
    assert [(row.document, row.cells) for row in ParallelText(path)] == [("第一章", pair) for pair in PAIRS]


def test_hidden_columns_are_neither_read_nor_exported():
    rows = [[*HEADER, "private", "more"], *([*pair, "He copied this.", "He is weak."] for pair in PAIRS)]
    path = edited_sheet(rows, lambda sheet: sheet.column_dimensions.group("C", "D", hidden=True))
    assert read_rows(path) == PAIRS
    hypotaxis.analyze(path, output="out.csv", jobs=1)
    assert "copied" not in Path("out.csv").read_text("utf-8")


def test_hidden_rows_are_read_only_if_a_filter_hides_them():
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True

    def filter_out(sheet):
        hide(sheet)
        sheet.auto_filter.ref = "A1:B3"
        sheet.auto_filter.add_filter_column(0, [PAIRS[0][0]])

    with pytest.warns(InputWarning, match="1 hidden rows"):
        assert read_rows(edited_sheet([HEADER, *PAIRS], hide)) == PAIRS[:1]
    assert read_rows(edited_sheet([HEADER, *PAIRS], filter_out)) == PAIRS


@pytest.mark.parametrize("inline_strings", [False, True])
def test_raised_and_lowered_text_stays_distinct(inline_strings):
    with xlsxwriter.Workbook("a.xlsx", {"constant_memory": inline_strings}) as book:
        raised, lowered = (book.add_format({"font_script": script}) for script in (1, 2))
        book.add_worksheet().write_rich_string("A1", "Add 10", raised, "5", " drops of H", lowered, "2", "O.")
    assert read_rows(Path("a.xlsx")) == [["Add 10⁵ drops of H₂O."]]


def test_numbers_dates_and_errors():
    path = workbook("a.xlsx", One=[[7, 0.1 + 0.2, date(2024, 3, 1), True, "#N/A", "门"]])
    assert read_sheets(File(path)) == {"One": [(1, ["7", "0.3", "2024-03-01 00:00:00", "True", "", "门"])]}


def test_threads_leave_the_warning_filters_alone():
    path = workbook("a.xlsx", One=PAIRS * 50)
    read_rows(path)  # a library may add a filter when it is imported
    filters = list(warnings.filters)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read_rows, [path] * 16)) == [PAIRS * 50] * 16
    assert warnings.filters == filters


def test_a_text_that_no_cell_holds_is_not_cut():
    with pytest.raises(InputError, match="longer than Excel's limit"):
        hypotaxis.analyze(["Stop." + " " * MAX_CELL_LENGTH + "Go."], output="out.xlsx", jobs=1)
    assert not Path("out.xlsx").exists()
