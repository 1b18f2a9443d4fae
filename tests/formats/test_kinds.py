import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest

from hypotaxis import InputError, InputWarning
from hypotaxis.io import file as files
from hypotaxis.io import markup
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.io.parallel import ParallelText

PAIRS = [["门开了。", "The door opened."], ["灯灭了。", "The light went out."]]
TMX = """<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="zh-CN"/><body>
<tu tuid="a"><tuv xml:lang="EN-us"><seg>The <bpt i="1">&lt;b></bpt>door<ept i="1">&lt;/b></ept> opened.</seg></tuv>
<tuv xml:lang="fr"><seg>La porte.</seg></tuv><tuv xml:lang="zh-CN"><seg><hi>门</hi>开了。
</seg></tuv></tu>
<tu tuid="b"><tuv lang="zh_CN"><seg>灯&lt;s0>灭&lt;/s0>了。</seg></tuv>
<tuv lang="en-GB"><seg>The light<ph>&lt;br/></ph>went&#x1F;out.</seg></tuv></tu></body></tmx>"""
XLIFF_1 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file source-language="zh" target-language="en"><body><group>
<trans-unit id="a"><source><g id="1">门</g>开了。</source><target><![CDATA[The <b>door</b> opened.]]></target>
<alt-trans><source>门</source><target>Door</target></alt-trans></trans-unit></group>
<trans-unit id="tags"><source><x id="2"/></source></trans-unit>
<trans-unit id="b"><source>灯灭了。</source><target>The light went out.</target></trans-unit></body></file></xliff>"""
SDLXLIFF = """<xliff version="1.2"><file source-language="zh-CN" target-language="en-US"><body><trans-unit id="u">
<source>门开了。灯灭了。</source>
<seg-source><mrk mtype="seg" mid="1">门开了。</mrk><g id="1"><mrk mtype="seg" mid="2">灯灭了。</mrk></g></seg-source>
<target><mrk mtype="seg" mid="2">The light went out.</mrk> <mrk mtype="seg" mid="1">The door <mrk
 mtype="x-sdl-deleted">shut</mrk><mrk mtype="x-sdl-added">opened</mrk>.</mrk></target>
</trans-unit></body></file></xliff>"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="zh-Hans" trgLang="en">
<file id="f">
<unit id="u"><m:matches xmlns:m="urn:m"><m:match><source>门</source><target>Door</target></m:match></m:matches>
<segment id="1"><source><pc id="1">门</pc>开了。</source><target>The door opened.<ph id="2"/></target></segment>
<ignorable><source> </source></ignorable>
<segment id="2"><source>灯灭了。</source><target>The light went out.</target></segment></unit></file></xliff>"""
WMT = """<dataset id="x"><doc id="d"><src lang="zh"><p><seg id="1">门开了。</seg><seg id="2">灯灭了。</seg></p></src>
<ref lang="en" translator="A"><p><seg id="2">The light went out.</seg><seg id="1">The door opened.</seg></p></ref>
</doc></dataset>"""
PO = r"""msgid ""
msgstr "Language: en\n"

msgctxt "a"
msgid "**门**开了。"
msgstr ""
"The :term:`door` "
"opened."

#: b.py:3
msgid "灯灭了。"
msgid_plural "灯都灭了。"
msgstr[0] "The light went out."
msgstr[1] "The lights went out."

