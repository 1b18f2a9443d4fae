import pytest
from reading import PAIRS, read_rows, sample

from hypotaxis import InputWarning


def test_a_fuzzy_entry_has_no_translation(write):
    path = write("a.po", sample("pairs.po").replace('msgctxt "a"', '#, fuzzy\nmsgctxt "a"'))
    with pytest.warns(InputWarning, match="1 fuzzy"):
        assert read_rows(path) == [["门开了。", ""], PAIRS[1]]


def test_a_line_separator_ends_no_message(write):
    assert read_rows(write("a.po", sample("pairs.po").replace("light went", "light\u2028went"))) == PAIRS
