import msgspec
import numpy as np
import pytest

import hypotaxis
from hypotaxis.results import totals, units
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
    monkeypatch.setattr(units, "MAX_UNITS", 8)
    records = example_result.segments * 3
    at_once = summary_of([records])
    assert at_once["block"] == 4
    assert summary_of([record] for record in records) == at_once


def test_past_the_limit_neighbouring_segments_become_blocks(monkeypatch):
    monkeypatch.setattr(units, "MAX_UNITS", 4)
    blocks = units.Blocks(width=1)
    for count in range(1, 11):
        blocks.add(np.array([[count]]))
    assert blocks.rows.ravel().tolist() == [1 + 2 + 3 + 4, 5 + 6 + 7 + 8, 9 + 10]


def test_a_length_band_has_the_values_that_are_expected_at_its_length(example_result):
    for band in example_result.summary["by_length"].values():
        assert band["source"]["expected"] == pytest.approx(band["source"]["measures"])


def test_copies_within_a_document_add_no_certainty(example_result):
    """Ten copies of each segment narrow the intervals only if they are taken for independent."""
    originals = [record | {"document": str(number)} for number, record in enumerate(example_result.segments * 2)]
    copies = [record for record in originals for _ in range(10)]
    once, by_document = summary_of([originals]), summary_of([copies])
    by_segment = summary_of([[record | {"document": ""} for record in copies]])
    assert (by_document["unit"], by_segment["unit"]) == ("documents", "segments")
    assert [test["p"] for test in by_document["comparisons"]] == pytest.approx(
        [test["p"] for test in once["comparisons"]]
    )
    widths = [np.ptp(summary["source"]["intervals"]["depth"]) for summary in (once, by_document, by_segment)]
    assert widths[0] == pytest.approx(widths[1])
    assert widths[1] > 2 * widths[2]


def test_a_word_that_one_system_favours_is_its_key_word():
    sources = [f"第{number}扇门开了。" for number in range(20)]
    systems = {name: [f"{name} {number} opened." for number in range(20)] for name in ("Door", "Gate")}
    door, gate = hypotaxis.analyze(sources, systems).summary["translations"]
    assert [(word["word"], word["count"], word["others"]) for word in door["key_words"]] == [("door", 20, 0)]
    assert gate["key_words"][0]["log_likelihood"] == pytest.approx(2 * 20 * np.log(2))
