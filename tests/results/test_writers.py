from pathlib import Path

import openpyxl
import pytest
from lxml import etree

import hypotaxis
from hypotaxis.io.parallel import ParallelText


@pytest.mark.parametrize("name", ["r.tmx", "r.jsonl", "r.xlsx", "r.csv"])
def test_exported_segments_read_back(scored_result, texts, write, name):
    scored_result.save(name)
    exported = ParallelText(Path(name))
    assert exported.names[1:] == ["Online-A", "my system", "reference"]
    assert exported.references == ["reference"]
    rows = zip(texts["source"], texts["good"], texts["bad"], texts["good"], strict=True)
    assert [row.cells for row in exported] == [list(row) for row in rows]


def test_a_control_character_does_not_stop_an_export(write):
    with pytest.warns(hypotaxis.InputWarning, match="pair 1"):
        hypotaxis.analyze(["密封\x0b圈", "门"], ["sealing ring", "door"], output="r.tmx")
    assert [seg.text for seg in etree.parse("r.tmx").iter("seg")] == ["密封 圈", "sealing ring", "门", "door"]


def test_text_stays_text_in_a_workbook(write):
    lines = ["=1+1", "{=1+1}", "http://example.org", "007", "<r><t>x</t></r>"]
    hypotaxis.analyze(["门"] * 5, {"=A1": lines}, output="r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    assert [cell.value.strip() for cell in book["Segments"]["C"]] == ["=A1.text", *lines]
    assert not any(cell.data_type == "f" or cell.hyperlink for sheet in book for row in sheet for cell in row)
