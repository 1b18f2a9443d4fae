from pathlib import Path

import pytest
from reading import PAIRS, read_rows

from hypotaxis import InputError
from hypotaxis.io.parallel import ParallelText

CHINESE = Path("zh")
ENGLISH = Path("en")


@pytest.fixture(autouse=True)
def folders(write):
    for chapter, (source, target) in zip(["ch2", "ch10"], PAIRS, strict=True):
        write(f"zh/{chapter}.txt", source)
        write(f"en/{chapter}_EN.md", target)
        write(f"both/{chapter}.zh", source)
        write(f"both/{chapter}.en", target)
    write("zh/.DS_Store", b"\0")


def test_folders_pair_their_files_by_name_in_the_order_of_their_numbers():
    texts = ParallelText(CHINESE, [ENGLISH])
    assert texts.names == ["zh", "en"]
    assert [(row.document, row.line, row.cells) for row in texts] == [
        ("ch2.txt", 1, PAIRS[0]),
        ("ch10.txt", 1, PAIRS[1]),
    ]


def test_one_folder_may_hold_both_sides():
    assert read_rows(Path("both")) == PAIRS


def test_beside_one_file_a_folder_holds_its_translations():
    assert ParallelText(CHINESE / "ch2.txt", [ENGLISH]).names == ["ch2", "ch2_EN", "ch10_EN"]


def test_a_missing_translation_is_refused_and_an_empty_one_is_read(write):
    (ENGLISH / "ch2_EN.md").unlink()
    with pytest.raises(InputError, match=r"en has no translation of zh/ch2\.txt"):
        read_rows(CHINESE, ENGLISH)
    write("en/ch2.txt", "")
    assert read_rows(CHINESE, ENGLISH) == [["门开了。", ""], PAIRS[1]]


def test_a_translation_without_a_source_is_refused(write):
    write("en/ch3.txt", "Extra.")
    with pytest.raises(InputError, match=r"ch3\.txt has no counterpart in zh"):
        read_rows(CHINESE, ENGLISH)
