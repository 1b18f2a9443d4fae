"""Generated input gives a result or an InputError, and never anything else.

For a long run: HYPOTAXIS_FUZZ=5000 pytest tests/test_fuzz.py
"""

import io
import json
import os
import warnings
import zipfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest
import regex
from formats.test_kinds import PAIRS, TEXTS
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.core.tree import is_tree
from hypotaxis.io.cedict import read_cedict
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.io.gold import read_gold_links
from hypotaxis.io.labelled_texts import read_items, read_labelled
from hypotaxis.io.lines import open_lines
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.word_ratings import read_norms
from hypotaxis.parsing.atoms import BLANK
from hypotaxis.recognition.corpus import read_corpus
from hypotaxis.tasks.classification.hierarchy import read_hierarchy

fuzzed = settings(max_examples=int(os.environ.get("HYPOTAXIS_FUZZ", 25)), suppress_health_check=list(HealthCheck))
SIGNS = [
    *"\t\n\r\0,;|\"'<>&#=-_.:/\\[]{}() 0",
    "\n\n",
    "9" * 30,
    "-1",
    "1e999",
    "nan",
    "²",
    "٣",
    "\ufeff",
    "\u2028",
    "\x85",
]
SIGNS += ["门", "door", "\\ud800", "&#xD800;", "<![CDATA[", "-->", "null", "[]", "{}", "|||", "İ", "ß", "𠀀"]
WORDS = "的 了 如果 因为 所以 包括 其中 一种 所述 著 三点五 百分之 万 第 两 半".split()
WORDS += "雨停 学生 喜欢 權利 ， 。 ； ： 、 “ ” （ ） ！ …".split()
WORDS += [
    f"{own} " for own in "the a of and which that if said comprising wherein is rains 1. (a) 3,000 1.5m Dr. two".split()
]
WORDS += ["n't", "\u200d", "\u0301", "👨‍👩‍👧", "\u0600", "\xad", "ﬁ", "㍿", "\u3000", "\u202e", "\x1c", "Ａ", "ｶﾞ", "%"]
TEXT = st.lists(st.sampled_from(WORDS + SIGNS) | st.characters(codec="utf-8"), max_size=40).map("".join)
TBX = """<martif type="TBX"><text><body><termEntry><langSet xml:lang="zh"><tig><term>门</term></tig></langSet>
<langSet xml:lang="en"><tig><term>door</term><termNote type="normativeAuthorization">preferredTerm</termNote></tig>
</langSet></termEntry></body></text></martif>"""


@st.composite
def damaged(draw, text):
    """Some of its words and signs are dropped, replaced, repeated or moved."""
    parts = regex.findall(r"(?s)</?[\w:]+|\w+|.", text)
    for _ in range(draw(st.integers(1, 4))):
        at, other = (draw(st.integers(0, len(parts))) for _ in range(2))
        size, sign = draw(st.sampled_from([0, 1, 1, 2, 9, 40])), draw(st.sampled_from(SIGNS))
        parts[at : at + size] = draw(
            st.sampled_from([[], [sign], parts[at : at + size] * 3, parts[other : other + size]])
        )
    return "".join(parts)


@contextmanager
def refusable():
    with warnings.catch_warnings(action="ignore", category=hypotaxis.InputWarning), suppress(hypotaxis.InputError):
        yield


def pairs(path):
    for paired in True, False:
        with refusable():
            texts = ParallelText(path, pairs=paired)
            assert [len(row.cells) for row in texts] == [len(texts.names)] * texts.count


def trees(path):
    hypotaxis.analyze(path, measures="all")
    hypotaxis.evaluate_parse(path, system=path)


CONLLU = "".join(format_conllu(own, {"lines": "3", "line": "2"}) for own in hypotaxis.parse("门开了。It opened."))
LABELLED = {"format": 1, "split": "test", "language": "zh", "text": "门开了。", "class": "complex", "complex": True}
LABELLED |= {"cross_lingual": False, "spans": [{"start": 0, "end": 2, "label": "moved", "layer": 3}]}
READERS = {kind: (pairs, text) for kind, (text, _) in TEXTS.items()} | {
    "tsv": (pairs, "id\tzh\ten\n1\t门开了。\tThe door opened.\n2\t灯灭了。\tThe light went out.\n"),
    "csv": (pairs, 'Title\n\nsource,reference\n"门, 开了。","The ""door"" opened."\n灯灭了。,The light went out.\n'),
    "conllu": (trees, CONLLU),
    "glossary.csv": (read_glossary, "中文,English,status\n门,door; gate,\n灯,light,forbidden\n"),
    "glossary.txt": (read_glossary, "# terms\n门 = door\n灯 light\n"),
    "tbx": (read_glossary, TBX),
    "norms.csv": (lambda path: read_norms(path, None), "word;age;size\ndoor;3,5;2\nlight;4;\n"),
    "items.csv": (
        lambda path: (list(read_items(path, None)), read_labelled(path, None)),
        "text,label\n门开了。,a\n灯灭了。,b\n",
    ),
    "u8": (
        lambda path: list(read_cedict(open_lines(path, ""))),
        "# x\n門 门 [men2] /door/gate (of a city)/CL:扇[shan4]/\n",
    ),
    "cilin.txt": (lambda path: read_hierarchy([path]), "Aa01A01= 人 士\nBn04B01# 门 窗\n"),
    "gold.tsv": (read_gold_links, "门 开 了\tdoor opened\t0-0 1-1 2p1\n"),
    "links": (
        lambda path: hypotaxis.analyze("门 开", "door opened", links=path, pretokenized=True),
        "门 开\tdoor opened\t0-0 1-1\n",
    ),
    "corpus.jsonl": (lambda path: (read_corpus([path]), hypotaxis.evaluate_recognizer(path)), json.dumps(LABELLED)),
}


