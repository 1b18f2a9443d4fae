from pathlib import Path

import pytest
from reading import PAIRS, read_rows

from hypotaxis import InputError
from hypotaxis.io.format import Content
from hypotaxis.io.writer import group_outputs, writing_rows, writing_text

pytestmark = pytest.mark.usefixtures("write")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt", "a.jsonl", "a.xlsx", "a.tmx"])
def test_rows_of_pairs_read_back(name):
    with writing_rows(name, [], ["id", "zh", "en"], sides=["zh", "en"]) as add:
        for key, (source, target) in zip("ab", PAIRS, strict=True):
            add({"id": key, "zh": source, "en": target})
    assert read_rows(Path(name)) == PAIRS


def test_an_output_takes_the_first_content_that_its_format_holds():
    records, tables = group_outputs(["a.csv", "b.JSONL"], Content.RECORDS, Content.ROWS)
    assert records == [Path("b.JSONL")]
    assert tables == [Path("a.csv")]
    with pytest.raises(InputError, match=r"a\.tmx\. End its name in .*\.csv"):
        group_outputs("a.tmx", Content.ROWS)


def test_text_is_not_written_under_the_suffix_of_another_format():
    with pytest.raises(InputError, match="this command writes CoNLL-U"), writing_text("a.xlsx", [], "CoNLL-U"):
        pass


def test_a_failure_leaves_no_file():
    with pytest.raises(KeyError), writing_rows(["a.csv", "a.xlsx"], [], ["zh"]) as add:
        add({"zh": "门"})
        add({})
    assert not list(Path().iterdir())
