import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import FOUR_PAIRS, LAYOUTS, read_rows, tsv, workbook

from hypotaxis import InputError
from hypotaxis.io.joining import NamedReader, find_order
from hypotaxis.io.reader import Reader, Row
from hypotaxis.pipeline.reading import open_texts

SOURCES, TARGETS = map(list, zip(*FOUR_PAIRS, strict=True))
BY_SYSTEM = [
    ["雨停了。", "Google says the rain stopped.", "DeepL says the rain stopped."],
    ["天黑了。", "Google says it got dark.", "DeepL says it got dark."],
]


def jsonl(ids, texts):
    return "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in zip(ids, texts, strict=True))


@pytest.mark.parametrize("name", ["sheets_order.xlsx", "folder_order"])
def test_columns_are_joined_by_their_headers(name):
    texts = open_texts(LAYOUTS / name)
    assert texts.names == ["source", "Google", "DeepL"]
    assert [row.cells for row in texts] == BY_SYSTEM


def test_files_that_were_joined_may_order_their_columns_otherwise(write):
    parts = [path.read_text("utf-8") for path in sorted((LAYOUTS / "folder_order").iterdir())]
    assert read_rows(write("a.tsv", "".join(parts))) == BY_SYSTEM
    with pytest.raises(InputError, match="line 3: a second header"):
        read_rows(write("a.tsv", parts[0] + parts[1].replace("\tDeepL\t", "\tBing\t")))


def test_one_system_is_never_taken_for_another(write):
    write("systems/a.tsv", tsv([["source", "Google"], *FOUR_PAIRS]))
    write("systems/b.tsv", tsv([["source", "DeepL"], *FOUR_PAIRS]))
    with pytest.raises(InputError, match="unlike columns: source, Google against source, DeepL"):
        read_rows(Path("systems"))


@pytest.mark.parametrize("header", [["原文", "译文"], ["Source", "Translation"], []])
def test_headers_that_name_no_system_may_differ(write, header):
    path = workbook("a.xlsx", One=[["source", "target"], *FOUR_PAIRS], Two=[header, *FOUR_PAIRS])
    assert read_rows(path) == FOUR_PAIRS * 2


def test_each_row_keeps_its_direction():
    assert read_rows(LAYOUTS / "sheets_direction.xlsx") == [FOUR_PAIRS[0], FOUR_PAIRS[1][::-1]]
    texts = open_texts(LAYOUTS / "mixed_direction.tsv")
    assert [row.cells for row in texts] == FOUR_PAIRS[:2] + [pair[::-1] for pair in FOUR_PAIRS[2:]]
    assert [row.cells for row in texts.in_one_direction()] == FOUR_PAIRS


def test_two_directions_are_not_scored_as_one():
    with pytest.raises(InputError, match=r"both directions, as in “The door opened\.”"):
        open_texts(LAYOUTS / "mixed_direction.tsv", references=[[*TARGETS[:2], *SOURCES[2:]]])


@pytest.mark.parametrize("names", [("zh.txt", "sorted_system.tsv"), ("ids_zh.jsonl", "ids_en.jsonl")])
def test_rows_are_joined_by_their_source_or_id(names):
    assert read_rows(*(LAYOUTS / name for name in names)) == FOUR_PAIRS


def test_a_repeated_source_may_be_spaced_otherwise_and_lack_empty_lines(write):
    system = write("a.tsv", tsv([" ".join(source), target] for source, target in FOUR_PAIRS[::-1]))
    assert read_rows(["", *SOURCES], system) == [["", ""], *FOUR_PAIRS]


def test_another_source_is_refused():
    with pytest.raises(InputError, match=r"zh\.txt, line 1: the source “雨停了。” has no row in .*other_source"):
        read_rows(LAYOUTS / "zh.txt", LAYOUTS / "other_source.tsv")


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([1, 2, 3, 4], r"zh\.jsonl, row 1: the id 0 has no partner in en\.jsonl"),
        ([0, 1, 3], "row 3: the id 2 has no partner"),
        ([3, 2, 1, 0, 9], r"en\.jsonl, row 5: the id 9 has no partner"),
        ([1, 1, 2, 3], "row 2: the id 1 is used twice"),
    ],
)
def test_an_id_without_a_partner_is_named(write, ids, message):
    with pytest.raises(InputError, match=message):
        read_rows(write("zh.jsonl", jsonl(range(4), SOURCES)), write("en.jsonl", jsonl(ids, ["It did."] * len(ids))))


def test_ids_of_two_schemes_say_nothing(write):
    source = write("zh.jsonl", jsonl(range(4), SOURCES))
    assert read_rows(source, write("en.jsonl", jsonl(["e4", "e3", "e2", "e1"], TARGETS))) == FOUR_PAIRS


@given(st.permutations(range(8)))
def test_any_order_of_ids_is_undone(ids):
    def named(order):
        return NamedReader("a", Reader(["a"], [Row(line, ["x"], str(key)) for line, key in enumerate(order, 1)]))

    order = find_order(named(range(8)), named(ids), None) or range(8)
    assert [ids[index] for index in order] == list(range(8))


def test_blank_rows_keep_their_places(write):
    expected = [FOUR_PAIRS[0], ["", "It got dark."], ["门开了。", ""], FOUR_PAIRS[3]]
    assert read_rows(LAYOUTS / "blank_zh.xlsx", LAYOUTS / "blank_en.xlsx") == expected
    source = write("zh.csv", '原文\n"雨停了。\n"\n\n门开了。\n他走了。\n')
    assert read_rows(source, LAYOUTS / "blank_en.xlsx") == expected


def test_sheets_of_one_language_are_all_read_and_joined_by_name(write):
    sources, targets = ([[text] for text in texts] for texts in (SOURCES, TARGETS))
    source = workbook("zh.xlsx", One=sources[:1], Two=sources[1:])
    assert read_rows(source, workbook("en.xlsx", Two=targets[1:], One=targets[:1])) == FOUR_PAIRS
    with pytest.raises(InputError, match="'zh' and 'en' have one language each"):
        read_rows(workbook("a.xlsx", zh=sources, en=targets))


def test_a_sheet_that_is_not_translated_yet_is_read(write):
    header = ["原文", "译文"]
    path = workbook("a.xlsx", One=[header, *FOUR_PAIRS], Two=[header, ["灯灭了。"]])
    assert read_rows(path) == [*FOUR_PAIRS, ["灯灭了。", ""]]
