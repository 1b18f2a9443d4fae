import textwrap

import pytest

import hypotaxis
from hypotaxis import InputWarning
from hypotaxis.io.layout.wrapped import is_wrapped, join_wrapped

SENTENCES = [
    "The committee met in the old library on Monday and agreed to put off its decision until the spring.",
    "Nobody who had been there could say afterwards why the vote had gone the way that it did that day.",
]
PARAGRAPHS = [" ".join([sentence] * 3) for sentence in SENTENCES]


def test_wrapped_lines_give_the_results_of_paragraphs(write):
    path = write("a.txt", "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in PARAGRAPHS))
    with pytest.warns(InputWarning, match="joined"):
        assert [segment["source"]["text"] for segment in hypotaxis.analyze(path).segments] == PARAGRAPHS
    with pytest.warns(InputWarning, match="joined"):
        records = hypotaxis.split(path)
    assert {record["line"]: record["text"] for record in records} == {1: PARAGRAPHS[0], 7: PARAGRAPHS[1]}
    with pytest.warns(InputWarning, match="joined"):
        assert [sentence.text for sentence in hypotaxis.parse(path)] == [text for text in SENTENCES for _ in range(3)]
    assert len(hypotaxis.analyze(path, lines=True).segments) == 11


def test_headlines_are_not_wrapped_lines(write):
    lines = [f"U.S. Steel Corp. lifts its forecast for plant {number} by 0.25 points" for number in range(10)]
    assert len(hypotaxis.analyze(write("a.txt", "\n".join(lines))).segments) == 10


RULES = [
    "请把车停在门外的空地上",
    "请把书放回原来的架子上",
    "请在离开之前关好门和窗",
    "请不要在走廊里大声说话",
    "请把垃圾扔进绿色的桶里",
    "请在晚上十点以前回宿舍。",
]
ENGLISH_RULES = ["Park your car in the open yard", "Put the books back on the shelf", "Shut the doors when you leave."]


@pytest.mark.parametrize("lines", [RULES, ENGLISH_RULES])
def test_rules_of_one_length_stay_apart(lines):
    assert [paragraph.text for paragraph in join_wrapped(lines)] == lines
    assert not is_wrapped(lines)


def test_chinese_that_is_cut_within_its_words_is_joined():
    text = "去年冬天住在河对岸的那位老木匠把用了四十多年的全部工具都送给了山脚下面那所只有两间教室和三位老师的小学校。"
    lines = textwrap.wrap(text, 13)
    assert is_wrapped(lines)
    assert [paragraph.text for paragraph in join_wrapped(lines)] == [text]
