import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import hypotaxis
from hypotaxis.evaluation.recognition import area_under_curve, macro_f1
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.classes import CLASSES

EASY, HARD = "学生喜欢音乐。", "校长认为，如果我们上个月在城里买的那些木料没有干透，学生做的椅子就会开裂。"


def test_a_sentence_with_stacked_clauses_is_riskier_than_a_plain_one():
    easy, hard, both = (own["source"] for own in hypotaxis.analyze([EASY, HARD, EASY + HARD]).segments)
    assert (easy["class"], easy["sentences"][0]["spans"]) == ("ordinary", [])
    assert hard["class"] == both["class"] != "ordinary"
    assert easy["risk"] + 0.2 < hard["risk"]
    sizes = [own["counts"]["words"] for own in (easy, hard)]
    assert both["risk"] == pytest.approx(np.average([easy["risk"], hard["risk"]], weights=sizes), abs=1e-3)
    quoted = [[own["text"][s["start"] : s["end"]] for s in own["sentences"][-1]["spans"]] for own in (hard, both)]
    assert quoted[0] == quoted[1] != []


def test_a_class_follows_from_its_flags_and_has_spans_to_show(examples):
    lines = [line for path in examples.glob("*.txt") for line in path.read_text("utf-8").splitlines()]
    for sentence in (own for row in hypotaxis.analyze([*lines, HARD]).segments for own in row["source"]["sentences"]):
        layers = {span["layer"] for span in sentence["spans"]}
        assert sentence["class"] == CLASSES[2 if sentence["cross_lingual"] else sentence["complex"]]
        assert not sentence["cross_lingual"] or 3 in layers
        assert not sentence["complex"] or 0 in layers


def test_the_source_alone_decides_its_class(examples):
    alone, paired = (hypotaxis.analyze(examples / "zh.txt", *more) for more in ([], [examples / "free.txt"]))
    assert [own["source"] for own in alone.segments] == [own["source"] for own in paired.segments]


def test_the_classes_add_up_to_the_whole(examples):
    result = hypotaxis.analyze(examples / "zh.txt", examples / "free.txt")
    classes, whole = result.summary["by_class"].values(), result.summary["translations"][0]["counts"]
    assert {key: sum(own["translations"][0]["counts"][key] for own in classes) for key in whole} == whole
    assert len(classes) > 1
    assert "By class" in str(result)


def test_no_words_no_class_and_a_very_long_sentence_has_one():
    found = [own["source"] for own in hypotaxis.analyze(["", "。", "阀门打开以后水泵就会停止，" * 300]).segments]
    assert [(own["class"] is None, own["risk"] is None) for own in found] == [
        (True, True),
        (True, True),
        (False, False),
    ]
    assert found[1]["sentences"][0]["class"] is None


def test_a_recogniser_checks_its_parser_and_constructions_need_none(write):
    shutil.copytree(load_model().folder, "own")
    config = json.loads(Path("own/recognizer/config.json").read_text())
    write("own/recognizer/config.json", json.dumps(config | {"parser": "another"}))
    with pytest.raises(hypotaxis.InputError, match="learned from another parser"):
        hypotaxis.analyze(HARD, model="own")
    shutil.copytree("own", "bare", ignore=shutil.ignore_patterns("recognizer"))
    result = hypotaxis.analyze(HARD, model="bare")
    source = result.segments[0]["source"]
    assert (source["class"], source["risk"], source["sentences"][0]["complex"]) == (None, None, True)
    assert "no recogniser" in str(result)


def test_the_shipped_recognisers_belong_to_the_shipped_parsers():
    assert all(load_model(name).recognizer for name in ("fast", "accurate"))


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_scikit_learns(seed):
    wanted, found = np.random.default_rng(seed).integers(3, size=(2, 30))
    assert macro_f1(wanted, found) == pytest.approx(100 * f1_score(wanted, found, average="macro"))
    assert area_under_curve(wanted == 2, found) == pytest.approx(roc_auc_score(wanted == 2, found))
