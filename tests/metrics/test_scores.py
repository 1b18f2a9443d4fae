import pytest
import sacrebleu

import hypotaxis


def test_pooled_scores_are_sacrebleus(examples):
    literal = (examples / "literal.txt").read_text("utf-8").splitlines()
    free = (examples / "free.txt").read_text("utf-8").splitlines()
    references = [free, [line[: len(line) // 2] for line in literal]]
    result = hypotaxis.analyze(examples / "zh.txt", literal, reference=references)
    assert [side["reference"] for side in result.summary["translations"]] == [False, True, True]

    def check(pooled, lines):
        outputs = [literal[line] for line in lines]
        reference_lines = [[reference[line] for line in lines] for reference in references]
        quality = pooled["translations"][0]["quality"]
        assert quality["bleu"] == sacrebleu.corpus_bleu(outputs, reference_lines).score
        assert quality["chrf"] == sacrebleu.corpus_chrf(outputs, reference_lines).score

    check(result.summary, range(len(literal)))
    lengths = [record["source"]["counts"]["words"] for record in result.segments]
    check(result.summary["by_length"]["11-20"], [line for line, words in enumerate(lengths) if 10 < words <= 20])


def test_chinese_gets_its_own_tokenizer():
    result = hypotaxis.analyze(
        "The valve opens when the pressure is too high.",
        "阀门在压力过高时自动开启。",
        reference="阀门在压力过高时自动关闭。",
    )
    assert result.summary["translations"][0]["quality"]["bleu"] == pytest.approx(75.39, abs=0.005)
    assert "tok=zh" in result.summary["signature"]


def test_empty_lines_keep_their_places_and_count():
    source = ["The door opened.", "It rained.", "The light went out."]
    outputs = ["门开了。", "下雨了。", ""]
    result = hypotaxis.analyze(source, outputs, reference="门开了。\n\n灯灭了。\n")
    translations = [record["translations"][0] for record in result.segments]
    assert [translation["flags"] for translation in translations] == [[], ["no_reference"], ["empty"]]
    assert [translation["quality"]["chrf"] for translation in translations] == [100, None, 0]
    pooled = result.summary["translations"][0]["quality"]["chrf"]
    assert pooled == sacrebleu.corpus_chrf(outputs, [["门开了。", "", "灯灭了。"]]).score


def test_a_system_that_never_wins_has_no_list():
    right = "The belt moves to the left."
    result = hypotaxis.analyze("皮带向左移动。", {"A": "It moves.", "B": right}, reference=right)
    assert result.summary["wins"] == [
        {"a": "A", "b": "B", "count": 0, "segments": []},
        {"a": "B", "b": "A", "count": 1, "segments": [1]},
    ]
    assert hypotaxis.select(result, "A.chrf > B.chrf").segments == []
