import textwrap

import pytest

import hypotaxis
from hypotaxis import InputWarning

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
    with pytest.warns(InputWarning, match="each is taken alone"):
        hypotaxis.parse(path)
    assert len(hypotaxis.analyze(path, lines=True).segments) == 11


def test_headlines_are_not_wrapped_lines(write):
    lines = [f"U.S. Steel Corp. lifts its forecast for plant {number} by 0.25 points" for number in range(10)]
    assert len(hypotaxis.analyze(write("a.txt", "\n".join(lines))).segments) == 10
