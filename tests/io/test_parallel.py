import pytest
from reading import PAIRS, read_rows, tsv

from hypotaxis import InputError, InputWarning
from hypotaxis.io.parallel import ParallelText

SOURCES = [source for source, _ in PAIRS]
WITH_TWO_TRANSLATIONS = [[source, target, target] for source, target in PAIRS]


def test_empty_lines_at_the_end_do_not_count_and_those_within_do(write):
    rows = read_rows(write("zh.txt", "门开了。\n\n灯灭了。\n\n\n"), write("en.txt", "a\nb\nc"))
    assert rows == [["门开了。", "a"], ["", "b"], ["灯灭了。", "c"]]


def test_translations_of_one_name_are_told_apart(write):
    files = [write("a/out.txt", "The door."), write("b/out.txt", "A door.")]
    assert ParallelText(write("zh.txt", "门"), files).names == ["zh", "a/out.txt", "b/out.txt"]
    assert ParallelText("门", ["door", "gate"]).names == ["source", "translation", "translation 2"]


def test_a_translation_in_the_source_language_is_refused_in_a_file_and_flagged_in_a_list(write):
    with pytest.raises(InputError, match="b is in Chinese, like the source"):
        ParallelText(write("a.txt", "门开了。"), [write("b.txt", "门打开了。")])
    with pytest.warns(InputWarning, match="in Chinese, like the source"):
        ParallelText("门开了。", ["门打开了。"])


def test_the_file_of_a_translation_may_repeat_the_source(write):
    source = write("zh.txt", "\n".join(SOURCES))
    both_sides = write("ref.tsv", tsv(PAIRS))
    assert read_rows(source, both_sides) == PAIRS
    assert ParallelText(source, references=[both_sides]).references == ["ref"]


def test_references_come_last_or_are_known_by_their_headers(write):
    table = write("a.tsv", tsv([["source", "ref", "mine"], *WITH_TWO_TRANSLATIONS]))
    texts = ParallelText(table, references=[{"second": ["A door.", "A light."]}])
    assert texts.names == ["source", "ref", "mine", "second"]
    assert texts.references == ["ref", "second"]


def test_a_file_of_references_may_name_other_columns_otherwise(write):
    with_system = write("a.tsv", tsv([["source", "mt", "reference"], *WITH_TWO_TRANSLATIONS]))
    assert ParallelText(SOURCES, references=[with_system]).references == ["reference"]
    alone = write("b.tsv", tsv([["source", "reference"], *PAIRS]))
    assert ParallelText(SOURCES, references=[{"mine": alone}]).references == ["mine"]
