import re
from pathlib import Path

import pytest
from reading import PAIRS, read_rows, sample

import hypotaxis
from hypotaxis.io.parallel import ParallelText


def test_a_control_code_parts_two_words(write):
    text = sample("version_2.xliff").replace("light went", 'light<cp hex="000B"/>went')
    assert read_rows(write("a.xlf", text)) == PAIRS


def test_text_outside_the_segments_keeps_its_unit_whole(write):
    text = sample("pairs.sdlxliff").replace('<mrk mtype="seg" mid="2">The light went out.</mrk>', "The light went out.")
    assert read_rows(write("a.sdlxliff", text)) == [["门开了。灯灭了。", "The light went out. The door opened."]]


def version_1(units, languages='source-language="zh-CN" target-language="en-US"'):
    return f"""<?xml version='1.0' encoding='utf-8'?>
<xliff version='1.2' xmlns='urn:oasis:names:tc:xliff:document:1.2' xmlns:mq='MQXliff' xmlns:sdl='sdl'><!-- <a> -->
<file original='a>b.docx' {languages} datatype='plaintext'><body>{units}</body></file></xliff>"""


def version_2(units, languages="srcLang='zh' trgLang='en'"):
    namespace = "urn:oasis:names:tc:xliff:document:2.0"
    return f"<xliff xmlns='{namespace}' version='2.0' {languages}><file id='f'>{units}</file></xliff>"


def without_additions(text):
    """In a test's file, «this» is what the draft adds."""
    return re.sub("«.*?»", "", text, flags=re.DOTALL)


def with_additions(text):
    return text.replace("«", "").replace("»", "")


DRAFT = '<target state="needs-review-translation">'
HUMAN_UNITS = """
<trans-unit id="a" approved="yes"><source>关闭阀门。</source><target state="final">Shut it.</target></trans-unit>
<trans-unit id="b"><source>打开阀门。</source><target state="new">Unshut it.</target></trans-unit>
<trans-unit id="c"><source>更换滤芯。</source><target>A new <g id="1">one</g>.</target></trans-unit>
<trans-unit id="d" translate="no"><source>阀门</source><target>Tap</target></trans-unit>"""
MEMOQ_UNITS = """
<trans-unit id="1" mq:status="Reviewer1Confirmed"><source>关闭阀门。</source><target>Shut it.</target></trans-unit>
<trans-unit id="2" mq:status="ManuallyConfirmed"><source>打开阀门。</source><target><mrk mtype="x-mq-tc"
 mq:tctype="del">Close</mrk><mrk mtype="x-mq-tc" mq:tctype="ins">Open</mrk> it.</target></trans-unit>"""
FILES = {
    "1.2": version_1(f"""{HUMAN_UNITS}
<trans-unit id="1"><source>按下<g id='1'>启动</g>按钮<x id="2" />。</source>«{DRAFT}Press the <g id='1'>start</g>\
 button<x id="2" />.</target>»<note><![CDATA[<b> & ]]>&#x0B;</note></trans-unit>
<trans-unit id="2">
  <source>已删除<ph id="1">{{0}}</ph>个文件。</source>«
  {DRAFT}<ph id="1">{{0}}</ph> files were deleted.</target>»
</trans-unit>
<trans-unit id="3"><source>关闭&lt;b&gt;阀门&lt;/b&gt;。</source>«{DRAFT}Close the &lt;b&gt;valve&lt;/b&gt;.</target>»
</trans-unit>"""),
    "memoQ": version_1(f"""{MEMOQ_UNITS}
<trans-unit id="3" mq:status="NotStarted">
<source>关闭<bpt id="1">{{}}</bpt><bpt id="2">a</bpt>阀门<ept id="1">{{}}</ept>\
<ept id="2">b</ept>。</source><target>«Close the <bpt id="1">{{}}</bpt><bpt id="2">a</bpt>valve<ept id="2">b</ept>\
<ept id="1">{{}}</ept>.»</target></trans-unit>"""),
    "Trados": version_1("""<trans-unit id="u"><source>打开阀门。关闭阀门。</source>
<seg-source><g id="1"><mrk mtype="seg" mid="1">打开阀门。</mrk>
<mrk mtype="seg" mid="2">关闭阀门。</mrk></g></seg-source>
<target><g id="1"><mrk mtype="seg" mid="1">Mine.</mrk> <mrk mtype="seg" mid="2">«Close the valve.»</mrk></g></target>
<sdl:seg-defs><sdl:seg id="1" conf="Draft"/><sdl:seg id="2"/></sdl:seg-defs></trans-unit>"""),
    "segments without a target": version_1(f"""<trans-unit id="u"><source>阀门 盖子</source>\
<seg-source><mrk mtype="seg"\
 mid="1">阀门</mrk> <mrk mtype="seg" mid="2">盖子</mrk></seg-source>«{DRAFT}<mrk mtype="seg" mid="1">Valve</mrk>\
 <mrk mtype="seg" mid="2">Lid</mrk></target>»</trans-unit>"""),
    "2.0": version_2(
        """<unit id="1"><segment><source xml:space="preserve">检查<pc id="1">阀门</pc>的<sc id="2"/>盖子<ec\
 startRef="2"/>。 </source>«<target xml:space="preserve">Check the <sc id="2"/>lid<ec startRef="2"/> of the\
 <pc id="1">valve</pc>. </target>»</segment><segment><source>见图<mrk id="m" translate="no">甲</mrk>。</source>\
«<target>See Figure <mrk id="m" translate="no">甲</mrk>.</target>»</segment></unit>""",
        """srcLang='zh'« trgLang="en"»""",
    ),
}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_file_comes_back_with_only_the_drafts_added(written_back, kind, newline):
    text = "\ufeff" + FILES[kind].replace("\n", newline)
    assert written_back("a.xlf", without_additions(text)) == with_additions(text)


