import zipfile
from pathlib import Path
from typing import NamedTuple

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reading import PAIRS, read_rows

import hypotaxis
from hypotaxis import InputWarning
from hypotaxis.io.glossaries import read_glossary

PATH = Path("a.docx")
LIST_ID = 90
LIST_LEVELS = [  # each one's first number, style and template
    (1, "decimal", "%1."),
    (1, "lowerLetter", "(%2)"),
    (14, "upperRoman", "%1.%3"),
    (14, "chineseCounting", "%4、"),
]
pytestmark = pytest.mark.usefixtures("write")


class ListItem(NamedTuple):
    list_name: str  # `first`, `continued`, `restarted`, or a style that has a list
    depth: int = 0
    text: str = "x"


def word_document(paragraphs, table=()):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    if table:
        grid = document.add_table(len(table), len(table[0]))
        for row, texts in zip(grid.rows, table, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    document.save(PATH)
    return PATH


def numbered_document(items):
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{template}"/></w:lvl>'
        for depth, (start, style, template) in enumerate(LIST_LEVELS)
    )
    definition = f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{LIST_ID}">{levels}</w:abstractNum>'
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(definition))
    lists = {name: numbering.add_num(LIST_ID) for name in ("first", "continued", "restarted")}
    lists["restarted"].add_lvlOverride(0).add_startOverride(1)
    for item in items:
        if item.list_name in lists:
            reference = document.add_paragraph(item.text)._p.get_or_add_pPr().get_or_add_numPr()
            reference.get_or_add_numId().val = lists[item.list_name].numId
            reference.get_or_add_ilvl().val = item.depth
        else:
            document.add_paragraph(item.text, style=item.list_name)
    document.save(PATH)
    return PATH


def raw_document(body):
    with zipfile.ZipFile(PATH, "w") as archive:
        xml = f'<w:document xmlns:w="w" xmlns:m="m"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", xml)
    return PATH


def test_a_table_of_pairs():
    table = [["ID", "Chinese (PRC)", "English (United States)"], ["1", *PAIRS[0]], ["2", *PAIRS[1]]]
    assert read_rows(word_document(["Review"], table)) == PAIRS


def test_text_beside_a_table_is_not_dropped_in_silence():
    with pytest.warns(InputWarning, match="sentences beside the tables"):
        assert read_rows(word_document(["对照表", "天黑了。"], PAIRS)) == PAIRS


def test_a_row_that_starts_late_keeps_its_columns():
    def cells(*texts):
        return "".join(f"<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>" for text in texts)

    table = f"""<w:tbl>
        <w:tr>{cells("1", *PAIRS[0])}</w:tr>
        <w:tr>{cells("2", *PAIRS[0])}</w:tr>
        <w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{cells(*PAIRS[1])}</w:tr>
    </w:tbl>"""
    assert read_rows(raw_document(table)) == [PAIRS[0], *PAIRS]


def test_paragraphs_may_take_turns_singly_or_in_runs():
    sources, targets = zip(*PAIRS, strict=True)
    assert read_rows(word_document([*PAIRS[0], "", *PAIRS[1]])) == PAIRS
    assert read_rows(word_document([*sources, *targets])) == PAIRS


def test_a_paragraph_without_a_counterpart_shifts_no_others():
    title = "A title in English alone"
    long_pair = ["雨停了，大家还是不肯回家。", "The rain stopped, and still nobody would go home."]
    rows = read_rows(word_document([title, *PAIRS[0], *long_pair, "水开了。", "NA", *PAIRS[1]]))
    assert rows == [PAIRS[0], long_pair, ["水开了。", ""], PAIRS[1]]


def test_one_english_paragraph_makes_no_pairs():
    paragraphs = ["门开了。", "灯灭了。", "水开了。", "Windows"]
    assert read_rows(word_document(paragraphs)) == [[text] for text in paragraphs]


@pytest.mark.parametrize("separator", ["\n", "", " "])
def test_a_paragraph_may_hold_a_text_and_its_translation(separator):
    assert read_rows(word_document(map(separator.join, PAIRS))) == PAIRS


def test_raised_and_lowered_text_stays_distinct():
    document = docx.Document()
    paragraph = document.add_paragraph()
    for marked in ["10", "^-", "^5", " H", "_2", "O 2", "^1.5", " 1", "^st"]:
        font = paragraph.add_run(marked.lstrip("^_")).font
        if marked.startswith("^"):
            font.superscript = True
        elif marked.startswith("_"):
            font.subscript = True
    document.save(PATH)
    assert read_rows(PATH) == [["10⁻⁵ H₂O 2^(1.5) 1st"]]


def test_tracked_changes_are_accepted_and_tags_are_no_words():
    paragraph = """<w:p>
        <w:r><w:t>门</w:t></w:r>
        <w:del><w:r><w:t>关</w:t></w:r></w:del>
        <w:ins><w:r><w:t>开了。</w:t></w:r></w:ins>
        <w:r><w:rPr><w:rStyle w:val="Tag"/></w:rPr><w:t>&lt;1/></w:t></w:r>
    </w:p>"""
    assert read_rows(raw_document(paragraph)) == [["门开了。"]]


def test_symbols_equations_and_hidden_text():
    paragraph = """<w:p>
        <w:r><w:t>Add 5 </w:t><w:sym w:font="Symbol" w:char="F06D"/><w:t>g </w:t></w:r>
        <w:r><w:sym w:font="Webdings" w:char="F06D"/></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>
        <w:r><w:t> to </w:t></w:r>
        <m:oMath>
            <m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>
            <m:sSup><m:e><m:r><m:t>x</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>
        </m:oMath>
    </w:p>"""
    assert read_rows(raw_document(paragraph)) == [["Add 5 μg \ufffd to 1/2x²"]]


def test_paragraphs_get_the_numbers_that_word_shows():
    shown = [
        (ListItem("first"), "1. x"),
        (ListItem("first", 1), "(a) x"),
        (ListItem("first", 1), "(b) x"),
        (ListItem("continued"), "2. x"),
        (ListItem("first", 1), "(a) x"),
        (ListItem("first", 2), "2.XIV x"),
        (ListItem("first", 3), "十四、 x"),
        (ListItem("restarted"), "1. x"),
        (ListItem("restarted"), "2. x"),
        (ListItem("List Number"), "1. x"),
        (ListItem("List Number"), "2. x"),
        (ListItem("List Bullet"), "x"),
    ]
    path = numbered_document(item for item, _ in shown)
    assert [record["text"] for record in hypotaxis.split(path)] == [text for _, text in shown]
    assert read_rows(path) == [["x"]] * len(shown)


def test_the_numbers_of_a_list_are_no_part_of_a_term():
    path = numbered_document([ListItem("first", 3, "阀门 = valve"), ListItem("Normal", text="2. 水泵 = pump")])
    assert set(read_glossary(path).terms) == {"阀门", "水泵", "valve", "pump"}
