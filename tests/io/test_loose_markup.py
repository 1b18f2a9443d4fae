from pathlib import Path

import pytest
from reading import read_rows, tsv
from toy_translator import use_toy_translator

import hypotaxis

MARKED = [
    ["汤姆说他不知道。", "Tom said he didn&apos;t know &quot;why&quot;."],
    ["雨停了。", "The <b>rain</b> stopped."],
]
SHOWN = [["汤姆说他不知道。", 'Tom said he didn\'t know "why".'], ["雨停了。", "The rain stopped."]]


def test_tags_and_entities_are_no_words_in_a_table_or_in_lines(write):
    assert read_rows(write("a.tsv", tsv(MARKED))) == SHOWN
    sources, targets = ("\n".join(side) for side in zip(*MARKED, strict=True))
    assert read_rows(write("zh.txt", sources), write("en.txt", targets)) == SHOWN


@pytest.mark.parametrize("text", ["  If a < b & b < c, use <b>.", "R&D&notes; AT&T; more"])
def test_text_that_only_looks_like_markup_stays(write, text):
    assert read_rows(write("a.txt", f"{text}\nA &amp; B")) == [[text], ["A & B"]]


def test_a_page_is_unescaped_once(write):
    assert read_rows(write("a.html", "<p>Write &amp;lt; for &lt;b>it&lt;/b>.")) == [["Write &lt; for <b>it</b>."]]


def test_clean_writes_the_markup_back(write):
    allowed = "omitted,added,misaligned,placeholders"
    hypotaxis.clean(write("a.tsv", tsv(MARKED)), output="b.tsv", allow=allowed, jobs=1)
    assert Path("b.tsv").read_text("utf-8") == tsv(MARKED)


def test_translate_keeps_the_tags_of_plain_text(write, monkeypatch):
    use_toy_translator(monkeypatch)
    assert hypotaxis.translate(write("a.txt", "关闭<b>阀门</b>。"), jobs=1) == ["Close the <b>valve</b>."]
