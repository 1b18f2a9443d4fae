import pytest

import hypotaxis


@pytest.fixture
def pairs(write):
    return write("pairs.tsv", "学生喜欢音乐。\tStudents like music.\n门开了。\tThe door opened.\n")


def test_given_links_replace_the_models(pairs, run, write):
    with_words = run("align", pairs, "--words").out.replace("0-0 1-1 2-2", "2-0 1p1 0-2", 1)
    links_alone = "2-0 1-1 0-2 3-3\n\n"
    for content in with_words, links_alone:
        record = hypotaxis.analyze(pairs, links=write("links.txt", content)).segments[0]
        assert record["translations"][0]["change"]["crossing"] == 1
        assert "links:given" in record["signature"]


def test_links_that_do_not_fit_the_text_are_refused(pairs, run, write):
    other_words = run("align", pairs, "--words").out.replace("学生", "学 生")
    messages = {
        "0-0\n": "1 lines for 2 segments",
        "0-9\n\n": "line 1: '0-9' is no link",
        other_words: "not the words",
    }
    for content, message in messages.items():
        assert message in run("analyze", pairs, "--links", write("links.txt", content)).err
