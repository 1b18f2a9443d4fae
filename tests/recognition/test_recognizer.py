import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import hypotaxis
from hypotaxis.evaluation.recognition import area_under_curve, macro_f1
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.hard_spans import REASONS
from hypotaxis.recognition.spans import SHIFT_LAYER

EASY = "学生喜欢音乐。"
HARD = "校长认为，如果我们上个月在城里买的那些木料没有干透，学生做的椅子就会开裂。"
IDIOMATIC = "这家老字号的掌柜偷梁换柱，被街坊们戳脊梁骨，最后赔了夫人又折兵。"
EASY_ENGLISH = "The students like music."
HARD_ENGLISH = "Wexcombe, a journeyman southpaw, eked out a split decision after his cornermen botched the weigh-in."


def sources_of(*texts):
    return [record["source"] for record in hypotaxis.analyze(*texts).segments]


def last_spans(source):
    return [source["text"][span["start"] : span["end"]] for span in source["sentences"][-1]["spans"]]


def test_a_sentence_with_stacked_clauses_is_riskier_than_a_simple_one():
    easy, hard = sources_of([EASY, HARD])
    assert easy["class"] == "ordinary"
    assert last_spans(easy) == []
    assert hard["class"] != "ordinary"
    assert easy["risk"] + 0.2 < hard["risk"]


def test_a_segment_has_the_highest_class_and_the_mean_risk_of_its_sentences():
    easy, hard, both = sources_of([EASY, HARD, EASY + HARD])
    assert both["class"] == hard["class"]
    lengths = [easy["counts"]["words"], hard["counts"]["words"]]
    assert both["risk"] == pytest.approx(np.average([easy["risk"], hard["risk"]], weights=lengths), abs=1e-3)
    assert last_spans(both) == last_spans(hard) != []


@pytest.mark.parametrize("texts", [(EASY, IDIOMATIC), (EASY_ENGLISH, HARD_ENGLISH)])
def test_a_harder_sentence_has_more_difficulty_for_each_word(texts):
    easy, hard = (source["difficulty"] / source["counts"]["words"] for source in sources_of(list(texts)))
    assert 0 <= easy < hard


def test_a_segments_difficulty_is_the_sum_of_its_sentences():
    easy, hard, both = sources_of([EASY, HARD, EASY + HARD])
    assert [sentence["difficulty"] for sentence in both["sentences"]] == [easy["difficulty"], hard["difficulty"]]
    assert both["difficulty"] == pytest.approx(easy["difficulty"] + hard["difficulty"])


@pytest.mark.parametrize("text", [EASY + IDIOMATIC, f"{EASY_ENGLISH} {HARD_ENGLISH}"])
def test_hard_spans_are_whole_words_of_their_sentence_in_order(text):
    (source,) = sources_of(text)
    sentence = source["sentences"][-1]
    assert sentence["hard_spans"]
    end = sentence["start"]
    for span in sentence["hard_spans"]:
        assert end <= span["start"] < span["end"] <= sentence["end"]
        assert text[span["start"] : span["end"]].startswith(tuple(sentence["words"]))
        assert text[span["start"] : span["end"]].endswith(tuple(sentence["words"]))
        assert span["reason"] in REASONS
        end = span["end"]


def test_an_idiom_is_marked_as_hard_in_the_table():
    easy, idiomatic = hypotaxis.analyze([EASY, IDIOMATIC]).table()["source.hard_spans"].to_pylist()
    assert not easy
    assert re.search(r"偷梁换柱\w* \(an idiom\)", idiomatic)


def test_a_condition_selects_by_difficulty():
    selected = hypotaxis.select(hypotaxis.analyze([EASY, IDIOMATIC, ""]), "difficulty > 2")
    assert [record["source"]["text"] for record in selected.segments] == [IDIOMATIC]


def test_the_summary_has_the_mean_difficulty_of_the_segments_with_words():
    result = hypotaxis.analyze([EASY, "", HARD])
    easy, _, hard = (record["source"]["difficulty"] for record in result.segments)
    assert result.summary["source"]["difficulty"] == pytest.approx((easy + hard) / 2, abs=1e-3)
    assert "Difficulty" in str(result)


def test_a_class_follows_from_its_flags_and_has_spans_to_show(examples):
    lines = [line for path in examples.glob("*.txt") for line in path.read_text("utf-8").splitlines()]
    sentences = [sentence for source in sources_of([*lines, HARD]) for sentence in source["sentences"]]
    for sentence in sentences:
        layers = {span["layer"] for span in sentence["spans"]}
        if sentence["cross_lingual"]:
            assert sentence["class"] == "cross-lingual"
            assert SHIFT_LAYER in layers
        else:
            assert sentence["class"] == ("complex" if sentence["complex"] else "ordinary")
        if sentence["complex"]:
            assert 0 in layers


def test_the_source_alone_decides_its_class(examples):
    assert sources_of(examples / "zh.txt") == sources_of(examples / "zh.txt", examples / "free.txt")


def test_the_classes_add_up_to_the_whole(examples):
    result = hypotaxis.analyze(examples / "zh.txt", examples / "free.txt")
    totals = result.summary["translations"][0]["counts"]
    by_class = [stratum["translations"][0]["counts"] for stratum in result.summary["by_class"].values()]
    assert len(by_class) > 1
    assert {name: sum(counts[name] for counts in by_class) for name in totals} == totals
    assert "By class" in str(result)


def test_a_segment_without_words_has_no_class():
    empty, punctuation = sources_of(["", "。", EASY])[:2]
    for labelled in empty, punctuation, punctuation["sentences"][0]:
        assert labelled["class"] is None
        assert labelled["risk"] is None
        assert labelled["difficulty"] is None


def test_a_very_long_sentence_has_a_class():
    (source,) = sources_of("阀门打开以后水泵就会停止，" * 300)
    assert source["class"]
    assert source["risk"] is not None
    assert source["difficulty"] > 0


def test_a_recogniser_refuses_another_parser(write):
    shutil.copytree(load_model().folder, "model")
    config_path = Path("model/recognizer/config.json")
    write(config_path, json.dumps(json.loads(config_path.read_text()) | {"parser": "another"}))
    with pytest.raises(hypotaxis.InputError, match="learned from another parser"):
        hypotaxis.analyze(HARD, model="model")


def test_constructions_need_no_recogniser(write):
    shutil.copytree(load_model().folder, "bare", ignore=shutil.ignore_patterns("recognizer"))
    result = hypotaxis.analyze(HARD, model="bare")
    source = result.segments[0]["source"]
    assert source["class"] is None
    assert source["risk"] is None
    assert source["difficulty"] is None
    assert source["sentences"][0]["hard_spans"] == []
    assert source["sentences"][0]["complex"]
    assert "no recogniser" in str(result)


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_the_shipped_recognisers_belong_to_the_shipped_parsers(name):
    assert load_model(name).recognizer


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_scikit_learns(seed):
    gold, predicted = np.random.default_rng(seed).integers(3, size=(2, 30))
    assert macro_f1(gold, predicted) == pytest.approx(100 * f1_score(gold, predicted, average="macro"))
    assert area_under_curve(gold == 2, predicted) == pytest.approx(roc_auc_score(gold == 2, predicted))
