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
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from reading import PAIRS, SAMPLES, sample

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

# What means something to the reader of some format, or trips up its handling of numbers, lines or case.
SYNTAX = [
    *"\t\n\r\0,;|\"'<>&#=-_.:/\\[]{}() 0",
    *("\n\n", "9" * 30, "-1", "1e999", "nan", "²", "٣", "\ufeff", "\u2028", "\x85"),
    *("门", "door", "\\ud800", "&#xD800;", "<![CDATA[", "-->", "null", "[]", "{}", "|||", "İ", "ß", "𠀀"),
]
# Words that the rules for clauses, claims and numbers look for.
CHINESE = "的 了 如果 因为 所以 包括 其中 一种 所述 著 三点五 百分之 万 第 两 半".split()
CHINESE += "雨停 学生 喜欢 權利 ， 。 ； ： 、 “ ” （ ） ！ …".split()
ENGLISH = "the a of and which that if said comprising wherein is rains 1. (a) 3,000 1.5m Dr. two".split()
# What joins its neighbour, is invisible, or changes when it is normalised.
ODDITIES = [*"\u200d\u0301\u0600\xad\u3000\u202e\x1cﬁ㍿Ａ%", "n't", "👨\u200d👩\u200d👧", "ｶﾞ"]
FRAGMENTS = [*CHINESE, *(f"{word} " for word in ENGLISH), *ODDITIES, *SYNTAX]
ANY_TEXT = st.lists(st.sampled_from(FRAGMENTS) | st.characters(codec="utf-8"), max_size=40).map("".join)

MAGIC_NUMBERS = b"", b"\x1f\x8b\x08", b"\xfd7zXZ\0", b"PK\3\4", b"PAR1", b"\xff\xfe", b"<?xml "
WRONG_VALUES = None, -1, 10**30, 0.5, "", "x", [], {}, [[]], True, float("nan")


@st.composite
def damaged(draw, text):
    """Draws the text with a few stretches of its tokens dropped, replaced, repeated or copied from elsewhere."""
    tokens = regex.findall(r"(?s)</?[\w:]+|\w+|.", text)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(tokens)))
        elsewhere = draw(st.integers(0, len(tokens)))
        length = draw(st.sampled_from([0, 1, 1, 2, 9, 40]))
        stretch = slice(start, start + length)
        replacements = [], [draw(st.sampled_from(SYNTAX))], tokens[stretch] * 3, tokens[elsewhere : elsewhere + length]
        tokens[stretch] = draw(st.sampled_from(replacements))
    return "".join(tokens)


def ignoring_warnings():
    return warnings.catch_warnings(action="ignore", category=hypotaxis.InputWarning)


@contextmanager
def may_be_refused():
    with ignoring_warnings(), suppress(hypotaxis.InputError):
        yield


def open_pairs(path):
    for paired in True, False:
        with may_be_refused():
            texts = ParallelText(path, pairs=paired)
            assert [len(row.cells) for row in texts] == [len(texts.names)] * texts.count


def open_trees(path):
    hypotaxis.analyze(path, measures="all")
    hypotaxis.evaluate_parse(path, system=path)


def open_labelled_texts(path):
    list(read_items(path, None))
    read_labelled(path, None)


def open_links(path):
    hypotaxis.analyze("门 开", "door opened", links=path, pretokenized=True)


def open_corpus(path):
    read_corpus([path])
    hypotaxis.evaluate_recognizer(path)


TBX = """<martif type="TBX"><text><body><termEntry><langSet xml:lang="zh"><tig><term>门</term></tig></langSet>
<langSet xml:lang="en"><tig><term>door</term><termNote type="normativeAuthorization">preferredTerm</termNote></tig>
</langSet></termEntry></body></text></martif>"""
CONLLU = "".join(
    format_conllu(sentence, {"lines": "3", "line": "2"}) for sentence in hypotaxis.parse("门开了。It opened.")
)
CORPUS_ROW = {
    "format": 1,
    "split": "test",
    "language": "zh",
    "text": "门开了。",
    "class": "complex",
    "complex": True,
    "cross_lingual": False,
    "spans": [{"start": 0, "end": 2, "label": "moved", "layer": 3}],
}
CEDICT = "# x\n門 门 [men2] /door/gate (of a city)/CL:扇[shan4]/\n"
# By the end of a file's name: what opens it, and a sound example.
READERS = {path.name: (open_pairs, sample(path.name)) for path in sorted(SAMPLES.iterdir())} | {
    "tsv": (open_pairs, "id\tzh\ten\n1\t门开了。\tThe door opened.\n2\t灯灭了。\tThe light went out.\n"),
    "csv": (
        open_pairs,
        'Title\n\nsource,reference\n"门, 开了。","The ""door"" opened."\n灯灭了。,The light went out.\n',
    ),
    "conllu": (open_trees, CONLLU),
    "glossary.csv": (read_glossary, "中文,English,status\n门,door; gate,\n灯,light,forbidden\n"),
    "glossary.txt": (read_glossary, "# terms\n门 = door\n灯 light\n"),
    "tbx": (read_glossary, TBX),
    "norms.csv": (lambda path: read_norms(path, None), "word;age;size\ndoor;3,5;2\nlight;4;\n"),
    "items.csv": (open_labelled_texts, "text,label\n门开了。,a\n灯灭了。,b\n"),
    "u8": (lambda path: list(read_cedict(open_lines(path, ""))), CEDICT),
    "cilin.txt": (lambda path: read_hierarchy([path]), "Aa01A01= 人 士\nBn04B01# 门 窗\n"),
    "gold.tsv": (read_gold_links, "门 开 了\tdoor opened\t0-0 1-1 2p1\n"),
    "links": (open_links, "门 开\tdoor opened\t0-0 1-1\n"),
    "corpus.jsonl": (open_corpus, json.dumps(CORPUS_ROW)),
}


