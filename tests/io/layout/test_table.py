import pytest
from reading import read_rows, tsv

from hypotaxis import InputError, InputWarning
from hypotaxis.io.parallel import ParallelText

PAIRS = [["门开了。", "The door opened."], ["他说“好”，就走了。", '"Good," he said, and left.']]
TSV = tsv(PAIRS)
CSV = '门开了。,The door opened.\n他说“好”，就走了。,"""Good,"" he said, and left."\n'


def rows_like(template):
    """Returns a line for each pair, with its `zh`, `en` and `number` filled in."""
    return "".join(template.format(zh=zh, en=en, number=number) + "\n" for number, (zh, en) in enumerate(PAIRS))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", TSV),
        ("a.txt", TSV),
        ("A.TSV", "zh\ten\n" + TSV),
        ("a.tsv", "My corpus\n\n原文\t译文\n" + TSV.replace("\n", "\n\t\n")),
        ("a.tsv", "ID\tSOURCE\tTARGET\tscore\n" + rows_like("s{number}\t{zh}\t{en}\t0.{number}")),
        ("a.tsv", "target\tsource\n" + rows_like("{en}\t{zh}")),
        ("a.tsv", CSV.replace("。,", "。\t")),
        ("a.tsv", "中文原文\t英文译文\n" + TSV),
        ("a.tsv", "原文\tRelease notes\n" + TSV),
        ("a.tsv", "Project:\tManual\nSource text (Chinese)\tEnglish (US)\n" + TSV),
        ("a.tsv", "file\tRemarks\tzh\ten\n" + rows_like("w/1\tfine\t{zh}\t{en}")),
        ("a.txt", rows_like("{zh} ||| {en}")),
        ("a.csv", "sourceString,targetString\n" + CSV),
        ("a.txt", "zh,en\n" + CSV),
        ("a.csv", CSV.replace("。,", "。, ")),
        ("a.csv", CSV),
        ("a.csv", CSV.replace("。,", "。;")),
    ],
)
def test_tables_as_people_save_them_read_alike(write, name, content):
    assert read_rows(write(name, content)) == PAIRS


@pytest.mark.parametrize(
    "table",
    [
        [["“好。”", '"Good."'], ["他说：", '"He said'], ["门开了。", 'The door opened."']],
        [["“走吧。", '"Let us go.'], ["雨停了。", "The rain stopped."], ["快走。”", 'Go now."']],
        [["阀", "pressure relief valve"], ["泵", "centrifugal water pump"]],
        [["可编程逻辑控制器", "PLC"], ["中央处理器", "CPU"]],
        [["X射线", "X-ray"], ["电子邮件", "e-mail"]],
        [["日期", "date"], ["状态", "status"]],
    ],
)
def test_a_bare_table_loses_no_row_column_or_quotation_mark(write, table):
    assert read_rows(write("a.tsv", tsv(table).removesuffix("\n"))) == table


def test_systems_keep_their_columns_whatever_their_names_even_with_no_output(write):
    path = write("a.tsv", "source\tour system\tno context\tlater\n" + rows_like("{zh}\t{en}\t{en}\t"))
    assert ParallelText(path).names == ["source", "our system", "no context", "later"]


@pytest.mark.parametrize(
    ("content", "left_out"),
    [
        (rows_like("Ann\t{zh}\t{en}"), "column 1"),
        (rows_like("{zh}\t{en}\t" + "Licensed to all. " * 9), "column 3"),
        ("source\tzh\ten\n" + rows_like("the daily news\t{zh}\t{en}"), "source"),
    ],
)
def test_a_column_of_text_that_is_left_out_is_named(write, content, left_out):
    with pytest.warns(InputWarning, match=f"4 of 6 pieces of text are in segments. Left out: (the column )?{left_out}"):
        assert read_rows(write("a.tsv", content)) == PAIRS


def test_a_repeated_header_and_a_reviewers_comments_are_no_text(write):
    table = "原文\tReference translation\tReviewer comment\n" + rows_like("{zh}\t{en}\tPlease check the tense here.")
    with pytest.warns(InputWarning, match="Reviewer comment"):
        texts = ParallelText(write("a.tsv", table * 2))
    assert [row.cells for row in texts] == PAIRS * 2
    assert texts.references == ["Reference translation"]


def test_commas_in_prose_cut_nothing(write):
    lines = ["It opened, slowly.", "It shut, at last."]
    assert read_rows(write("a.csv", "\n".join(lines))) == [[line] for line in lines]


def test_tabs_in_plain_text_make_no_table(write):
    assert read_rows(write("a.txt", "1\tThe door opened.\n")) == [["1\tThe door opened."]]


def test_an_inch_mark_opens_no_quotation(write):
    assert read_rows(write("a.csv", CSV + '五寸管,a 5" pipe\n')) == [*PAIRS, ["五寸管", 'a 5" pipe']]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", CSV + '走吧,"Let us go\n' + CSV, "line 3: a cell opens with a quotation mark"),
        ("a.tsv", TSV + "灯\t灭了\tIt went out.\n", "line 3: 3 cells"),
        (
            "a.csv",
            "zh,en\n好。,Well, yes.\n不。,No, no, no.\n是。,Yes, I do, I do, I do.\n",
            "line 2: 3 cells, where the table has 2",
        ),
    ],
)
def test_a_broken_row_is_named(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_rows(write(name, content))


def test_columns_are_chosen_by_name_or_number(write):
    path = write("a.tsv", "zh\ten\n" + TSV)
    assert read_rows(path, columns=["EN", 1]) == [pair[::-1] for pair in PAIRS]
    with pytest.raises(InputError, match="no column 'fr'"):
        read_rows(path, columns=["fr"])
