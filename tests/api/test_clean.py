import csv
from pathlib import Path

import pytest

KEPT = "门开了。\tThe door opened.\n灯灭了。\tThe light went out.\n"


@pytest.fixture(autouse=True)
def corpus(write):
    write("zh.txt", "门开了。\n門開了！\n涂层厚0.35毫米。\n\n水开了。\n灯灭了。\n")
    write(
        "en.txt", "The door opened.\nthe door opened\nThe coating is 3.5 mm thick.\n\n水开了。\nThe light went out.\n"
    )


def test_every_pair_is_kept_or_dropped_with_its_reason(run):
    done = run("clean", "zh.txt", "en.txt", "-o", "out.tsv")
    assert done.err.startswith("kept: 2; dropped: 4; duplicate: 1")
    assert Path("out.tsv").read_text("utf-8") == KEPT
    with Path("out.dropped.tsv").open(encoding="utf-8") as file:
        dropped = [(row["line"], row["reasons"], row["source"]) for row in csv.DictReader(file, delimiter="\t")]
    assert dropped == [
        ("2", "duplicate", "門開了！"),
        ("3", "numbers", "涂层厚0.35毫米。"),
        ("4", "empty", ""),
        ("5", "untranslated", "水开了。"),
    ]


def test_without_a_file_the_dropped_go_to_standard_error(run):
    done = run("clean", "zh.txt", "en.txt")
    assert done.out == KEPT
    assert "3\t\tnumbers\t涂层" in done.err
    assert run("clean", "zh.txt", "en.txt", "--allow", "numbers,duplicate").out.count("\n") == 4


@pytest.mark.parametrize("kind", ["tmx", "xlsx", "csv", "jsonl"])
def test_a_cleaned_corpus_reads_back_clean(run, kind):
    run("clean", "zh.txt", "en.txt", "-o", f"out.{kind}")
    lines = run("clean", f"out.{kind}").out.splitlines()
    assert [line.split("\t")[:2] for line in lines] == [line.split("\t") for line in KEPT.splitlines()]


def test_unknown_reasons_and_clashing_files_are_refused(run):
    assert "no reason 'number'" in run("clean", "zh.txt", "en.txt", "--allow", "number").err
    assert "both the kept" in run("clean", "zh.txt", "en.txt", "-o", "a.tsv", "--dropped", "a.tsv").err
    assert "one of the input files" in run("clean", "zh.txt", "en.txt", "--dropped", "zh.txt").err


def test_signs_tell_pairs_apart_and_a_reversed_pair_is_dropped(run, write):
    pairs = "低于-5度\tbelow -5 degrees\n低于5度\tbelow 5 degrees\n用C++写\twrite in C++\n用C#写\twrite in C#\n"
    done = run("clean", write("a.tsv", pairs + "I like music.\t我喜欢音乐。\n"))
    assert done.out == pairs
    assert "reversed: 1" in done.err


def test_a_memory_keeps_its_units_whole(run, write):
    unit = '<tu tuid="7"><note>x</note><tuv xml:lang="zh-TW"><seg>門<ph>{0}</ph>開了。</seg></tuv>'
    unit += '<tuv xml:lang="en-GB"><seg>The door<ph>{0}</ph> opened.</seg></tuv>'
    unit += '<tuv xml:lang="fr"><seg>Ouvert</seg></tuv></tu>'
    write("a.tmx", f'<tmx version="1.4"><header srclang="zh-TW" o-tmf="x"/><body>{unit * 2}</body></tmx>')
    assert run("clean", "a.tmx", "-o", "b.tmx").err.startswith("kept: 1")
    assert f'o-tmf="x"/><body>\n{unit}\n</body>' in Path("b.tmx").read_text("utf-8")
    assert '"x-reasons">duplicate</prop><note>' in Path("b.dropped.tmx").read_text("utf-8")
    assert run("clean", "a.tmx").out == "門{0}開了。\tThe door{0} opened.\t7\n"


GOOD_UNIT = """
<trans-unit id="1"><source>The <x id="1"/> door <g id="2">opened</g>.</source>
<target><x id="1"/>门<g id="2">开了</g>。</target><note>n</note></trans-unit>"""
BAD_UNIT = '\n<trans-unit id="2"><source>It is 5 m.</source><target>长6米。</target></trans-unit>'
XLIFF = '<xliff version="1.2"><file source-language="en" target-language="zh"><body>{}\n</body></file></xliff>'


def test_xliff_keeps_its_tags_in_every_output(run, write):
    write("a.xlf", XLIFF.format(GOOD_UNIT + BAD_UNIT))
    tagged = 'The <x id="1"/> door <g id="2">opened</g>.\t<x id="1"/>门<g id="2">开了</g>。\t1\n'
    assert run("clean", "a.xlf").out == tagged
    assert run("clean", "a.xlf", "--strip-tags").out == "The  door opened.\t门开了。\t1\n"
    run("clean", "a.xlf", "-o", "b.xlf", "-o", "b.tmx", "-o", "b.jsonl", "-o", "b.xlsx")
    assert Path("b.xlf").read_text("utf-8") == XLIFF.format(GOOD_UNIT)
    noted = BAD_UNIT.replace("</target>", '</target><note from="hypotaxis">numbers</note>')
    assert Path("b.dropped.xlf").read_text("utf-8") == XLIFF.format(noted)
    assert Path("b.tmx").read_text("utf-8").count('<ph x="1">&lt;x id="1"/&gt;</ph>') == 2
    assert run("clean", "b.tmx").out == tagged


def test_documents_lose_their_tags_only_on_request(run, write):
    write("a.xlf", XLIFF.format(GOOD_UNIT))
    assert "Add --strip-tags" in run("clean", "a.xlf", "--documents").err
    assert "门开了。" in run("clean", "a.xlf", "--documents", "--strip-tags").out


def test_a_catalogue_keeps_its_entries_whole(run, write):
    header = 'msgid ""\nmsgstr "Language: zh\\n"\n\n'
    good = '#: a.py:1\nmsgid "The **door** opened."\nmsgstr "**门** 开了。"\n'
    bad = 'msgid "It is 5 m."\nmsgstr "长6米。"\n\n'
    run("clean", write("a.po", header + bad + good), "-o", "b.po")
    assert Path("b.po").read_text("utf-8") == header + good
    assert Path("b.dropped.po").read_text("utf-8") == f"{header}# hypotaxis: numbers\n{bad}"
    assert run("clean", "a.po").out.startswith("The **door** opened.\t")
