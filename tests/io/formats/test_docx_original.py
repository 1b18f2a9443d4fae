"""A Word document comes back as itself."""

import zipfile
from pathlib import Path

import pytest
from reading import read_rows

import hypotaxis

BODY = "word/document2.xml"
pytestmark = pytest.mark.usefixtures("write", "translator")


def relationships(**targets):
    entries = "".join(f'<Relationship Type="http://x/{kind}" Target="{target}"/>' for kind, target in targets.items())
    return f"<Relationships>{entries}</Relationships>"


def part(root, content):
    return f'<w:{root} xmlns:w="w" xmlns:mc="mc" xmlns:m="m">{content}</w:{root}>'


def document(body, header="", footnotes=""):
    with zipfile.ZipFile("a.docx", "w") as archive:
        archive.writestr("_rels/.rels", relationships(officeDocument=f"/{BODY}"))
        archive.writestr("word/_rels/document2.xml.rels", relationships(header="h.xml", footnotes="f.xml"))
        archive.writestr(BODY, part("document", f"<w:body>{body}</w:body>"))
        archive.writestr("word/h.xml", part("hdr", header))
        archive.writestr("word/f.xml", part("footnotes", footnotes))
        archive.writestr("word/media/a.png", b"\x89PNG")
    return Path("a.docx")


def word_run(text, properties=""):
    content = text if text.startswith("<") else f'<w:t xml:space="preserve">{text}</w:t>'
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def paragraph(*parts, properties='<w:pStyle w:val="Claim"/>'):
    content = "".join(part if part.startswith("<") else word_run(part) for part in parts)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def field_edge(kind):
    return word_run(f'<w:fldChar w:fldCharType="{kind}"/>')


def field(instruction, result=None):
    shown = "" if result is None else field_edge("separate") + word_run(result)
    return field_edge("begin") + word_run(f"<w:instrText>{instruction}</w:instrText>") + shown + field_edge("end")


