"""`search` over results in every stored form. tests/core/test_query.py tests the matcher itself."""

import csv
import json
import re
from copy import deepcopy
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis import InputError
from hypotaxis.core.records import sides_of

# Each side's sentences, cut by hand, and each translation's links.
SEGMENTS = [
    ("他 把 门 关 上 了 。", "He shut the door .", "0-0 2-3 3-1 4-1", "He pulled the door to .", "0-0 2-3 3-1 4-4"),
    ("灯 灭 了 。|门 开 了 。", "Lights died .|The door opened .", "0-0 1-1 4-4 5-5", "", ""),
    ("人工 智能 用 锂电池", "AI uses cells", "0-0 1-0 2-1 3-2", '=AI <img> " , \\ Door', "0-0"),
]
TAGS = {"把": "ADP", "关": "VERB", "灭": "VERB", "开": "VERB", "用": "VERB", "shut": "VERB", "opened": "VERB"}


def rewrite(side, cut, links=""):
    space = "" if side["language"] == "zh" else " "
    side["text"] = ""
    template = side["sentences"][0]
    side["sentences"] = []
    for words in map(str.split, filter(None, cut.split("|"))):
        side["text"] += space if side["text"] else ""
        start = len(side["text"])
        side["text"] += space.join(words)
        tree = {
            "words": words,
            "lemmas": [word.lower() for word in words],
            "upos": [TAGS.get(word, "X") for word in words],
            "heads": [-1] + [0] * (len(words) - 1),
            "relations": ["root"] + ["dep"] * (len(words) - 1),
        }
        side["sentences"].append(template | tree | {"start": start, "end": len(side["text"])})
    if "links" in side:
        side["links"] = [list(map(int, link.split("-"))) for link in links.split()]


@pytest.fixture(scope="module")
def result():
    """A real result, whose words and links are replaced by those above."""
    analysis = hypotaxis.analyze(["门开了。"] * 3, {"a": ["It opened."] * 3, "b": ["It opened."] * 3}, jobs=1)
    for record, (source, a, a_links, b, b_links) in zip(analysis.segments, SEGMENTS, strict=True):
        rewrite(record["source"], source)
        rewrite(record["translations"][0], a, a_links)
        rewrite(record["translations"][1], b, b_links)
    return analysis


def cells(concordance, *columns):
    return [tuple(row[column] for column in columns) for row in concordance.rows]


def test_a_hit_has_its_context_and_its_linked_words(result):
    concordance = hypotaxis.search(result, '[upos="VERB"] 上? 了')
    assert cells(concordance, "segment", "left", "match", "right", "a.linked", "b.linked") == [
        (1, "他把门", "关上了", "。", "shut", "pulled … to"),
        (2, "灯", "灭了", "。门开了。", "died", ""),
        (2, "灯灭了。门", "开了", "。", "opened", ""),
    ]


def test_the_summary_counts_all_hits_whatever_the_limit(result):
    concordance = hypotaxis.search(result, "门", limit=1)
    summary = concordance.summary
    assert (len(concordance.hits), summary["hits"], summary["segments"], summary["total_segments"]) == (1, 2, 2, 3)
    renderings = {
        table["rendered_in"]: [(row["text"], row["count"], row["share"]) for row in table["renderings"]]
        for table in summary["sides"]
    }
    assert renderings == {"source": [("门", 2, 1)], "a": [("door", 2, 1)], "b": [("door", 1, 0.5), ("", 1, 0.5)]}


def test_translations_are_searched_if_the_source_has_no_hit_or_on_request(result):
    concordance = hypotaxis.search(result, "shut")
    assert cells(concordance, "side", "source.linked", "b.linked") == [("a", "关上", "pulled … to")]
    assert "translations" in concordance.summary["note"]
    assert not hypotaxis.search(result, "shut", side="source").hits
    assert cells(hypotaxis.search(result, '"door"%c', side="b"), "segment") == [(1,), (3,)]


def test_a_bare_string_is_found_however_it_was_cut(result):
    assert cells(hypotaxis.search(result, "人工智能"), "match", "a.linked") == [("人工智能", "AI")]
    assert cells(hypotaxis.search(result, "电池"), "match") == [("锂电池",)]
    assert cells(hypotaxis.search(result, "能用锂"), "match") == [("智能用锂电池",)]
    assert not hypotaxis.search(result, '"电池"').hits


def test_a_condition_picks_the_segments(result):
    assert cells(hypotaxis.search(result, "门", where="segment > 1"), "segment") == [(2,)]
    with pytest.raises(InputError, match="dpeth"):
        hypotaxis.search(result, "nowhere", where="dpeth > 1")


@pytest.fixture(scope="module")
def saved(result, tmp_path_factory):
    """The result as it is saved, and as other programs may save it again."""
    folder = tmp_path_factory.mktemp("saved")
    result.save([folder / "r.jsonl", folder / "r.parquet"])
    (folder / "escaped.jsonl").write_text("".join(json.dumps(record) + "\n\n" for record in result.segments))
    (folder / "wide.jsonl").write_text((folder / "r.jsonl").read_text("utf-8"), "utf-16")
    return sorted(folder.iterdir())


