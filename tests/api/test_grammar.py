"""What the shipped model says of plain sentences."""

import subprocess
import sys
from pathlib import Path

import pytest

import hypotaxis

PAIRS = [line.split("\t") for line in (Path(__file__).parent / "clauses.tsv").read_text("utf-8").splitlines()]
CLAUSES = {"adverbial_clause", "complement_clause", "relative_clause", "clause_chain"}


def analysed(row):
    """Returns the labels of the source's spans, and what its constructions became."""
    (segment,) = hypotaxis.analyze(*PAIRS[row - 1]).segments
    labels = [span["label"] for span in segment["source"]["sentences"][0]["spans"]]
    return labels, [(outcome["from"], outcome["to"]) for outcome in segment["translations"][0]["became"]]


@pytest.mark.parametrize("row", range(1, 6))
def test_an_adverbial_clause_stays_one(row):
    labels, became = analysed(row)
    assert CLAUSES.intersection(labels) == {"adverbial_clause"}
    assert ("adverbial_clause", "adverbial_clause") in became


@pytest.mark.parametrize("row", range(6, 11))
def test_a_prepositional_phrase_is_no_clause(row):
    labels, _ = analysed(row)
    assert CLAUSES.isdisjoint(labels)


def test_a_classifier_lowers_no_coverage():
    (segment,) = hypotaxis.analyze("他买了三本书。", "He bought three books.").segments
    assert segment["translations"][0]["change"]["coverage"] == 1


def test_a_chain_of_three_has_three_links():
    labels, became = analysed(11)
    assert labels.count("clause_chain") == [kind for kind, _ in became].count("clause_chain") == 3


@pytest.mark.parametrize(
    ("row", "kind", "outcome"),
    [
        (12, "ba", "active"),
        (13, "ba", "passive"),
        (14, "passive", "passive"),
        (15, "passive", "passive"),
        (16, "passive", "passive"),
        (17, "content_clause", "content_clause"),
        (18, "infinitive_clause", "complement_clause"),  # 有权 is one verb
        (19, "complement_clause", "complement_clause"),
    ],
)
def test_a_construction_is_in_the_spans_and_in_the_outcomes(row, kind, outcome):
    labels, became = analysed(row)
    assert kind in labels
    assert (kind, outcome) in became


def test_a_participle_before_a_noun_is_no_passive():
    labels, became = analysed(20)
    assert "passive" not in [*labels, *(kind for kind, _ in became)]


def test_a_word_for_word_translation_changes_nothing():
    pairs = (Path(__file__).parents[2] / "labels/word_for_word.tsv").read_text("utf-8").splitlines()[:5]
    result = hypotaxis.analyze(*map(list, zip(*(pair.split("\t") for pair in pairs), strict=True)))
    assert [segment["translations"][0]["change"]["change_ratio"] for segment in result.segments] == [0] * 5


def test_chinese_trees_pass_the_official_validator(examples, tmp_path):
    path = tmp_path / "zh.conllu"
    hypotaxis.parse(examples / "zh.txt", output=path)
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "zh", "--level", "3", path]
    report = subprocess.run(command, capture_output=True, text=True)
    assert report.returncode == 0, report.stdout + report.stderr
