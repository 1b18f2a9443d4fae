"""What holds for `split` whichever trees the shipped parser gives."""

import json
from pathlib import Path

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
