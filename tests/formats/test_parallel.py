import pytest

from hypotaxis import InputError, InputWarning
from hypotaxis.io.parallel import ParallelText

PAIRS = [["门开了。", "The door opened."], ["他说“好”，就走了。", '"Good," he said, and left.']]
PLAIN = "".join("\t".join(pair) + "\n" for pair in PAIRS)
QUOTED = '门开了。,The door opened.\n他说“好”，就走了。,"""Good,"" he said, and left."\n'


def rows(*arguments, **options):
    return [row.cells for row in ParallelText(*arguments, **options)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", PLAIN),
        ("a.txt", PLAIN),
        ("A.TSV", "zh\ten\n" + PLAIN),
        ("a.tsv", "My corpus\n\n原文\t译文\n" + PLAIN.replace("\n", "\n\t\n")),
        (
            "a.tsv",
            "ID\tSOURCE\tTARGET\tscore\n" + "".join(f"s{n}\t{a}\t{b}\t0.{n}\n" for n, (a, b) in enumerate(PAIRS)),
        ),
        ("a.tsv", "target\tsource\n" + "".join(f"{b}\t{a}\n" for a, b in PAIRS)),
        ("a.tsv", QUOTED.replace("。,", "。\t")),
        ("a.tsv", "中文原文\t英文译文\n" + PLAIN),
        ("a.tsv", "Project:\tManual\nSource text (Chinese)\tEnglish (US)\n" + PLAIN),
        ("a.tsv", "file\tRemarks\tzh\ten\n" + "".join(f"w/1\tfine\t{a}\t{b}\n" for a, b in PAIRS)),
        ("a.txt", PLAIN.replace("\t", " ||| ")),
        ("a.csv", "sourceString,targetString\n" + QUOTED),
        ("a.txt", "zh,en\n" + QUOTED),
        ("a.csv", QUOTED.replace("。,", "。, ")),
        ("a.csv", QUOTED),
        ("a.csv", QUOTED.replace("。,", "。;")),
    ],
)
def test_tables_as_people_save_them_read_alike(write, name, content):
    assert rows(write(name, content)) == PAIRS


def test_a_corpus_keeps_its_own_quotation_marks(write):
    content = '“好。”\t"Good."\n他说：\t"He said\n门开了。\tThe door opened."\n'
    assert [row[1] for row in rows(write("a.tsv", content))] == ['"Good."', '"He said', 'The door opened."']


@pytest.mark.parametrize(
    "wanted",
    [
        [["“走吧。", '"Let us go.'], ["雨停了。", "The rain stopped."], ["快走。”", 'Go now."']],
        [["阀", "pressure relief valve"], ["泵", "centrifugal water pump"]],
        [["可编程逻辑控制器", "PLC"], ["中央处理器", "CPU"]],
        [["X射线", "X-ray"], ["电子邮件", "e-mail"]],
        [["日期", "date"], ["状态", "status"]],
    ],
)
def test_no_row_or_column_of_a_bare_table_is_lost(write, wanted):
    assert rows(write("a.tsv", "\n".join(map("\t".join, wanted)))) == wanted


def test_systems_keep_their_columns_whatever_their_names_even_with_no_output(write):
    path = write("a.tsv", "source\tour system\tno context\tlater\n" + "".join(f"{a}\t{b}\t{b}\t\n" for a, b in PAIRS))
    assert ParallelText(path).names == ["source", "our system", "no context", "later"]


@pytest.mark.parametrize(
    ("content", "left"),
    [
        ("".join(f"Ann\t{a}\t{b}\n" for a, b in PAIRS), "column 1"),
        ("".join(f"{a}\t{b}\t{'Licensed to all. ' * 9}\n" for a, b in PAIRS), "column 3"),
        ("source\tzh\ten\n" + "".join(f"the daily news\t{a}\t{b}\n" for a, b in PAIRS), "source"),
    ],
)
def test_a_column_of_text_that_is_left_out_is_named(write, content, left):
    with pytest.warns(InputWarning, match=f"translation of it: {left}"):
        assert rows(write("a.tsv", content)) == PAIRS


def test_commas_and_inch_marks_in_the_text_cut_nothing(write):
    assert rows(write("a.csv", "It opened, slowly.\nIt shut, at last.\n")) == [
        ["It opened, slowly."],
        ["It shut, at last."],
    ]
    assert rows(write("b.csv", QUOTED + '五寸管,a 5" pipe\n')) == [*PAIRS, ["五寸管", 'a 5" pipe']]
    with pytest.raises(InputError, match="line 3: a cell opens with a quotation mark"):
        rows(write("c.csv", QUOTED + '走吧,"Let us go\n' + QUOTED))


def test_columns_are_chosen_by_name_or_number(write):
    path = write("a.tsv", "zh\ten\n" + PLAIN)
    assert rows(path, columns=["EN", 1]) == [pair[::-1] for pair in PAIRS]
    with pytest.raises(InputError, match="no column 'fr'"):
        rows(path, columns=["fr"])


def test_a_row_with_too_many_cells_is_named(write):
    with pytest.raises(InputError, match="line 3: 3 cells"):
        rows(write("a.tsv", PLAIN + "灯\t灭了\tIt went out.\n"))


def test_tabs_in_plain_text_make_no_table(write):
    assert rows(write("a.txt", "1\tThe door opened.\n")) == [["1\tThe door opened."]]


def test_empty_lines_at_the_end_do_not_count_and_those_within_do(write):
    found = rows(write("zh.txt", "门开了。\n\n灯灭了。\n\n\n"), [write("en.txt", "a\nb\nc")])
    assert found == [["门开了。", "a"], ["", "b"], ["灯灭了。", "c"]]


def test_translations_of_one_name_are_told_apart(write):
    files = [write("a/out.txt", "The door."), write("b/out.txt", "A door.")]
    assert ParallelText(write("zh.txt", "门"), files).names == ["zh", "a/out.txt", "b/out.txt"]
    assert ParallelText("门", ["door", "gate"]).names == ["source", "translation", "translation 2"]


def test_a_translation_in_the_source_language_is_warned_of():
    with pytest.warns(InputWarning, match="in Chinese, like the source"):
        ParallelText("门开了。", ["门打开了。"])