@pytest.mark.parametrize("suffix", READERS)
@fuzzed
@given(st.data())
def test_a_damaged_file(write, suffix, data):
    read, text = READERS[suffix]
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8", "utf-16", "gb18030"]))
    content = data.draw(damaged(text)).encode(encoding)
    cut = data.draw(st.none() | st.integers(0, len(content)))
    with may_be_refused():
        read(write(f"a.{suffix}", content[:cut]))


def members_of(document):
    saved = io.BytesIO()
    document.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@cache
def docx_members():
    """The styles are left out, since they are large."""
    document = docx.Document()
    for row, pair in zip(document.add_table(2, 2).rows, PAIRS, strict=False):
        for cell, text in zip(row.cells, pair, strict=True):
            cell.text = text
    document.add_paragraph("门").add_run("2").font.superscript = True
    return {name: content for name, content in members_of(document).items() if "styles" not in name}


@cache
def xlsx_members():
    workbook = openpyxl.Workbook()
    for pair in PAIRS:
        workbook.active.append([*pair, 1.5])
    return members_of(workbook)


@pytest.mark.parametrize("member", ["word/document.xml", "xl/worksheets/sheet1.xml", "xl/workbook.xml"])
@fuzzed
@given(st.data())
def test_a_damaged_office_file(write, member, data):
    members = docx_members() if member.startswith("word") else xlsx_members()
    members = members | {member: data.draw(damaged(members[member].decode()))}
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    open_pairs(write("a.bin", saved.getvalue()))


@fuzzed
@given(st.sampled_from(MAGIC_NUMBERS), st.binary())
def test_any_bytes(write, start, rest):
    path = write("a.bin", start + rest)
    open_pairs(path)
    with may_be_refused():
        hypotaxis.report(path)


@cache
def analysis():
    return hypotaxis.analyze(
        "如果下雨，我们就不去了。", "We will not go if it rains.", reference="If it rains, we stay."
    )


def replace_a_value(container, draw):
    """Goes down into nested dicts and lists, stopping with a chance of one in five, and puts a wrong value there."""
    key = draw(st.sampled_from(list(container) if isinstance(container, dict) else range(len(container))))
    child = container[key]
    if child and isinstance(child, dict | list) and draw(st.integers(0, 4)):
        replace_a_value(child, draw)
    else:
        container[key] = draw(st.sampled_from(WRONG_VALUES))


@fuzzed
@given(st.data())
def test_an_edited_result(write, data):
    record = json.loads(json.dumps(analysis().segments[0]))
    replace_a_value(record, data.draw)
    with may_be_refused():
        hypotaxis.report(write("r.jsonl", json.dumps(record)), output=["r.html", "r.parquet", "r.tmx"])


@fuzzed
@given(damaged("not (abs(depth - 2) * 3 / words > 0.5 or 'a' in text) and class in ['complex'] and len(flags) != null"))
def test_a_damaged_condition(where):
    with may_be_refused():
        assert hypotaxis.select(analysis(), where).summary["segments"] in (0, 1)


def visible(text):
    return regex.sub(f"[{BLANK}]", "", text)


@fuzzed
@given(ANY_TEXT)
def test_any_text_is_parsed_whole_into_trees_and_split_without_loss(text):
    with ignoring_warnings():
        sentences = hypotaxis.parse([text])
        (split,) = hypotaxis.split([text], longest=8)
        (grade,) = hypotaxis.grade([text])
        hypotaxis.terms([text])
    assert all(is_tree(sentence.heads) and (sentence.starts < sentence.ends).all() for sentence in sentences)
    assert visible("".join(word for sentence in sentences for word in sentence.words)) == visible(text)
    assert "".join(unit["text"] for unit in split["units"]) == split["text"]
    assert grade["score"] is None or np.isfinite(grade["score"])


@fuzzed
@given(st.lists(st.tuples(ANY_TEXT, ANY_TEXT, ANY_TEXT), min_size=1, max_size=3), st.booleans())
def test_any_texts_are_analysed_saved_and_opened_again(write, rows, documents):
    source, translation, reference = map(list, zip(*rows, strict=True))
    try:
        with ignoring_warnings():
            result = hypotaxis.analyze(
                source,
                translation,
                reference=[reference],
                measures="all",
                documents=documents,
                glossary={"学生": "rain"},
                output=["r.jsonl", "r.html", "r.csv", "r.xlsx", "r.tmx", "r.parquet"],
            )
    except hypotaxis.InputError as error:
        assume("both directions" not in str(error))  # references must be in one language
        raise
    json.dumps([result.summary, result.segments], allow_nan=False)
    assert not result.segments or hypotaxis.report(Path("r.parquet")) == result