#~ msgid "旧的"
#~ msgstr "Old"
"""
SRT = "1\n00:00:01,000 --> 00:00:02,000\n门\n开了。\n<i>The door</i>\nopened.\n\n"
SRT += "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}灯灭了。\nThe light went out.\n"
VTT = "WEBVTT\n\nNOTE 门 The door\n\na\n00:01.000 --> 00:02.000 align:start\n门开了。\n<v Ann>The door opened.\n\n"
VTT += "00:02.000 --> 00:03.000\n灯<00:02.500>灭了。\nThe light went&#32;out.\n"
JSONL = "".join(
    json.dumps({"id": key, "translation": {"zh": a, "en": b}}) + "\n" for key, (a, b) in zip("ab", PAIRS, strict=True)
)
TEXTS = {
    "tmx": (TMX, ["a", "b"]),
    "xlf": (XLIFF_1, ["a", "b"]),
    "sdlxliff": (SDLXLIFF, ["u/1", "u/2"]),
    "xliff": (XLIFF_2, ["u/1", "u/2"]),
    "xml": (WMT, ["1", "2"]),
    "po": (PO, ["a", "b.py:3"]),
    "srt": (SRT, ["1", "2"]),
    "vtt": (VTT, ["a", "00:02.000"]),
    "jsonl": (JSONL, ["a", "b"]),
}
SAVED = {
    "utf-8": str.encode,
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf with a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


def rows(*arguments, **options):
    return [row.cells for row in ParallelText(*arguments, **options)]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", TEXTS)
def test_each_kind_gives_its_pairs_and_ids_whatever_its_name(write, kind, way):
    text, ids = TEXTS[kind]
    for name in f"a.{kind.upper()}", "a":
        found = list(ParallelText(write(name, SAVED[way](text))))
        assert ([row.cells for row in found], [row.id for row in found]) == (PAIRS, ids)


def test_an_xml_reference_is_read_across_chunks(write):
    for shift in range(6):
        start = f'<tmx><header srclang="zh"/><body><tu><tuv lang="zh"><seg>{" " * 65_470}'
        text = (
            start[: (1 << 16) - 1 - shift].ljust((1 << 16) - 1 - shift) + "门&#x0B;开了。</seg></tuv></tu></body></tmx>"
        )
        assert rows(write("a.tmx", text)) == [["门 开了。"]]


def test_a_tag_that_is_spoken_of_stays():
    assert (
        markup.without_tags("Use <b> or </script>, if a < b and <h1> fits.")
        == "Use <b> or </script>, if a < b and <h1> fits."
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TMX.replace("zh", "de"), "holds the languages en-us, fr, de-cn"),
        (XLIFF_2.replace('trgLang="en"', 'trgLang="ja"'), "languages zh-Hans, ja"),
        (PO.replace("Language: en", "Language: be"), "into the language be"),
        (TMX[:-20], "not well-formed XML"),
        ('<?xml version="1.0"?><martif/>', "TBX termbase"),
        ("<!DOCTYPE html><p>门", "XML or HTML"),
        ('[{"zh": "门"}]', "one JSON array"),
        (JSONL + "{", "line 3: not valid JSON"),
        ('{"a": ' + "[" * 5_000 + "\n", "line 1: nested past the limit"),
        (b"%PDF-1.7", "a PDF"),
        (gzip.compress(TMX.encode())[:-30], "damaged or cut short"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
    ids=lambda given: given if len(given) < 40 and isinstance(given, str) else "",
)
def test_what_cannot_be_read_says_why(write, content, message):
    with pytest.raises(InputError, match=message):
        rows(write("a", content))


def entities(declarations):
    return f'<!DOCTYPE tmx [{declarations}]><tmx><body><tu><tuv lang="zh"><seg>门&e;</seg></tuv></tu></body></tmx>'


def test_an_entity_reaches_no_other_file(write):
    secret = write("secret.txt", "hidden").absolute()
    write("outside.dtd", '<!ENTITY e "hidden">')
    assert rows(write("a.tmx", entities('<!ENTITY e "开了">'))) == [["门开了"]]
    for declared in f'<!ENTITY e SYSTEM "{secret.as_uri()}">', '<!ENTITY % p SYSTEM "outside.dtd">%p;':
        with pytest.raises(InputError, match="not well-formed"):
            rows(write("b.tmx", entities(declared)))


def test_entities_cannot_multiply(write):
    levels = "".join(f'<!ENTITY l{at} "{f"&l{at - 1};" * 10}">' for at in range(1, 10))
    with pytest.raises(InputError, match="not well-formed"):
        rows(write("a.tmx", entities(f'<!ENTITY l0 "ha">{levels}<!ENTITY e "&l9;">')))


def test_archives_and_tags_past_their_limits_are_refused(write, monkeypatch):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED_BYTES", 1 << 16)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2_000_000)
    for content in gzip.compress(b"\n" * 2_000_000), packed.getvalue():
        with pytest.raises(InputError, match="limit of 100 times its size"):
            rows(write("a", content))
    with pytest.raises(InputError, match="tags in one unit"):
        rows(write("a", "<tmx>" + "<a/>" * (markup.MAX_XML_TAGS + 1)))


def test_a_fuzzy_entry_has_no_translation(write):
    with pytest.warns(InputWarning, match="1 fuzzy"):
        assert rows(write("a.po", PO.replace('msgctxt "a"', '#, fuzzy\nmsgctxt "a"')))[0] == ["门开了。", ""]


def test_a_cue_of_names_alone_is_halved(write):
    assert rows(write("a.srt", SRT + "\n3\n00:00:04,000 --> 00:00:05,000\nBERT\nBERT.\n"))[2] == ["BERT", "BERT."]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for cells in content:
            sheet.append(cells)
    book.save("a.xlsx")
    return Path("a.xlsx")


def test_sheets_of_pairs_are_read_end_to_end(write):
    head = [["Manual"], [], ["No.", "原文", "译文"]]
    path = workbook(Cover=[["Made in May"]], One=[*head, [7, *PAIRS[0]]], Two=[*head, [8, *PAIRS[1]]])
    with pytest.warns(InputWarning, match="no pairs: Cover"):
        assert [row[:4] for row in ParallelText(path)] == [(4, PAIRS[0], "7", "One"), (4, PAIRS[1], "8", "Two")]
    assert rows(workbook(One=PAIRS, Two=[pair[::-1] for pair in PAIRS])) == PAIRS * 2
    with pytest.raises(InputError, match="'One' and 'Two' have unlike columns"):
        rows(workbook(One=PAIRS, Two=[[*pair, pair[1]] for pair in PAIRS]))


def test_a_far_cell_takes_no_memory(write):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD100000"] = "门", "far"
    book.save("a.xlsx")
    with pytest.raises(InputError, match="row 100000: a cell lies past the limit"):
        rows(Path("a.xlsx"))


def word(paragraphs, table=()):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    grid = document.add_table(0, len(table[0])) if table else None
    for cells in table:
        for cell, text in zip(grid.add_row().cells, cells, strict=True):
            cell.text = text
    document.save("a.docx")
    return Path("a.docx")


def test_word_tables_and_alternating_paragraphs(write):
    table = [["ID", "Chinese (PRC)", "English (United States)"], *([str(at), *pair] for at, pair in enumerate(PAIRS))]
    assert rows(word(["Review"], table)) == PAIRS
    assert rows(word([*PAIRS[0], "", *PAIRS[1]])) == PAIRS
    assert rows(word([PAIRS[0][0], PAIRS[1][0], PAIRS[0][1], PAIRS[1][1]])) == PAIRS
    long = ["雨停了，大家还是不肯回家。", "The rain stopped, and still nobody would go home."]
    found = rows(word(["A title in English alone", *PAIRS[0], *long, "水开了。", "NA", *PAIRS[1]]))
    assert found == [["", "A title in English alone"], PAIRS[0], long, ["水开了。", ""], PAIRS[1]]
    assert rows(word(["门开了。", "灯灭了。", "水开了。", "Windows"])) == [
        ["门开了。"],
        ["灯灭了。"],
        ["水开了。"],
        ["Windows"],
    ]


def test_raised_and_lowered_text_stays_distinct(write):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text in "10|^-|^5| H|_2|O 2|^1.5| 1|^st".split("|"):
        font = paragraph.add_run(text.lstrip("^_")).font
        if text[0] in "^_":
            setattr(font, "superscript" if text[0] == "^" else "subscript", True)
    document.save("a.docx")
    assert rows(Path("a.docx")) == [["10⁻⁵ H₂O 2^(1.5) 1st"]]


def test_tracked_changes_are_accepted_and_tags_are_no_words(write):
    body = "<w:r><w:t>门</w:t></w:r><w:del><w:r><w:t>关</w:t></w:r></w:del><w:ins><w:r><w:t>开了。</w:t></w:r></w:ins>"
    body += '<w:r><w:rPr><w:rStyle w:val="Tag"/></w:rPr><w:t>&lt;1/></w:t></w:r>'
    with zipfile.ZipFile("a.docx", "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="w"><w:body><w:p>{body}</w:p></w:body></w:document>'
        )
    assert rows(Path("a.docx")) == [["门开了。"]]


def test_folders_pair_their_files_by_name_in_the_order_of_their_numbers(write):
    for name, (ours, theirs) in zip(["ch2", "ch10"], PAIRS, strict=True):
        for path, text in {
            f"zh/{name}.txt": ours,
            f"en/{name}_EN.md": theirs,
            f"both/{name}.en": theirs,
            f"both/{name}.zh": ours,
        }.items():
            write(path, text)
    write("zh/.DS_Store", b"\0")
    texts = ParallelText(Path("zh"), [Path("en")])
    assert (texts.names, [row[:4] for row in texts]) == (
        ["zh", "en"],
        [(1, PAIRS[0], "", "ch2.txt"), (1, PAIRS[1], "", "ch10.txt")],
    )
    assert rows(Path("both")) == PAIRS
    assert ParallelText(Path("zh/ch2.txt"), [Path("en")]).names == ["ch2", "ch2_EN", "ch10_EN"]
    Path("en/ch2_EN.md").unlink()
    with pytest.warns(InputWarning, match="en has no translation of zh/ch2.txt"):
        assert rows(Path("zh"), [Path("en")]) == [["门开了。", ""], PAIRS[1]]
    write("en/ch3.txt", "Extra.")
    with pytest.raises(InputError, match=r"ch3\.txt has no counterpart in zh"):
        rows(Path("zh"), [Path("en")])


def test_references_come_last_or_are_known_by_their_headers(write):
    table = write("a.tsv", "source\tref\tmine\n" + "".join(f"{a}\t{b}\t{b}\n" for a, b in PAIRS))
    texts = ParallelText(table, references=[{"second": ["A door.", "A light."]}])
    assert (texts.names, texts.references) == (["source", "ref", "mine", "second"], ["ref", "second"])


def word_file(write, body):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="w" xmlns:m="m"><w:body>{body}</w:body></w:document>'
        )
    return write("a.docx", saved.getvalue())


def test_words_symbols_equations_and_hidden_text(write):
    one, two, x = (f"<m:r><m:t>{own}</m:t></m:r>" for own in "12x")
    body = '<w:r><w:t>Add 5 </w:t><w:sym w:font="Symbol" w:char="F06D"/><w:t>g </w:t>'
    body += '<w:sym w:font="Webdings" w:char="F06D"/>'
    body += "</w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:t> to </w:t></w:r><m:oMath>"
    body += f"<m:f><m:num>{one}</m:num><m:den>{two}</m:den></m:f>"
    body += f"<m:sSup><m:e>{x}</m:e><m:sup>{two}</m:sup></m:sSup></m:oMath>"
    assert rows(word_file(write, f"<w:p>{body}</w:p>")) == [["Add 5 μg \ufffd to 1/2x²"]]


def test_a_word_row_that_starts_late_keeps_its_columns(write):
    table = [["1", *PAIRS[0]], ["2", *PAIRS[0]], PAIRS[1]]
    cells = ["".join(f"<w:tc><w:p><w:r><w:t>{own}</w:t></w:r></w:p></w:tc>" for own in row) for row in table]
    cells[2] = '<w:trPr><w:gridBefore w:val="1"/></w:trPr>' + cells[2]
    assert rows(word_file(write, f"<w:tbl><w:tr>{'</w:tr><w:tr>'.join(cells)}</w:tr></w:tbl>"))[1:] == PAIRS


def test_an_emoji_that_excel_escaped(write):
    (book := openpyxl.Workbook()).active.append(["门开了_xD83D__xDE00_", "The door opened."])
    book.save("a.xlsx")
    assert rows(Path("a.xlsx")) == [["门开了😀", "The door opened."]]


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (TMX.replace('srclang="zh-CN"', 'srclang="*all*"').replace("<tu ", '<tu srclang="zh-CN" '), PAIRS),
        (XLIFF_2.replace("light went", 'light<cp hex="000B"/>went'), PAIRS),
        (
            SDLXLIFF.replace('<mrk mtype="seg" mid="2">The light went out.</mrk>', "The light went out."),
            [["门开了。灯灭了。", "The light went out. The door opened."]],
        ),
        (PO.replace("light went", "light\u2028went"), PAIRS),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\n\nNOTE x\n\n00:02.000 --> 00:03.000\n<ruby>门<rt>men</ruby>开",
            [["门开"]],
        ),
        ("1\n00:00:01,000 --> 00:00:02,000\nR&D&notes &amp; more", [["R&D&notes & more"]]),
    ],
    ids=["tmx unit's source", "xliff code point", "xliff text outside marks", "po separator", "vtt", "srt ampersand"],
)
def test_what_the_specifications_allow(write, content, wanted):
    assert rows(write("a", content)) == wanted


def test_a_termbase_whose_status_is_an_element(write):
    terms = [("gate", "deprecatedTerm-admn-sts"), ("portal", ""), ("door", "preferredTerm-admn-sts")]
    english = "".join(
        f"<termSec><term>{a}</term><administrativeStatus>{b}</administrativeStatus></termSec>" for a, b in terms
    )
    entry = (
        f'<langSec xml:lang="zh"><termSec><term>门</term></termSec></langSec><langSec xml:lang="en">{english}</langSec>'
    )
    found = read_glossary(write("a.tbx", f"<tbx><conceptEntry>{entry}</conceptEntry></tbx>"))
    assert found.renderings["zh"] == {"门": ["door", "portal"]}
