from pathlib import Path

import docx
import pytest
from reading import PAIRS, read_rows

LONG_SOURCE = "雨停了，天也黑了，大家还不肯回家。"
HALVES = ["The rain stopped and it got dark.", "Still nobody wanted to go home."]


@pytest.mark.usefixtures("write")
def test_a_merged_source_gets_all_its_translation_rows():
    document = docx.Document()
    table = document.add_table(4, 2)
    table.cell(1, 0).merge(table.cell(2, 0))
    for row, texts in zip(table.rows, [PAIRS[0], *([LONG_SOURCE, half] for half in HALVES), PAIRS[1]], strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save("a.docx")
    assert read_rows(Path("a.docx")) == [PAIRS[0], [LONG_SOURCE, " ".join(HALVES)], PAIRS[1]]
