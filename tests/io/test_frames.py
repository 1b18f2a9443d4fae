from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
import pytest
from reading import PAIRS, read_rows

import hypotaxis
from hypotaxis import InputError
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.io.labelled_texts import read_labelled
from hypotaxis.io.parallel import ParallelText

SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))
RECORDS = [{"zh": source, "en": target} for source, target in PAIRS]
pytestmark = pytest.mark.usefixtures("write")


class Dataset:
    """What is used of a Hugging Face dataset."""

    def __init__(self, records):
        self._records = records

    @property
    def column_names(self):
        return list(self._records[0])

    def __iter__(self):
        return iter(self._records)


def parquet_file(records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), "a.parquet")
    return Path("a.parquet")


FRAMES = [pd.DataFrame, pyarrow.Table.from_pylist, Dataset]


@pytest.mark.parametrize("table", [*FRAMES, parquet_file])
def test_nested_columns_ids_and_data(table):
    records = [
        {"id": 7 + at, "translation": pair, "vector": [0.5] * 2_000, "image": b"a"} for at, pair in enumerate(RECORDS)
    ]
    assert [(row.id, row.cells) for row in ParallelText(table(records))] == [("7", PAIRS[0]), ("8", PAIRS[1])]
    assert read_rows(table(records), columns=["en", "zh"]) == [pair[::-1] for pair in PAIRS]


@pytest.mark.parametrize("table", FRAMES)
def test_the_functions_read_cells_and_not_column_names(table):
    sources = table([{"text": source} for source in SOURCES])
    targets = table([{"text": target} for target in TARGETS])
    assert [segment["source"]["text"] for segment in hypotaxis.analyze(table(RECORDS), jobs=1).segments] == SOURCES
    scored = hypotaxis.analyze(sources, TARGETS, reference=targets, jobs=1)
    assert [segment["translations"][1]["text"] for segment in scored.segments] == TARGETS
    assert hypotaxis.split(table(RECORDS), jobs=1) == hypotaxis.split(SOURCES, jobs=1)
    assert hypotaxis.grade(sources, jobs=1) == hypotaxis.grade(SOURCES, jobs=1)
    terms = hypotaxis.terms(table(RECORDS * 3), glossary=["门"], jobs=1)
    assert terms == hypotaxis.terms(SOURCES * 3, TARGETS * 3, glossary=["门"], jobs=1)


@pytest.mark.parametrize("table", FRAMES)
def test_a_glossary_and_labelled_texts(table):
    glossary = read_glossary(table([{"zh": "阀门", "en": "valve"}]))
    assert glossary.terms == read_glossary({"阀门": "valve"}).terms
    texts = read_labelled(table([{"text": source, "label": at} for at, source in enumerate(SOURCES)]), None)
    assert [(text.lines, text.label) for text in texts] == [([SOURCES[0]], "0"), ([SOURCES[1]], "1")]


def test_missing_cells_keep_their_rows():
    frame = pd.DataFrame([PAIRS[0], [None, np.nan], [SOURCES[1], pd.NA]])
    assert read_rows(frame) == [PAIRS[0], ["", ""], [SOURCES[1], ""]]


def test_columns_of_one_name_are_refused():
    with pytest.raises(InputError, match="have one name"):
        read_rows(pd.DataFrame(PAIRS, columns=["text", "text"]))


def test_a_saved_result_reads_back_as_its_texts():
    hypotaxis.analyze(SOURCES, TARGETS, output="a.parquet", jobs=1)
    assert read_rows(Path("a.parquet")) == PAIRS
