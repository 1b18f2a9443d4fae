import json
from pathlib import Path

import openpyxl
import pytest

import hypotaxis


@pytest.mark.parametrize(
    ("condition", "segments"),
    [
        ("words > 8", [3]),
        ("numbers OR empty", [2, 4]),
        ("'numbers' in flags", [2]),
        ("numbers in flags and name = 'my system'", [2]),
        ("numbers and name = 'Online-A'", []),
        ("flags", [2, 4]),
        ("flags = numbers", [2]),
        ("not flags", [1, 3]),
        ("name = 'my system' and not numbers", [1, 3, 4]),
        ("chrf < 1", [4]),
        ("Online-A.chrf - `my system.chrf` >= 100", [4]),
        ("my system.empty", [4]),
        ("my system.depth < 99", [1, 2, 3]),
        ("translation.depth = null", [4]),
        ("relative_clause and class != cross-lingual", [3]),
        ("ordinary and not len(text) > 4", [1, 4]),
        ("“门” in text or 1 < line <= 2", [1, 2]),
        ("segment in [1, 4] and length = '1-10'", [1, 4]),
        ("'sentence>unlinked' in became", [4]),
        ("abs(-len(text)) / (line - 1) = 4 / 3", [4]),
    ],
)
def test_a_condition_selects_its_segments(scored_result, condition, segments):
    selection = hypotaxis.select(scored_result, condition)
    assert [record["segment"] for record in selection.segments] == segments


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
def test_a_wrong_condition_says_why(scored_result, condition, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.select(scored_result, condition)


@pytest.mark.parametrize(("condition", "option"), [("chrf < 60", "--reference"), ("not glossary", "--glossary")])
def test_what_was_not_measured_cannot_be_selected_by(texts, condition, option):
    result = hypotaxis.analyze(texts["source"], texts["good"])
    with pytest.raises(hypotaxis.InputError, match=f"made without {option}"):
        hypotaxis.select(result, condition)


def test_nested_nots_do_not_multiply_with_the_translations():
    result = hypotaxis.analyze("门开了。", *["The door opened."] * 5)
    assert len(hypotaxis.select(result, "not " * 40 + "omitted").segments) == 0
    assert len(hypotaxis.select(result, "not " * 41 + "omitted").segments) == 1


def test_the_command_prints_the_selected_records(scored_result, run):
    scored_result.save("r.jsonl")
    finished = run("select", "r.jsonl", "--where", "flags")
    assert [json.loads(line) for line in finished.out.splitlines()] == scored_result.segments[1::2]
    assert finished.err == "2 selected\n"


def test_an_empty_selection_is_written_in_every_format(scored_result, write):
    scored_result.save("r.jsonl")
    outputs = [f"none.{suffix}" for suffix in ("html", "xlsx", "tmx", "csv", "jsonl", "parquet")]
    assert str(hypotaxis.select("r.jsonl", "line > 9", output=outputs)) == "No segments."
    assert all(Path(name).exists() for name in outputs)


def test_a_selection_says_so_in_its_page_and_workbook(scored_result, texts, write):
    hypotaxis.select(scored_result, "words < 9", output=["s.html", "s.xlsx", "s.tsv", "s.jsonl"])
    assert hypotaxis.report("s.jsonl").summary["scope"] == "Only a selection from a larger result."
    assert "Only the segments where words &lt; 9." in Path("s.html").read_text("utf-8")
    assert openpyxl.load_workbook("s.xlsx")["Scope"]["A2"].value == "Only the segments where words < 9."
    rows = [line.split("\t") for line in Path("s.tsv").read_text("utf-8").splitlines()]
    assert rows == [[texts[name][line] for name in ("source", "good", "bad", "good")] for line in (0, 1, 3)]
