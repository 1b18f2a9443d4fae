"""Results, labelled corpora and a recogniser that the release stored still open whole.

The archive holds them as commit c66495c wrote them from examples/. The result has a reference, a glossary and a few
indices, and `summary.json` is what that run returned. The recogniser is tiny, and stands on the released parser folder.
"""

import json
import shutil

import openpyxl
import pytest

import hypotaxis
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.recognition.corpus import read_corpus, train_dev_split


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def assert_holds(actual, released):
    """Checks that every released value is still there. A dict may have gained keys."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_holds(actual[key], value)
    elif isinstance(released, list):
        for actual_item, released_item in zip(actual, released, strict=True):
            assert_holds(actual_item, released_item)
    else:
        assert actual == pytest.approx(released)


@pytest.mark.parametrize("name", ["result.jsonl", "result.parquet", "shards"])
def test_a_result_gives_its_records_and_its_summary(released, name):
    result = hypotaxis.report(released / "results" / name)
    assert_holds(result.segments, read_json_lines(released / "results" / "result.jsonl"))
    assert_holds(result.summary, json.loads((released / "results" / "summary.json").read_bytes()))


def test_a_result_is_selected_from_and_written_in_every_format(released, tmp_path):
    outputs = [tmp_path / f"selection.{suffix}" for suffix in ("html", "xlsx", "tmx", "csv", "jsonl", "parquet")]
    selection = hypotaxis.select(released / "results" / "shards", "literal.chrf < 100 and line > 6", output=outputs)
    assert [record["segment"] for record in selection.segments] == [7, 8]
    assert all(path.stat().st_size for path in outputs)
    assert "2 segments" in str(selection)


def test_a_workbook_has_no_column_for_a_measure_that_came_later(released, tmp_path, monkeypatch):
    monkeypatch.setattr("hypotaxis.results.summary.MEASURES", MEASURES | {"later": MEASURES["depth"]})
    hypotaxis.report(released / "results" / "result.jsonl", output=tmp_path / "r.xlsx")
    header = next(openpyxl.load_workbook(tmp_path / "r.xlsx")["Groups"].values)
    assert "depth" in header
    assert "later" not in header


def test_a_labelled_corpus_gives_all_its_sentences(released):
    train_path = released / "corpus" / "train.jsonl"
    dev_path = released / "corpus" / "dev.jsonl"
    train, dev = train_dev_split(read_corpus([train_path, dev_path]))
    assert train == read_json_lines(train_path)
    assert dev == read_json_lines(dev_path)


def test_a_recogniser_gives_the_risk_that_it_gave(released, tmp_path):
    model = shutil.copytree(released / "parser", tmp_path / "model")
    shutil.copytree(released / "recognizer", model / "recognizer")
    source = hypotaxis.analyze("老师打开了门。", model=model).segments[0]["source"]
    assert source["class"] == "ordinary"
    assert source["risk"] == pytest.approx(0.321, abs=0.002)
