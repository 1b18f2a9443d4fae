"""What holds for `split` whichever trees the shipped parser gives."""

import json
from pathlib import Path

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis

CLAIM = (
    "1. A clamp, comprising: a base (1; 1a) having a groove; a plate (2), the plate comprising: a pad; and a rib; "
    "and a screw (3) which passes through the plate, wherein the screw is made of brass."
)
CHINESE_CLAIM = "2.根据权利要求1所述的夹具，其特征在于：底座为钢制；压板为铜制。"
PHRASES = ["the fan stops", " when it opens", ", and ", "风扇停了", "1. A fan, comprising: "]
MARKS = ["; ", ". ", *'()" ，。“😀']


def reaches_a_root(units, unit):
    for _ in units:
        if unit["parent"] is None:
            return True
        unit = units[unit["parent"]]
    return False


@given(st.lists(st.sampled_from(PHRASES + MARKS), max_size=30).map("".join))
def test_units_give_back_every_character_and_form_a_tree(text):
    (record,) = hypotaxis.split([text], longest=8)
    units = record["units"]
    assert "".join(unit["text"] for unit in units) == text
    assert sorted(unit["order"] for unit in units) == list(range(len(units)))
    for unit in units:
        assert text[unit["start"] : unit["end"]] == unit["text"]
        assert reaches_a_root(units, unit)


def test_claims_come_out_indented(run, write):
    finished = run("split", write("claims.txt", f"{CLAIM}\n{CHINESE_CLAIM}\n"), "--lines")
    assert finished.out.splitlines() == [
        "1. A clamp, comprising:",
        "    a base (1; 1a) having a groove;",
        "    a plate (2), the plate comprising:",
        "        a pad;",
        "        and a rib;",
        "    and a screw (3) which passes through the plate,",
        "        wherein the screw is made of brass.",
        "",
        "2.根据权利要求1所述的夹具，",
        "    其特征在于：",
        "        底座为钢制；",
        "        压板为铜制。",
        "",
    ]


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_a_claim_whose_elements_are_paragraphs_is_one_claim(write, separator):
    english = ["1. A clamp, comprising:", "a base; and", "a plate, the plate comprising:", "a pad; and", "a rib."]
    chinese = ["2.一种夹具，", "其特征在于，包括：", "(1)底座。", "(2)压板。"]
    paragraphs = [*english, *chinese, "The fan stops."]
    records = hypotaxis.split(write("claims.txt", separator.join(paragraphs)))
    first, second, _ = (record for record in records if record["text"])
    assert first["text"] == separator.join(english)
    assert [unit["text"].strip() for unit in first["units"] + second["units"]] == english + chinese
    assert [unit["parent"] for unit in first["units"]] == [None, 0, 0, 2, 2]
    assert [unit["parent"] for unit in second["units"]] == [None, 0, 1, 1]
    assert second["line"] == 1 + len(english) * len(separator)


def test_the_paragraphs_of_a_claim_in_word_are_joined(tmp_path):
    document = docx.Document()
    for paragraph in "1.一种夹具，包括：", "底座；", "压板。", "2.根据权利要求1所述的夹具，其中所述底座为钢制。":
        document.add_paragraph(paragraph)
    document.save(tmp_path / "claims.docx")
    first, second = hypotaxis.split(tmp_path / "claims.docx")
    assert [unit["role"] for unit in first["units"]] == ["preamble", "element", "element"]
    assert second["text"].startswith("2.")


@pytest.mark.parametrize(
    "lines",
    [
        ["The kit holds:", "a base;", "a plate."],
        ["1. A clamp comprising a base", "The fan stops."],
        ["1. A clamp comprising a base;", "2. The clamp of claim 1, wherein the base is steel."],
    ],
)
def test_other_lines_stay_apart(lines):
    assert [record["text"] for record in hypotaxis.split(lines)] == lines


def test_with_lines_a_claim_is_not_joined():
    assert len(hypotaxis.split(["1. A clamp, comprising:", "a base."], lines=True)) == 2


def test_a_claim_is_not_rewritten():
    (record,) = hypotaxis.split(CLAIM, longest=10, lines=True)
    assert record["sentences"] == [CLAIM]


def test_each_output_keeps_the_lines(run, write):
    path = write("a.txt", f"=1+1 {CLAIM}\n\n{CLAIM}\n")
    assert run("split", path, "-o", "units.jsonl", "-o", "units.csv").code == 0
    records = map(json.loads, Path("units.jsonl").read_text().splitlines())
    assert [record["text"] for record in records] == path.read_text().splitlines()
    assert "'=1+1" in Path("units.csv").read_text("utf-8-sig")
    assert run("split", path, "--sentences").out.count("\n") == 3


def test_units_too_short_to_cut_are_refused():
    with pytest.raises(hypotaxis.InputError, match="8 words or more"):
        hypotaxis.split(CLAIM, longest=7)


def test_the_report_shows_the_units(write, visit):
    hypotaxis.analyze(CLAIM, lines=True, output="report.html")
    page = visit("report.html")
    page.click(".segment summary")
    assert "1\tpreamble\t1. A clamp, comprising:" in page.inner_text(".units")
