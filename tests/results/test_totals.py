import msgspec
import numpy as np
import pytest

from hypotaxis.results import totals
from hypotaxis.results.partial_totals import PartialTotals
from hypotaxis.results.summary import Summary


def summary_of(parts):
    pooled = totals.Totals()
    for records in parts:
        pooled.add(PartialTotals.of(records))
    return pooled.summary()


def test_a_summary_has_its_declared_type_and_no_other_key(scored_result):
    assert msgspec.convert(scored_result.summary, Summary) == scored_result.summary


def test_the_summary_does_not_depend_on_how_the_records_come(example_result, monkeypatch):
    monkeypatch.setattr(totals, "MAX_UNITS", 8)
    records = example_result.segments * 3
    at_once = summary_of([records])
    assert at_once["block"] == 4
    assert summary_of([record] for record in records) == at_once


def test_past_the_limit_neighbouring_segments_become_blocks(monkeypatch):
    monkeypatch.setattr(totals, "MAX_UNITS", 4)
    units = totals.Units(width=1)
    for count in range(1, 11):
        units.add(np.array([[count]]))
    assert units.rows.ravel().tolist() == [1 + 2 + 3 + 4, 5 + 6 + 7 + 8, 9 + 10]


def test_a_length_band_has_the_values_that_are_expected_at_its_length(example_result):
    for band in example_result.summary["by_length"].values():
        assert band["source"]["expected"] == pytest.approx(band["source"]["measures"])
