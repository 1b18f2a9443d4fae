import pytest
import sacrebleu

import hypotaxis


def test_pooled_scores_are_sacrebleus(examples):
    source, literal, free = (
        (examples / name).read_text("utf-8").splitlines() for name in ("zh.txt", "literal.txt", "free.txt")
    )
    references = [free, [line[: len(line) // 2] for line in literal]]
    result = hypotaxis.analyze(source, literal, reference=references)
    for stratum in result.summary, result.summary["by_length"]["11-20"]:
        chosen = [
            at
            for at, own in enumerate(result.segments)
            if stratum is result.summary or 10 < own["source"]["counts"]["words"] <= 20
        ]
        ours, *theirs = ([lines[at] for at in chosen] for lines in (literal, *references))
        quality = stratum["translations"][0]["quality"]
        assert quality["bleu"] == sacrebleu.corpus_bleu(ours, theirs).score
        assert quality["chrf"] == sacrebleu.corpus_chrf(ours, theirs).score
    assert [side["reference"] for side in result.summary["translations"]] == [False, True, True]


def test_chinese_gets_its_own_tokenizer():
    result = hypotaxis.analyze(
        "The valve opens when the pressure is too high.",
        "阀门在压力过高时自动开启。",
        reference="阀门在压力过高时自动关闭。",
    )
    assert result.summary["translations"][0]["quality"]["bleu"] == pytest.approx(75.39, abs=0.005)
    assert "tok=zh" in result.summary["signature"]


def test_empty_lines_keep_their_places_and_count():
    source, outputs = ["The door opened.", "It rained.", "The light went out."], ["门开了。", "下雨了。", ""]
    result = hypotaxis.analyze(source, outputs, reference="门开了。\n\n灯灭了。\n")
    sides = [own["translations"][0] for own in result.segments]
    assert [(side["flags"], side["quality"]["chrf"]) for side in sides] == [
        ([], 100),
        (["no_reference"], None),
        (["empty"], 0),
    ]
    assert (
        result.summary["translations"][0]["quality"]["chrf"]
        == sacrebleu.corpus_chrf(outputs, [["门开了。", "", "灯灭了。"]]).score
    )


def test_a_system_that_never_wins_has_no_list():
    right = "The belt moves to the left."
    result = hypotaxis.analyze("皮带向左移动。", {"A": "It moves.", "B": right}, reference=right)
    assert result.summary["wins"] == [
        {"a": "A", "b": "B", "count": 0, "segments": []},
        {"a": "B", "b": "A", "count": 1, "segments": [1]},
    ]
    assert hypotaxis.select(result, "A.chrf > B.chrf").segments == []
