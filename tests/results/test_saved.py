import json
from pathlib import Path

import openpyxl
import pytest
from lxml import etree

import hypotaxis
from hypotaxis.io.parallel import ParallelText

SOURCE = ["门开了。", "涂层厚0.35毫米。", "如果木料没有干透，做好的椅子到了春天就会开裂。", "灯灭了。"]
GOOD = [
    "The door opened.",
    "The coating is 0.35 mm thick.",
    "If the wood is not dry, the chairs will crack in spring.",
    "The light went out.",
]
BAD = [
    "The door opened.",
    "The coating is 3.5 mm thick.",
    "If the wood is wet, the finished chairs crack in spring.",
    "",
]


@pytest.fixture(scope="module")
def result():
    return hypotaxis.analyze(SOURCE, {"Online-A": GOOD, "my system": BAD}, reference=GOOD)


@pytest.mark.parametrize("name", ["r.jsonl", "r.parquet"])
def test_a_saved_result_opens_whole_and_makes_the_same_page(result, run, monkeypatch, name):
    result.save([name, "first.html"])
    monkeypatch.delattr("hypotaxis.parsing.engine.Engine.parse")
    assert hypotaxis.report(name) == result
    assert run("report", name).out == Path("first.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("condition", "wanted"),
    [
        ("words > 8", [3]),
        ("numbers OR empty", [2, 4]),
        ("'numbers' in flags", [2]),
        ("numbers in flags and name = 'my system'", [2]),
        ("numbers and name = 'Online-A'", []),
        ("flags", [2, 4]),
        ("not flags", [1, 3]),
        ("name = 'my system' and not numbers", [1, 3, 4]),
        ("chrf < 1", [4]),
        ("Online-A.chrf - `my system.chrf` >= 100", [4]),
        ("my system.empty", [4]),
        ("my system.depth < 99", [1, 2, 3]),
        ("translation.depth = null", [4]),
        ("relative_clause and class != cross-lingual", [3]),
        ("ordinary and not words > 3", [1, 4]),
        ("“门” in text or 1 < line <= 2", [1, 2]),
        ("segment in [1, 4] and length = '1-10'", [1, 4]),
        ("'sentence>unlinked' in became", [4]),
        ("abs(-len(text)) / (line - 1) = 4 / 3", [4]),
    ],
)
def test_conditions(result, condition, wanted):
    assert [own["segment"] for own in hypotaxis.select(result, condition).segments] == wanted


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("dept > 2", "Perhaps depth"),
        ("'omited' in flags", "Perhaps 'omitted'"),
        ("class = 'Complex'", "Perhaps 'complex'"),
        ("depth >", "incomplete"),
        ("", "incomplete"),
        ("__import__('os')", "has no '__import__'"),
        ("text[0]", "may only compare"),
        ("9 ** 9 ** 9", "may only compare"),
        ("text * 999999999", "mixes text with numbers"),
        ("text > 2", "mixes text with numbers"),
        ("len(1, 2)", "may only compare"),
    ],
)
def test_a_wrong_condition_says_why(result, condition, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.select(result, condition)


def test_a_selection_is_a_result_even_if_it_is_empty(result, run):
    result.save("r.jsonl")
    done = run("select", "r.jsonl", "--where", "flags")
    assert ([json.loads(line) for line in done.out.splitlines()], done.err) == (result.segments[1::2], "2 selected\n")
    outputs = [f"none.{kind}" for kind in ("html", "xlsx", "tmx", "csv", "jsonl", "parquet")]
    assert str(hypotaxis.select("r.jsonl", "line > 9", output=outputs)) == "No segments."
    assert all(Path(name).exists() for name in outputs)


def test_what_is_no_result_is_refused(result, write):
    result.save(["r.jsonl", "r.csv", "r.xlsx"])
    lines = Path("r.jsonl").read_text("utf-8")
    hypotaxis.analyze("门", output="other.jsonl")
    write("mixed.jsonl", lines + Path("other.jsonl").read_text("utf-8"))
    write("later.jsonl", lines.replace('"format":1', '"format":2'))
    messages = {
        "r.csv": "not a result",
        "r.xlsx": "not a result",
        "mixed.jsonl": "line 5: a result of another run",
        "later.jsonl": "later release",
    }
    for name, message in messages.items():
        with pytest.raises(hypotaxis.InputError, match=message):
            hypotaxis.report(name)


@pytest.mark.parametrize("name", ["r.tmx", "r.jsonl", "r.xlsx", "r.csv"])
def test_exported_segments_read_back(result, write, name):
    result.save(name)
    texts = ParallelText(Path(name))
    assert texts.references == ["reference"]
    assert ([row.cells for row in texts], texts.names[1:3]) == (
        list(map(list, zip(SOURCE, GOOD, BAD, GOOD, strict=True))),
        ["Online-A", "my system"],
    )


def test_a_control_character_does_not_stop_an_export(write):
    with pytest.warns(hypotaxis.InputWarning, match="pair 1"):
        hypotaxis.analyze(["密封\x0b圈", "门"], ["sealing ring", "door"], output="r.tmx")
    assert [own.text for own in etree.parse("r.tmx").iter("seg")] == ["密封 圈", "sealing ring", "门", "door"]


def test_text_stays_text_in_a_workbook(write):
    lines = ["=1+1", "{=1+1}", "http://example.org", "007", "<r><t>x</t></r>"]
    hypotaxis.analyze(["门"] * 5, {"=A1": lines}, output="r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    assert [cell.value.strip() for cell in book["Segments"]["C"]] == ["=A1.text", *lines]
    assert not any(cell.data_type == "f" or cell.hyperlink for sheet in book for row in sheet for cell in row)


def test_given_links_replace_the_models(run, write):
    write("a.tsv", "学生喜欢音乐。\tStudents like music.\n门开了。\tThe door opened.\n")
    linked = run("align", "a.tsv", "--words").out
    for content in linked.replace("0-0 1-1 2-2", "2-0 1p1 0-2", 1), "2-0 1-1 0-2 3-3\n\n":
        record = hypotaxis.analyze(Path("a.tsv"), links=write("links.txt", content)).segments[0]
        assert (record["translations"][0]["change"]["crossing"], "links:given" in record["signature"]) == (1, True)
    mistakes = {
        "0-0\n": "1 lines for 2 segments",
        "0-9\n\n": "line 1: '0-9' is no link",
        linked.replace("学生", "学 生"): "not the words",
    }
    for content, message in mistakes.items():
        assert message in run("analyze", "a.tsv", "--links", write("links.txt", content)).err


def test_nested_nots_do_not_multiply_with_the_translations():
    result = hypotaxis.analyze("门开了。", *["The door opened."] * 5)
    assert [len(hypotaxis.select(result, "not " * count + "omitted").segments) for count in (40, 41)] == [0, 1]


def test_a_selection_says_so_in_its_page_and_workbook(result, write):
    hypotaxis.select(result, "words < 9", output=["s.html", "s.xlsx", "s.tsv", "s.jsonl"])
    assert hypotaxis.report("s.jsonl").summary["scope"] == "Only a selection from a larger result."
    assert "Only the segments where words &lt; 9." in Path("s.html").read_text("utf-8")
    assert openpyxl.load_workbook("s.xlsx")["Scope"]["A2"].value == "Only the segments where words < 9."
    wanted = [[SOURCE[at], GOOD[at], BAD[at], GOOD[at]] for at in (0, 1, 3)]
    assert [line.split("\t") for line in Path("s.tsv").read_text("utf-8").splitlines()] == wanted


@pytest.mark.parametrize(("condition", "option"), [("chrf < 60", "--reference"), ("not inconsistent", "--glossary")])
def test_what_was_not_measured_cannot_be_selected_by(condition, option):
    with pytest.raises(hypotaxis.InputError, match=f"made without {option}"):
        hypotaxis.select(hypotaxis.analyze(SOURCE, GOOD), condition)
