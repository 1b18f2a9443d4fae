from pathlib import Path

import pyarrow.parquet
import pytest

import hypotaxis

TABLE = """domain\tzh\ten\tcomet\tcode\treviewer notes
news\t雨停了。\tThe rain stopped.\t0.91\t007\tfine
social media\t门开了。\tThe door opened.\tN/A\t008\task the client
news\t狗跑了。\tThe dog ran away.\t-1\t009\t
"""


def test_a_tables_own_columns_are_carried_but_its_notes_are_not(write):
    with pytest.warns(hypotaxis.InputWarning, match=r"Left out: the column reviewer notes \(2: “fine”\)\."):
        result = hypotaxis.analyze(write("table.tsv", TABLE), output="result.parquet")
    assert [record["columns"] for record in result.segments] == [
        {"domain": "news", "comet": 0.91, "code": "007"},
        {"domain": "social media", "comet": None, "code": "008"},
        {"domain": "news", "comet": -1, "code": "009"},
    ]
    assert pyarrow.parquet.read_table("result.parquet")["columns.comet"].to_pylist() == [0.91, None, -1]
    selection = hypotaxis.select(Path("result.parquet"), 'domain = "news" and comet > 0')
    assert [record["segment"] for record in selection.segments] == [1]


def test_those_of_a_translations_file_are_named_for_it(write):
    source = write("source.txt", "雨停了。\n门开了。\n")
    system = write("mt.csv", "english,score\nThe rain stopped.,80\nThe door opened.,75.5\n")
    records = hypotaxis.analyze(source, {"mt": system}).segments
    assert [record["columns"] for record in records] == [{"mt.score": 80}, {"mt.score": 75.5}]
