import json
from pathlib import Path

import pytest

import hypotaxis


@pytest.mark.parametrize("name", ["r.jsonl", "r.parquet"])
def test_a_stored_result_opens_whole_and_makes_the_same_page(scored_result, run, monkeypatch, name):
    scored_result.save([name, "first.html"])
    monkeypatch.delattr("hypotaxis.parsing.engine.Engine.parse")
    assert hypotaxis.report(name) == scored_result
    assert run("report", name).out == Path("first.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
def test_a_format_without_trees_is_refused(scored_result, write, name):
    scored_result.save(name)
    with pytest.raises(hypotaxis.InputError, match="not a result"):
        hypotaxis.report(name)


def test_records_of_two_runs_are_refused(scored_result, write):
    scored_result.save("first.jsonl")
    hypotaxis.analyze("门", output="second.jsonl")
    mixed = write("mixed.jsonl", Path("first.jsonl").read_bytes() + Path("second.jsonl").read_bytes())
    with pytest.raises(hypotaxis.InputError, match="line 5: a result of another run"):
        hypotaxis.report(mixed)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "later release"),
        ({"segment": "one"}, r"line 1, has a value that `analyze` did not write .*\$\.segment"),
        ({"source": {"text": "门"}}, "line 1: not a result"),
    ],
)
def test_a_record_is_checked_against_its_declared_type(scored_result, write, changes, message):
    edited = write("edited.jsonl", json.dumps(scored_result.segments[0] | changes))
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.report(edited)


def test_a_key_that_a_user_added_is_kept(scored_result, write):
    annotated = scored_result.segments[0] | {"comment": "checked"}
    assert hypotaxis.report(write("annotated.jsonl", json.dumps(annotated))).segments == [annotated]