TOKENS = {
    "门": lambda word, tag: word == "门",
    '"了|door"': lambda word, tag: word in ("了", "door"),
    '[lemma="the" | upos="VERB"]': lambda word, tag: word.lower() == "the" or tag == "VERB",
    '[word!="门"]': lambda word, tag: word != "门",
    '"\\""': lambda word, tag: word == '"',
    "[]": lambda word, tag: True,
}


@given(st.lists(st.sampled_from(list(TOKENS)), min_size=1, max_size=3), st.data())
def test_every_stored_form_equals_brute_force(result, saved, tokens, data):
    expected = []
    for record in result.segments:
        for name, side in zip(["source", "a", "b"], sides_of(record), strict=True):
            for sentence in side["sentences"]:
                words = list(zip(sentence["words"], sentence["upos"], strict=True))
                for start in range(len(words) - len(tokens) + 1):
                    window = words[start : start + len(tokens)]
                    if all(TOKENS[token](*word) for token, word in zip(tokens, window, strict=True)):
                        expected.append((record["segment"], name, "".join(word for word, _ in window)))
    hits = hypotaxis.search(data.draw(st.sampled_from(saved)), " ".join(tokens), side="all").hits
    assert [(hit.segment, hit.side, hit.match.replace(" ", "")) for hit in hits] == expected


def test_a_fallback_gives_way_to_a_hit_in_a_later_chunk(saved, monkeypatch):
    monkeypatch.setattr("hypotaxis.results.stored.CHUNK_BYTES", 1)
    assert cells(hypotaxis.search(saved[1], "shut | 用"), "segment", "side") == [(3, "source")]


def test_a_construction_has_a_row_for_each_outcome_in_shards(examples, tmp_path):
    texts = examples / "zh.txt", examples / "literal.txt", examples / "free.txt"
    analysis = hypotaxis.analyze(*texts, output=tmp_path / "shards", jobs=1)
    concordance = hypotaxis.search(tmp_path / "shards", construction="clause_chain")
    for index, name in enumerate(["literal", "free"]):
        expected = [
            (record["segment"], *outcome["source"], outcome["to"], "")
            for record in analysis.segments
            for outcome in record["translations"][index]["became"]
            if outcome["from"] == "clause_chain"
        ]
        assert expected
        assert cells(concordance, "segment", "start", "end", f"{name}.outcome", "coding") == sorted(expected)

    untranslated = deepcopy(analysis)
    for record in untranslated.segments:
        record["translations"] = []
    assert cells(hypotaxis.search(untranslated, construction="clause_chain"), "match") == cells(concordance, "match")


def test_the_command_writes_every_format(run, result):
    result.save("r.jsonl")
    outputs = [argument for suffix in ("csv", "xlsx", "jsonl", "parquet", "html") for argument in ("-o", f"h.{suffix}")]
    finished = run("search", "r.jsonl", "人工智能", *outputs)
    assert (finished.code, finished.err) == (0, "1 hit in 1 of 3 segments.\n")
    rows = hypotaxis.search(result, "人工智能").rows
    assert [json.loads(Path("h.jsonl").read_bytes())] == pyarrow.parquet.read_table("h.parquet").to_pylist() == rows
    assert next(csv.DictReader(Path("h.csv").read_text("utf-8-sig").splitlines()))["a.linked"] == "AI"
    assert all(cell.data_type != "f" for cell in openpyxl.load_workbook("h.xlsx").active[2])
    assert "<mark>=AI</mark> &lt;img&gt;" in Path("h.html").read_text("utf-8")
    assert run("search", "r.jsonl", "nowhere", *outputs).code == 0
    assert pyarrow.parquet.read_table("h.parquet").num_rows == 0


def test_the_command_shows_lines_and_renderings(run, result):
    result.save("r.jsonl")
    shown = run("search", "r.jsonl", "门").out
    assert "他把[门]关上了。" in shown
    assert re.search(r"door +2 +100.0%", shown)
    assert json.loads(run("search", "r.jsonl", "门", "--json").out)["hits"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a pattern or"),
        ({"construction": "passiv"}, "Choose from clause_chain"),
        ({"construction": "ba", "side": "a"}, "source alone"),
        ({"pattern": "门", "side": "c"}, "no side 'c'"),
        ({"pattern": "门", "limit": -1}, "0 or more"),
        ({"pattern": "门", "output": "h.docx"}, "Cannot tell what to write"),
        ({"pattern": "门", "output": "r.jsonl"}, "one of the input files"),
    ],
)
def test_bad_arguments_are_refused(result, write, arguments, message):
    result.save("r.jsonl")
    with pytest.raises(InputError, match=message):
        hypotaxis.search("r.jsonl", **arguments)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: [*lines[:2], lines[2][:50]], "line 3: not a result"),
        (lambda lines: [lines[0], lines[1].replace('"signature":"', '"signature":"x')], "another run"),
        (lambda lines: [lines[0], lines[1].replace('"format":1', '"format":99')], "later release"),
        (lambda lines: [lines[0].replace("[2,3]", "[2,99]")], "did not write"),
    ],
)
def test_a_damaged_result_is_refused(result, write, damage, message):
    result.save("r.jsonl")
    write("r.jsonl", "\n".join(damage(Path("r.jsonl").read_text("utf-8").splitlines())))
    with pytest.raises(InputError, match=message):
        hypotaxis.search("r.jsonl", "门")