def table(*rows):
    cells = ("".join(f"<w:tc>{cell if '<' in cell else paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def text_box(text):
    box = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    return word_run(
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    )


def link(text):
    return f'<w:hyperlink w:anchor="a">{word_run(text, "<w:u/>")}</w:hyperlink>'


def members(path):
    with zipfile.ZipFile(path) as archive:
        return [(name, archive.read(name).decode(errors="replace")) for name in archive.namelist()]


def assert_becomes(source, expected, **options):
    hypotaxis.translate(document(*source), output="draft.docx", jobs=1, **options)
    assert members("draft.docx") == members(document(*expected))


FOOTNOTE = word_run('<w:footnoteReference w:id="1"/>')
RAISED_2 = word_run("2", '<w:vertAlign w:val="superscript"/>')
TAB = word_run("<w:tab/>")
HIDDEN = word_run("别翻译", "<w:vanish/>")
DELETED = "<w:del><w:r><w:delText>旧</w:delText></w:r></w:del>"
START, END = '<w:bookmarkStart w:id="1"/>', '<w:bookmarkEnd w:id="1"/>'
EQUATION = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"
CONTENTS = field_edge("begin") + word_run("<w:instrText>TOC</w:instrText>") + field_edge("separate")
RUBY = field(r"EQ \* jc2 \o\ad(\s\up 9(fá),阀)")
PARAGRAPHS = {
    "bold": (
        ["检查", word_run("阀门", "<w:b/>"), "的盖子。"],
        ["Check the lid of the ", word_run("valve", "<w:b/>"), "."],
    ),
    "runs that look alike": (["关闭阀", word_run("门。", '<w:lang w:eastAsia="zh"/>')], ["Close the valve."]),
    "link": (["见", link("手册"), "。"], ["See the ", link("manual"), "."]),
    "field with words": (["见", field("REF a", "手册"), "。"], ["See the ", field("REF a", "manual"), "."]),
    "field with a number": (["见图", field("SEQ a", "3"), "。"], ["See Figure ", field("SEQ a", "3"), "."]),
    "equation": (["见图", EQUATION, "。"], ["See Figure ", EQUATION, "."]),
    "footnote": (["关闭阀门", FOOTNOTE, "，检查盖子。"], ["Close the valve", FOOTNOTE, ", check the lid."]),
    "bookmark": (["关闭", START, "阀门", END, "。"], ["Close the ", START, "valve", END, "."]),
    "power": (["面积为5 m", RAISED_2, "。"], ["The area is 5 m", RAISED_2, "."]),
    "contents": ([CONTENTS, "阀门", TAB, field("PAGEREF", "7")], [CONTENTS, "Valve", TAB, field("PAGEREF", "7")]),
    "unseen text": (["关闭阀门", DELETED, "。", HIDDEN], ["Close the valve", DELETED, ".", HIDDEN]),
    "text box": ([text_box("盖子"), "阀门"], [text_box("Lid"), "Valve"]),
    "pinyin": (["关闭", RUBY, "门。"], ["Close the valve."]),
}


@pytest.mark.parametrize("kind", PARAGRAPHS)
def test_what_stands_in_a_paragraph_follows_its_words(kind):
    source, expected = PARAGRAPHS[kind]
    assert_becomes([paragraph(*source)], [paragraph(*expected)], to="en")


def test_a_paragraph_that_needs_no_draft_is_not_touched():
    english = paragraph("It is", '<w:proofErr w:type="a"/>', " so.")
    assert_becomes([english + paragraph("阀门")], [english + paragraph("Valve")], to="en")


def test_tables_headers_and_footnotes_are_translated():
    page = field("PAGE", "1")
    source = table(["阀门", "12"]) + paragraph("见手册。"), paragraph("第", page, "页"), paragraph("盖子")
    expected = table(["Valve", "12"]) + paragraph("See the manual."), paragraph("Page ", page), paragraph("Lid")
    assert_becomes(source, expected)
    drafts = hypotaxis.translate(document(*source), output=["b.docx", "b.txt"], jobs=1)
    assert drafts == Path("b.txt").read_text().splitlines() == ["Valve", "12", "See the manual.", "Lid", "Page 1"]


def test_paragraphs_that_a_tracked_deletion_joins_are_one():
    deleted_mark = "<w:rPr><w:del/></w:rPr>"
    body = paragraph("关闭", properties=deleted_mark) + paragraph("阀门。")
    assert read_rows(document(body)) == [["关闭阀门。"]]
    assert read_rows(document(table([body, "Close the valve."]))) == [["关闭阀门。", "Close the valve."]]
    assert_becomes([body], [paragraph(properties=deleted_mark) + paragraph("Close the valve.")])


def test_the_characters_under_pinyin_are_read():
    ruby = word_run(f"<w:ruby><w:rt>{word_run('mén')}</w:rt><w:rubyBase>{word_run('门')}</w:rubyBase></w:ruby>")
    body = paragraph("关闭", RUBY, ruby, "。")
    assert read_rows(document(body)) == [["关闭阀门。"]]
    assert_becomes([body], [paragraph("Close the valve.")])


@pytest.mark.parametrize(
    ("header", "tags", "columns"),
    [
        (["Segment ID", "Source segment", "Target segment"], ["&lt;1&gt;", "&lt;/1&gt;", "Tag"], None),
        (["ID", "Chinese (PRC)", "English (United States)"], ["[1}", "{2]", "mqInternal"], None),
        (["ID", "Theirs", "Mine"], ["[1}", "{2]", "mqInternal"], "Theirs,Mine"),
    ],
)
def test_a_table_for_review_gets_only_its_empty_targets_filled(header, tags, columns):
    opening, closing = (word_run(tag, f'<w:rStyle w:val="{tags[2]}"/>') for tag in tags[:2])
    rows = header, ["1", "打开阀门。", "Unshut the valve."]
    source = paragraph("关闭", opening, "阀门", closing, "。")
    target = paragraph("Close the ", opening, "valve", closing, ".")
    assert_becomes([table(*rows, ["2", source, paragraph()])], [table(*rows, ["2", source, target])], columns=columns)


def test_bilingual_gives_two_columns(run):
    assert run("translate", document(paragraph("关闭阀门。")), "--bilingual", "-o", "b.docx").code == 0
    assert read_rows(Path("b.docx")) == [["关闭阀门。", "Close the valve."]]
    assert "--bilingual needs" in run("translate", "a.docx", "--bilingual").err
    assert "none, unconfirmed or all" in run("translate", "a.docx", "--overwrite", "yes").err


def test_the_input_is_never_replaced():
    with pytest.raises(hypotaxis.InputError, match="one of the input files"):
        hypotaxis.translate(document(paragraph("阀门")), output="a.docx", jobs=1)