def test_memoq_states_and_tracked_changes_are_read(write):
    rows = ParallelText(write("a.mqxliff", version_1(MEMOQ_UNITS)))
    assert [row.settled for row in rows] == [("approved", "Shut it."), ("translated", "Open it.")]


@pytest.mark.parametrize(
    ("overwrite", "expected"),
    [
        ("none", ["Shut it.", "Unshut it.", "A new one.", "Tap"]),
        ("unconfirmed", ["Shut it.", "Open the valve.", "Replace the filter.", "Tap"]),
        ("all", ["Close the valve.", "Open the valve.", "Replace the filter.", "Tap"]),
    ],
)
def test_targets_are_replaced_only_on_request(written_back, overwrite, expected):
    text = written_back("a.xlf", version_1(HUMAN_UNITS), overwrite=overwrite)
    assert [target for _, target in read_rows(Path("draft.xlf"))] == expected
    assert hypotaxis.translate(Path("a.xlf"), overwrite=overwrite, jobs=1) == expected
    assert ('approved="yes"' in text) == ('"final"' in text) == (overwrite != "all")


def test_a_draft_does_not_inherit_a_confirmation(written_back):
    assert written_back("a.mqxliff", version_1(MEMOQ_UNITS), overwrite="all").count('mq:status="PartiallyEdited"') == 2


def test_a_failed_draft_replaces_nothing_and_is_tried_again(written_back, translator):
    units = '<trans-unit id="1"><source>门。</source><target>Door.</target></trans-unit>'
    units += '<trans-unit id="2"><source>窗<x id="1"/>。</source>'
    units += '«<target state="needs-translation">窗<x id="1"/>。</target>»'
    text = version_1(f"{units}</trans-unit>")
    with pytest.warns(hypotaxis.InputWarning, match="line 1, 2: The translator gave nothing"):
        assert written_back("a.xlf", without_additions(text), overwrite="all") == with_additions(text)
    translator.answers["窗。"] = "Window."
    assert f'{DRAFT}Window<x id="1"/>.' in written_back("a.xlf", with_additions(text))


@pytest.mark.parametrize(
    "text",
    [
        version_1(f"""<trans-unit id="1"><source>请检查这个阀门的盖子。</source>\
«{DRAFT}Check its lid.</target>»<note>n</note>\
«<alt-trans match-quality="N" origin="translation memory"><source>请检查那个阀门的盖子。</source>\
<target>Check A &amp; B.</target></alt-trans>»<mq:extra/></trans-unit>"""),
        version_2("""<unit id="1">«<mtc:matches xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"><mtc:match ref="#s1"\
 similarity="N" type="tm"><source>请检查那个阀门的盖子。</source><target>Check A &amp; B.</target>\
</mtc:match></mtc:matches>»\
<segment« id="s1"»><source>请检查这个阀门的盖子。</source>«<target>Check its lid.</target>»</segment></unit>"""),
    ],
    ids=["1.2", "2.0"],
)
def test_near_matches_come_with_their_percentage(written_back, translator, write, text):
    translator.answers["请检查这个阀门的盖子。"] = "Check its lid."
    memory = write("memory.tsv", "请检查那个阀门的盖子。\tCheck A & B.\n关闭阀门。\tShut the valve.\n")
    draft = written_back("a.xlf", without_additions(text), memory=memory)
    assert re.sub(r'(quality|similarity)="[7-9]\d"', r'\1="N"', draft) == with_additions(text)
    hypotaxis.translate(["请检查这个阀门的盖子。"], memory=memory, output="new.xlf", jobs=1)
    assert "<target>Check A &amp; B.</target></alt-trans>" in Path("new.xlf").read_text("utf-8")


def test_the_memory_matches_a_segment_with_a_placeholder(written_back, write, translator):
    unit = '<trans-unit id="1"><source>打开<x id="1"/>阀门。</source></trans-unit>'
    memory = write("memory.tsv", "打开阀门。\tOpen that valve.\n关闭阀门。\tShut the valve.\n")
    assert 'Open that <x id="1"/> valve.' in written_back("a.xlf", version_1(unit), memory=memory)
    assert not translator.asked


def test_a_file_in_another_encoding_comes_back_in_utf8(written_back):
    text = version_1(HUMAN_UNITS)
    assert written_back("a.xlf", text.replace("utf-8", "utf-16").encode("utf-16")) == text.replace("utf-8", "UTF-8")


def test_drafts_in_the_wrong_language_are_refused(written_back):
    with pytest.raises(hypotaxis.InputError, match="a translation into English"):
        written_back("a.xlf", version_1(HUMAN_UNITS), to="zh")
    assert not Path("draft.xlf").exists()


def test_a_tag_that_an_empty_target_has_outside_its_segment_is_not_doubled(written_back):
    source = '<source><x id="1"/>阀门</source><seg-source><mrk mtype="seg" mid="1"><x id="1"/>阀门</mrk></seg-source>'
    unit = f'<trans-unit id="u">{source}<target><x id="1"/><mrk mtype="seg" mid="1"/></target></trans-unit>'
    assert f'{DRAFT}<mrk mtype="seg" mid="1"><x id="1"/>Valve</mrk></target>' in written_back("a.xlf", version_1(unit))