@pytest.mark.parametrize("kind", READERS)
@fuzzed
@given(st.data())
def test_a_damaged_file(write, kind, data):
    read, text = READERS[kind]
    content = data.draw(damaged(text)).encode(data.draw(st.sampled_from(["utf-8", "utf-8", "utf-16", "gb18030"])))
    with refusable():
        read(write(f"a.{kind}", content[: data.draw(st.none() | st.integers(0, len(content)))]))


@cache
def office(kind):
    saved = io.BytesIO()
    if kind == "docx":
        table = (document := docx.Document()).add_table(2, 2)
        for cell, text in zip(table._cells, [*PAIRS[0], *PAIRS[1]], strict=True):
            cell.text = text
        document.add_paragraph("门").add_run("2").font.superscript = True
    else:
        document = openpyxl.Workbook()
        for row in PAIRS:
            document.active.append([*row, 1.5])
    document.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "styles" not in name or kind == "xlsx"}


@pytest.mark.parametrize("member", ["word/document.xml", "xl/worksheets/sheet1.xml", "xl/workbook.xml"])
@fuzzed
@given(st.data())
def test_a_damaged_office_file(write, member, data):
    members, saved = office("docx" if member.startswith("word") else "xlsx"), io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, data.draw(damaged(content.decode())) if name == member else content)
    pairs(write("a.bin", saved.getvalue()))


@fuzzed
@given(st.sampled_from([b"", b"\x1f\x8b\x08", b"\xfd7zXZ\0", b"PK\3\4", b"PAR1", b"\xff\xfe", b"<?xml "]), st.binary())
def test_any_bytes(write, start, rest):
    pairs(path := write("a.bin", start + rest))
    with refusable():
        hypotaxis.report(path)


@cache
def result():
    return hypotaxis.analyze(
        "如果下雨，我们就不去了。", "We will not go if it rains.", reference="If it rains, we stay."
    )


@fuzzed
@given(st.data())
def test_an_edited_result(write, data):
    record = json.loads(json.dumps(result().segments[0]))
    inner, key = {"": record}, ""
    while isinstance(inner[key], dict | list) and inner[key] and (key == "" or data.draw(st.integers(0, 4))):
        inner = inner[key]
        key = data.draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
    inner[key] = data.draw(st.sampled_from([None, -1, 10**30, 0.5, "", "x", [], {}, [[]], True, float("nan")]))
    with refusable():
        hypotaxis.report(write("r.jsonl", json.dumps(record)), output=["r.html", "r.parquet", "r.tmx"])


@fuzzed
@given(damaged("not (abs(depth - 2) * 3 / words > 0.5 or 'a' in text) and class in ['complex'] and len(flags) != null"))
def test_a_damaged_condition(where):
    with refusable():
        assert hypotaxis.select(result(), where).summary["segments"] in (0, 1)


@fuzzed
@given(TEXT)
def test_any_text_is_parsed_whole_into_trees_and_split_without_loss(text):
    with warnings.catch_warnings(action="ignore", category=hypotaxis.InputWarning):
        sentences, (split,) = hypotaxis.parse([text]), hypotaxis.split([text], longest=8)
        (grade,) = hypotaxis.grade([text])
        hypotaxis.terms([text])
    assert all(is_tree(own.heads) and (own.starts < own.ends).all() for own in sentences)
    visible = (regex.sub(f"[{BLANK}]", "", own) for own in (text, "".join(w for s in sentences for w in s.words)))
    assert len(set(visible)) == 1
    assert "".join(own["text"] for own in split["units"]) == split["text"]
    assert grade["score"] is None or np.isfinite(grade["score"])


@fuzzed
@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=3), st.booleans())
def test_any_texts_are_analysed_saved_and_opened_again(write, rows, documents):
    source, translation, reference = map(list, zip(*rows, strict=True))
    outputs = [f"r.{own}" for own in ("jsonl", "html", "csv", "xlsx", "tmx", "parquet")]
    with warnings.catch_warnings(action="ignore", category=hypotaxis.InputWarning):
        options = {"measures": "all", "documents": documents, "glossary": {"学生": "rain"}, "output": outputs}
        found = hypotaxis.analyze(source, translation, reference=[reference], **options)
    json.dumps([found.summary, found.segments], allow_nan=False)
    assert not found.segments or hypotaxis.report(Path("r.parquet")) == found
