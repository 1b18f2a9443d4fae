from pathlib import Path

import openpyxl
import pytest

import hypotaxis
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.parsing.glossary import TermMatcher

RENDERINGS = {
    "zh": {"压板": ["pressure plate", "press plate"], "螺杆": ["screw"]},
    "en": {"pressure plate": ["压板"], "press plate": ["压板"], "screw": ["螺杆"]},
}
TBX = """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
<langSec xml:lang="en-GB"><termSec><term>press plate</term></termSec><termSec><term>pressure plate</term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termSec></langSec>
<langSec xml:lang="zh-CN"><termSec><term>压板</term></termSec></langSec></conceptEntry>
<conceptEntry><langSec xml:lang="zh"><termSec><term>螺杆</term></termSec></langSec>
<langSec xml:lang="en"><termSec><term>screw</term></termSec></langSec></conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "压板,pressure plate; press plate\n螺杆,screw\n"),
        ("a.txt", "pressure plate\t压板\npress plate\t压板\nscrew (n.)\t螺杆\n"),
        (
            "a.csv",
            "Terms\n\nTerm;Definition;Translation\n压板;A flat part that holds it down;pressure plate|press plate\n"
            "螺杆;A long rod with a thread;screw\n",
        ),
        ("a.csv", "术语,英文,备注\n压板,pressure plate / press plate,见图\n,,\n螺杆,screw,\n"),
        ("a.tbx", TBX),
    ],
)
def test_glossaries_as_people_keep_them_read_alike(write, name, content):
    encoding = "utf-8" if name == "a.tbx" else "gb18030"
    assert read_glossary(write(name, content, encoding)).renderings == RENDERINGS


def test_a_workbook_a_mapping_and_a_plain_list(write):
    book = openpyxl.Workbook()
    for cells in ["中文", "English"], ["压板", "pressure plate；press plate"], ["螺杆", "screw"]:
        book.active.append(cells)
    book.save("a.xlsx")
    assert read_glossary("a.xlsx").renderings == RENDERINGS
    assert read_glossary({"压板": ["pressure plate", "press plate"], "screw": "螺杆"}).renderings == RENDERINGS
    assert read_glossary(write("a.txt", "压板\n\narm\n")).renderings == {"zh": {"压板": []}, "en": {"arm": []}}


def test_a_deprecated_term_is_found_but_never_asked_for(write):
    renderings = read_glossary(write("a.tbx", TBX.replace("preferredTerm", "deprecatedTerm"))).renderings
    assert renderings["zh"]["压板"] == ["press plate"]
    assert renderings["en"]["pressure plate"] == ["压板"]


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["arm"], "触发alarm后，arm复位。", ["arm"]),
        (
            ["battery pack", "box", "lens"],
            "Battery-packs, boxes and lenses; a lens",
            ["Battery-packs", "boxes", "lenses", "lens"],
        ),
        (["battery", "valve", "base"], "batteries, valves, bases, basis", ["batteries", "valves", "bases"]),
        (["压力", "压力传感器", "传感器"], "壓力傳感器測壓力", ["壓力傳感器", "壓力"]),
        (["US", "LED灯"], "tell us of the US ＬＥＤ 灯", ["US", "ＬＥＤ 灯"]),
        (["压板"], "压\n板", []),
        (["means", "news", "glasses"], "the mean of new glass", []),
        (["mean", "new", "good"], "means, news and goods", []),
        (
            ["axis", "leaf", "matrix", "tooth"],
            "axes, leaves, matrices, teeth; an axe",
            ["axes", "leaves", "matrices", "teeth"],
        ),
        (["电池"], "电池板和蓄电池", []),
        (["电池", "铁（III）"], "电池上有铁(III)和铁(II)", ["电池", "铁(III)"]),
    ],
)
def test_terms_are_found_whole_in_any_spelling(terms, text, expected):
    assert [text[match.start : match.end] for match in TermMatcher(terms).find(text)] == expected


def test_terms_stay_whole_words():
    text = "触发alarm后，蓝色的传感器和Wi-Fi模块的arm复位。"
    assert "蓝色的传感器" not in hypotaxis.parse(text)[0].words
    words = hypotaxis.parse(text, glossary=["蓝色的传感器", "Wi-Fi模块", "arm"])[0].words
    assert {"alarm", "蓝色的传感器", "Wi-Fi模块", "arm"} <= set(words)


@pytest.mark.parametrize(("text", "term"), [("蓄电池很重。", "电池"), ("机器已经复位。", "复")])
def test_a_term_is_not_cut_out_of_a_longer_word(text, term):
    assert hypotaxis.parse(text, glossary=[term])[0].words == hypotaxis.parse(text)[0].words


def test_departures_and_several_renderings_are_flagged(write, visit):
    source = [f"压板位于{base}上方。" for base in ("底座", "基座", "底部", "座体")] + ["门开了。"]
    renderings = "clamp", "pressure plate", "pressure plate", "press plate"
    drafts = [*(f"The {rendering} is located above the base." for rendering in renderings), "The door opened."]
    analysis = hypotaxis.analyze(source, drafts, glossary=RENDERINGS["zh"], output="r.html")
    flags = [segment["translations"][0]["flags"] for segment in analysis.segments]
    assert flags == [["glossary"], ["inconsistent"], [], ["inconsistent"], []]
    (term,) = analysis.summary["translations"][0]["terms"]
    assert [tuple(rendering.values()) for rendering in term["renderings"]] == [
        ("pressure plate", 2, True),
        ("clamp", 1, False),
        ("press plate", 1, True),
    ]
    assert "follows the glossary in 3 of 4 places" in visit("r.html").inner_text(".findings")


def test_a_glossary_is_never_overwritten(run, write):
    write("g.csv", "压板,pressure plate\n")
    write("a.txt", "压板很重。\n")
    for command in "analyze", "terms":
        assert "one of the input files" in run(command, "a.txt", "--glossary", "g.csv", "-o", "g.csv").err
    assert Path("g.csv").read_text("utf-8") == "压板,pressure plate\n"


def test_adapting_joins_what_the_field_always_has_together():
    phrase = "新油泵"  # two words by any standard of segmentation
    lines = [f"{opening}{phrase}。" for opening in ("他买了", "请清洗", "这是新的", "我们修理了", "不要打开")]
    assert phrase not in hypotaxis.parse(lines)[0].words
    assert all(phrase in sentence.words for sentence in hypotaxis.parse(lines, adapt=True))
    assert phrase in hypotaxis.parse(lines[0], adapt=lines)[0].words


@pytest.mark.parametrize(
    "content",
    [
        "液压缸\thydraulic cylinder\tok\n阀\tshut-off valve\tsee p3\n",
        "# Glossary\n液压缸\thydraulic cylinder\n阀\tshut-off valve\tok\n泵\tN/A\n轴\t-\n",
        "hydraulic cylinder\t液压缸\t见图\nshut-off valve\t阀\t好\n",
        "液压缸 hydraulic cylinder\nshut-off valve 阀\n",
        "液压缸=hydraulic cylinder\n阀：shut-off valve\n",
        "zh,en,status\n液压缸,ram,forbidden\n液压缸,hydraulic cylinder,approved\n"
        "阀,tap,Deprecated\n阀,shut-off valve,\n",
        "T1,液压缸,hydraulic cylinder(s),HC\nT2,阀,shut-off valve,SV\n",
    ],
)
def test_comments_gaps_and_forbidden_rows_give_no_translation(write, content):
    renderings = read_glossary(write("a.txt", content)).renderings["zh"]
    assert {term: translations for term, translations in renderings.items() if translations} == {
        "液压缸": ["hydraulic cylinder"],
        "阀": ["shut-off valve"],
    }


def test_alternatives_are_parted_and_what_belongs_to_a_term_stays(write):
    whole = {
        "铁（III）": "iron (III)",
        "铁（II）": "iron (II)",
        "读写头": "read/write head",
        "输入/输出": "input/output",
    }
    renderings = read_glossary(whole | {"壳体": "housing/casing", "外壳、机壳": "shell"}).renderings["zh"]
    assert renderings == {term: [translation] for term, translation in whole.items()} | {
        "壳体": ["housing", "casing"],
        "外壳": ["shell"],
        "机壳": ["shell"],
    }
