"""Folders from the released `train grader`, `train classifier` and `train terms` still open, and say what they said.

The archive holds them as commit c66495c wrote them, and the figures here are that commit's. The grader and the
classifier stand on a tiny random parser that takes every word for a noun, so nothing depends on the shipped one.
"""

import pytest

import hypotaxis


@pytest.mark.filterwarnings("ignore:Many words are unknown")
def test_a_released_grader_grades(released):
    texts = [
        "The dog sees the boy. The dog likes the boy.",
        "The engineer describes the engineer. The manager prefers the neighbour.",
        "The adjudicator exonerates the interlocutor. The adjudicator exonerates the plaintiff. "
        "The adjudicator exonerates the protagonist.",
    ]
    grades = hypotaxis.grade(texts, grader=released / "grader")
    assert [grade["level"] for grade in grades] == ["easy", "medium", "hard"]
    # Some indices come from a reference corpus, whose counts change with the shipped parser.
    assert [grade["score"] for grade in grades] == pytest.approx([1.06, 1.991, 2.994], abs=0.1)
    assert grades[1]["high"] - grades[1]["low"] == pytest.approx(1, abs=0.002)


def test_a_released_classifier_labels_by_its_stored_thesaurus(released):
    rows = hypotaxis.classify(["A rabbit came.", "A ship came."], classifier=released / "classifier")
    assert [row["label"] for row in rows] == ["animal", "vehicle"]
    assert [row["margin"] for row in rows] == pytest.approx([0.708, 1.019], abs=0.01)


def test_a_released_extractor_keeps_its_list_and_its_weights(released):
    lines = [
        "The steel valve is in the bronze manifold.",
        "Check the bronze manifold.",
        "A bronze manifold, and the gear box.",
    ]
    terms = hypotaxis.terms(lines, extractor=released / "terms", model=released / "grader" / "model")
    by_spelling = {term.term: term for term in terms}
    assert by_spelling["steel valve"].stage == "list"
    assert by_spelling["bronze manifold"].score == pytest.approx(0.629, abs=0.01)
