"""Layouts in which people keep their texts."""

import textwrap
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import hypotaxis
from hypotaxis import InputError, InputWarning
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.io.parallel import ParallelText

PAIRS = [["门开了。", "The door opened."], ["灯灭了。", "The light went out."], ["雨停了。", "The rain stopped."]]
PROSE = [
    "The committee met in the old library on Monday and agreed to put off its decision until the spring. " * 3,
    "Nobody who had been there could say afterwards why the vote had gone the way that it did that day. " * 3,
]
pytestmark = pytest.mark.usefixtures("write")


def rows(*given, **options):
    return [row.cells for row in ParallelText(given[0], given[1:], **options)]


def tabbed(table):
    return "".join("\t".join(row) + "\n" for row in table)


def word(paragraphs, table=()):
    """A paragraph is a text, or a text with its list and level."""
    document = docx.Document()
    kinds = ("decimal", "%1."), ("lowerLetter", "(%2)"), ("upperRoman", "%1.%3"), ("chineseCounting", "%4、")
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="{14 if at > 1 else 1}"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (kind, text) in enumerate(kinds)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'))
    lists = {name: numbering.add_num(90) for name in ("first", "continued", "restarted")}
    lists["restarted"].add_lvlOverride(0).add_startOverride(1)
    for text, *place in ([own] if isinstance(own, str) else own for own in paragraphs):
        paragraph = document.add_paragraph(text, place[0] if len(place) == 1 else None)
        if len(place) == 2:
            number = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            number.get_or_add_numId().val, number.get_or_add_ilvl().val = lists[place[0]].numId, place[1]
    for row, texts in zip(document.add_table(len(table), 2).rows, table, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    document.save("a.docx")
    return Path("a.docx")


def test_paragraphs_get_the_numbers_that_word_shows():
    places = [("first", 0), ("first", 1), ("first", 1), ("continued", 0), ("first", 1), ("first", 2), ("first", 3)]
    places += [("restarted", 0), ("restarted", 0), ("List Number",), ("List Number",), ("List Bullet",)]
    wanted = "1. x|(a) x|(b) x|2. x|(a) x|2.XIV x|十四、 x|1. x|2. x|1. x|2. x|x"
    path = word([("x", *own) for own in places])
    assert "|".join(own["text"] for own in hypotaxis.split(path)) == wanted
    assert rows(path) == [["x"]] * len(places)


def test_a_lists_numbers_are_no_part_of_a_term():
    found = read_glossary(word([("阀门 = valve", "first", 3), "2. 水泵 = pump"]))
    assert set(found.terms) == {"阀门", "水泵", "valve", "pump"}


@pytest.mark.parametrize("between", ["\n", "", " "])
def test_a_paragraph_may_hold_a_text_and_its_translation(between):
    assert rows(word([between.join(pair) for pair in PAIRS])) == PAIRS


def test_text_beside_a_table_is_not_dropped_in_silence():
    with pytest.warns(InputWarning, match="left out: 1"):
        assert rows(word(["对照表", "天黑了。"], PAIRS)) == PAIRS


def test_a_translations_file_may_repeat_the_source(write):
    source, both = write("zh.txt", tabbed(row[:1] for row in PAIRS)), write("ref.tsv", tabbed(PAIRS))
    assert rows(source, both) == PAIRS
    assert ParallelText(source, [], [both]).references == ["ref"]
    with pytest.warns(InputWarning, match="another source"):
        assert rows(["天黑了。"] * 3, both) == [["天黑了。", own] for _, own in PAIRS]


def test_a_repeated_header_and_a_reviewers_comments_are_no_text(write):
    header = ["原文", "Reference translation", "Reviewer comment"]
    body = [[*pair, "Please check the tense here."] for pair in PAIRS]
    with pytest.warns(InputWarning, match="Reviewer comment"):
        texts = ParallelText(write("a.tsv", tabbed([header, *body, header, *body])))
    assert ([row.cells for row in texts], texts.references) == (PAIRS * 2, ["Reference translation"])


def test_the_only_translation_is_one_under_any_header(write):
    assert rows(write("a.tsv", tabbed([["原文", "Release notes"], *PAIRS]))) == PAIRS


def test_a_file_of_references_may_name_other_columns_otherwise(write):
    both = write("b.tsv", tabbed([["source", "mt", "reference"], *([*row, row[1]] for row in PAIRS)]))
    assert ParallelText([row[0] for row in PAIRS], [], [both]).references == ["reference"]
    one = write("c.tsv", tabbed([["source", "reference"], *PAIRS]))
    assert ParallelText([row[0] for row in PAIRS], [], [{"mine": one}]).references == ["mine"]


def test_headlines_are_not_wrapped_lines(write):
    lines = [f"U.S. Steel Corp. lifts its forecast for plant {at} by 0.25 points" for at in range(10)]
    assert len(hypotaxis.analyze(write("a.txt", "\n".join(lines))).segments) == 10


def test_bare_commas_in_a_csv_are_named(write):
    with pytest.raises(InputError, match="line 2: 3 cells, where the table has 2"):
        rows(write("a.csv", "zh,en\n好。,Well, yes.\n不。,No, no, no.\n是。,Yes, I do, I do, I do.\n"))


def test_a_glossary_takes_the_full_name_before_its_abbreviation(write):
    table = [["中文", "缩写", "英文全称"], ["印刷电路板", "PCB", "printed circuit board"]]
    assert "printed circuit board" in read_glossary(write("g.tsv", tabbed(table))).terms


def test_lines_that_take_turns_are_named(write):
    with pytest.warns(InputWarning, match="take turns"):
        hypotaxis.analyze(write("a.txt", "".join(f"{a}\n{b}\n" for a, b in PAIRS * 2)))


def test_wrapped_lines_give_the_results_of_paragraphs(write):
    clean = [own.strip() for own in PROSE]
    wrapped = write("a.txt", "\n\n".join(textwrap.fill(own, 70) for own in clean))
    with pytest.warns(InputWarning, match="joined"):
        assert [own["source"]["text"] for own in hypotaxis.analyze(wrapped).segments] == clean
    with pytest.warns(InputWarning, match="joined"):
        assert [(own["line"], own["text"]) for own in hypotaxis.split(wrapped)] == [(1, clean[0]), (7, clean[1])]
    with pytest.warns(InputWarning, match="each is taken alone"):
        hypotaxis.parse(wrapped)
    assert len(hypotaxis.analyze(wrapped, lines=True).segments) == 11


def test_a_name_in_another_encoding_is_refused():
    with pytest.raises(InputError, match=r"The name a\?\.txt is not in this system's encoding"):
        hypotaxis.analyze(Path("a\udcd6.txt"), output="r.jsonl")
