import json
from pathlib import Path

import pytest

import hypotaxis
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.corpus import read_corpus
from hypotaxis.recognition.spans import construction_tags


def test_bad_and_repeated_pairs_are_dropped_and_counted(write):
    pairs = [
        ("学生喜欢音乐。", "Students like music."),
        ("學生喜歡音樂！", "Pupils love music."),
        ("门开了。", ""),
        ("灯灭了。", "灯灭了。"),
        ("政府提高了税率。", "Under warm blankets, my old cat always sleeps soundly."),
    ]
    counts = hypotaxis.label(*zip(*pairs, strict=True), output="c.jsonl")
    dropped = {f"dropped, {why}": 1 for why in ("repeated", "empty", "untranslated", "poorly linked")}
    assert counts == dropped | {"train": 1, "dev": 0, "test": 0, "ordinary": 1, "complex": 0, "cross-lingual": 0}
    assert [row["text"] for row in read_corpus([Path("c.jsonl")])] == ["学生喜欢音乐。"]


def test_a_document_stays_in_one_split_and_spans_come_back_on_the_words(run, write, examples):
    ids = write("ids.txt", "a\nb\nc\nd\ne\nf\na\ne\n")
    run("label", examples / "zh.txt", examples / "literal.txt", "--both", "--document-ids", ids, "-o", "c.jsonl")
    rows = read_corpus([Path("c.jsonl")])
    expected_splits = {"a": "train", "b": "train", "c": "train", "d": "train", "e": "dev", "f": "test"}
    assert {(row["document"], row["split"]) for row in rows} == set(expected_splits.items())
    assert {row["language"] for row in rows} == {"zh", "en"}
    assert "model-labelled" in rows[0]["signature"]
    corpus = ParsedCorpus.of(load_model(), rows)
    assert (corpus.tags[:, :3] == construction_tags(corpus.words)[:, :3]).all()
    assert corpus.tags[:, 3].any()
    scores = json.loads(run("evaluate", "recognizer", "c.jsonl", "--json").out)
    assert (scores["zh"]["sentences"], scores["en"]["sentences"]) == (1, 1)
    done = run("evaluate", "recognizer", "c.jsonl", "--beam", 2)
    assert "Word accuracy" in done.out
    assert "right by definition" in done.err


def test_the_rule_is_right_on_the_trees_that_the_parser_wrote(run, examples):
    run("parse", examples / "zh.txt", "-o", "zh.conllu")
    assert hypotaxis.evaluate_recognizer(Path("zh.conllu"))["rule_f1"] == 100
    assert "By the network" in run("evaluate", "recognizer", "zh.conllu").out


@pytest.mark.parametrize(("line", "message"), [("hello", "line 1: not a labelled"), ('{"format": 2}', "later release")])
def test_another_file_is_no_corpus(line, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        read_corpus([[line]])


@pytest.mark.parametrize(
    ("translation", "ids", "message"),
    [("The door opened.", "a", "one of the input files"), ("", "b", "No pair"), ("The door opened.", " ", "no id")],
)
def test_a_failed_run_spares_the_old_file(write, translation, ids, message):
    old = write("old.txt", "a")
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.label("门开了。", translation, document_ids=old if ids == "a" else [ids], output=old)
    assert old.read_text() == "a"


def test_ids_must_match_the_segments(write):
    with pytest.raises(hypotaxis.InputError, match="2 lines for 1 segments"):
        hypotaxis.label("门开了。", "The door opened.", document_ids=["a", "b"], output="c.jsonl")
