import csv
import json
from pathlib import Path

import pyarrow.parquet
import pytest
from building import conllu

import hypotaxis
from hypotaxis.metrics.indicators import edit_distance
from hypotaxis.pipeline.loading import Model
from hypotaxis.results import writers


@pytest.fixture
def texts(examples):
    return [examples / name for name in ("zh.txt", "literal.txt", "free.txt")]


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def test_a_free_translation_changes_more_than_a_literal_one(texts):
    literal, free = (side["change"] for side in hypotaxis.analyze(*texts).summary["translations"])
    assert literal["reconstruction_cost"] < free["reconstruction_cost"]
    assert literal["coverage"] > free["coverage"]
    assert literal["crossing"] < free["crossing"]


def test_the_true_translation_costs_less_than_another_sentence(texts):
    lines = texts[1].read_text("utf-8").splitlines()
    for segment in hypotaxis.analyze(texts[0], {"true": lines, "other": lines[1:] + lines[:1]}).segments:
        true, other = (side["change"] for side in segment["translations"])
        assert true["reconstruction_cost"] < other["reconstruction_cost"]
        assert true["coverage"] > other["coverage"] + 0.2


def test_the_summary_pools_counts(texts):
    result = hypotaxis.analyze(*texts)
    segment_counts = [segment["translations"][1]["counts"] for segment in result.segments]
    kept_arcs = sum(counts["kept_arcs"] for counts in segment_counts)
    pooled = kept_arcs / sum(counts["group_arcs"] for counts in segment_counts)
    assert result.summary["translations"][1]["change"]["consistency"] == pooled
    assert result.summary["translations"][1]["change"]["sentence_ratio"] == 10 / 9
    assert f"{pooled:.3f}" in str(result)


def test_chunks_change_nothing(texts, monkeypatch):
    whole = hypotaxis.analyze(*texts)
    seen = []
    monkeypatch.setattr(Model, "chunk", 1)
    assert hypotaxis.analyze(*texts, progress=lambda *state: seen.append(state)) == whole
    assert seen == [(done, 8) for done in range(9)]


def test_sentences_slice_the_untouched_text():
    source = hypotaxis.analyze([" 門開了。　燈滅了。 "]).segments[0]["source"]
    sliced = [source["text"][sentence["start"] : sentence["end"]] for sentence in source["sentences"]]
    assert sliced == ["門開了。", "燈滅了。"]


def test_odd_segments_are_flagged_and_kept():
    source = ["门开了。", "", "★★滤芯很耐用(^_^)", "灯灭了。", "", "水开了。"]
    result = hypotaxis.analyze(source, ["The door opened.", "Extra words.", "", "灯灭了。", "", "The water boiled."])
    sides = [segment["translations"][0] for segment in result.segments]
    assert [side["flags"] for side in sides] == [[], ["no_source"], ["empty"], ["untranslated"], [], []]
    assert (sides[2]["change"]["coverage"], sides[2]["change"]["sentence_ratio"]) == (0, 0)
    assert sides[2]["change"]["reconstruction_cost"] == 1
    assert set(sides[4]["change"].values()) == {None}
    assert result.summary["translations"][0]["flags"] == {"no_source": 1, "empty": 1, "untranslated": 1}


def test_a_segment_past_the_edit_distance_limit_says_why(monkeypatch):
    monkeypatch.setattr(edit_distance, "MAX_WORDS", 2)
    (side,) = hypotaxis.analyze("学生喜欢音乐。", "Students like music.").segments[0]["translations"]
    assert (side["change"]["reconstruction_cost"], side["flags"]) == (None, ["no_edit_distance"])


def test_given_trees_are_measured_as_they_are(write):
    source = write("zh.conllu", conllu("学生/2/dep 喜欢/3/dep 音乐/0/root"))
    segment = hypotaxis.analyze(source, "Students like music.").segments[0]
    assert segment["source"]["measures"]["depth"] == 3 / 2
    assert segment["translations"][0]["links"] == [[0, 0], [1, 1], [2, 2]]
    assert "trees:mixed" in segment["signature"]


def test_parsed_files_give_the_measures_of_their_text(texts, write):
    for text in texts:
        hypotaxis.parse(text, output=f"{text.stem}.conllu")
    parsed = hypotaxis.analyze(*(Path(f"{text.stem}.conllu") for text in texts))
    assert parsed.summary["translations"] == hypotaxis.analyze(*texts).summary["translations"]


def test_the_three_formats_hold_the_same_values(texts, write, monkeypatch):
    monkeypatch.setattr(Model, "chunk", 1)
    monkeypatch.setattr(writers, "ROW_GROUP", 3)
    result = hypotaxis.analyze(*texts, output=["r.jsonl", "r.CSV", "r.parquet"])
    assert read_jsonl("r.jsonl") == result.segments
    table = result.table()
    assert pyarrow.parquet.read_table("r.parquet").drop_columns("record") == table
    assert table["free.crossing"].to_pylist() == [
        segment["translations"][1]["change"]["crossing"] for segment in result.segments
    ]
    with Path("r.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file)) == [
            {key: "" if value is None else str(value) for key, value in row.items()} for row in table.to_pylist()
        ]


def test_a_first_chunk_of_nulls_keeps_the_column_types(write, monkeypatch):
    monkeypatch.setattr(Model, "chunk", 1)
    hypotaxis.analyze(["", "学生喜欢音乐。"], output="r.parquet")
    table = pyarrow.parquet.read_table("r.parquet", columns=["source.language", "source.depth"])
    assert table.to_pydict() == {"source.language": [None, "zh"], "source.depth": [None, 1.0]}


def test_text_stays_text_in_every_file(write):
    lines = ["=SUM(A1:A9)", " @home", "one\u2028two\x85three"]
    result = hypotaxis.analyze(["门", "门", "门"], {"+x": lines})
    result.save(["r.csv", "r.jsonl"])
    with Path("r.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["'+x.text"] for row in csv.DictReader(file)] == ["'=SUM(A1:A9)", "' @home", lines[2]]
    assert [record["translations"][0]["text"] for record in read_jsonl("r.jsonl")] == lines


def test_a_result_is_not_saved_over_its_input(write):
    result = hypotaxis.analyze(write("in.csv", "门开了。,The door opened.\n"))
    with pytest.raises(hypotaxis.InputError, match="one of the input files"):
        result.save("in.csv")


def test_each_item_of_a_list_gets_a_result():
    assert len(hypotaxis.analyze(["门开了。", ""], ["The door opened.", ""]).segments) == 2
    assert hypotaxis.align("", "Hello.")[0].links == hypotaxis.parse("") == []
    assert "Words" in str(hypotaxis.analyze(""))


@pytest.mark.parametrize("texts", [({"zh": ["门"]},), (["门"], None), ([None],), ([],), ("门".encode(),)])
def test_what_is_no_text_is_refused(texts):
    with pytest.raises(hypotaxis.InputError, match="Give "):
        hypotaxis.analyze(*texts)


def test_unspaced_chinese_is_not_taken_for_tokenised_in_silence():
    with pytest.raises(hypotaxis.InputError, match="no spaces"):
        hypotaxis.parse("学生喜欢音乐。", pretokenized=True)


def test_a_run_that_is_stopped_leaves_the_old_file_and_no_other(write):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    write("r.parquet", "old")
    with pytest.raises(KeyboardInterrupt):
        hypotaxis.analyze("门开了。", output=["r.parquet", "r.csv"], progress=stop)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"r.parquet": "old"}
