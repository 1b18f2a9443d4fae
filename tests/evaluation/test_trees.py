import io
import json

import pytest
from building import conllu, heads, path, tree
from hypothesis import given
from hypothesis import strategies as st
from udtools import udeval

import hypotaxis
from hypotaxis.core.length_bands import length_band
from hypotaxis.evaluation.attachment import SCORES, attachment_scores, path_lengths
from hypotaxis.io.gold import read_treebank

GOLD = conllu("a/2/nsubj b/0/root c/4/amod d/2/obj ./2/punct")
PREDICTED = conllu("a/2/nsubj b/0/root c/2/amod d/2/iobj ./4/punct")


@st.composite
def analyses(draw):
    """Some words, tags and tree for one text."""
    word_heads = draw(heads(5))
    cuts = [0, *sorted(draw(st.permutations(range(1, 6)))[: len(word_heads) - 1]), 6]
    rows = []
    for index, head in enumerate(word_heads):
        word = "abcdef"[cuts[index] : cuts[index + 1]]
        choices = (
            [word, "_"],
            ["NOUN", "X"],
            ["N", "_"],
            ["_", "Case=Nom", "Typo=Yes"],
            ["obj", "obj:x", "case", "punct"],
        )
        lemma, upos, xpos, features, relation = (draw(st.sampled_from(options)) for options in choices)
        if head < 0:
            relation = "root"
        rows.append(f"{index + 1}\t{word}\t{lemma}\t{upos}\t{xpos}\t{features}\t{head + 1}\t{relation}")
    return "\t_\t_\n".join(rows) + "\t_\t_\n\n"


@given(st.lists(st.tuples(analyses(), analyses()), min_size=1, max_size=4))
def test_every_score_equals_the_official_scorers(pairs):
    texts = ["".join(column) for column in zip(*pairs, strict=True)]
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "", {}) for text in texts))
    scores = attachment_scores(zip(*map(read_treebank, texts), strict=True))["scores"]
    assert scores == pytest.approx({key: 100 * official[key].f1 for key in SCORES})


def test_the_example_worked_by_hand():
    # c moved up from d to b: the tree is one lower, c is 1 nearer to a and to b, and 1 further from d.
    evaluation = hypotaxis.evaluate_parse(GOLD, system=PREDICTED)
    assert (evaluation["scores"]["UAS"], evaluation["scores"]["LAS"]) == (60, 40)
    assert evaluation["shape"] == {"depth_error": 1, "dependency_coverage": 2 / 4, "path_length_deviation": 3 / 6}
    assert evaluation["by_relation"]["iobj"] == {"gold": 0, "precision": 0, "recall": None, "f1": 0}
    assert evaluation["by_length"]["1-10"]["LAS"] == 40
    depth = {"gold": 4 / 3, "found": 1, "segment_error": 1 / 3, "correlation": None}
    assert evaluation["indicators"]["source"]["depth"] == pytest.approx(depth)


@given(heads())
def test_path_lengths_agree_with_walking(word_heads):
    paths = [set(path(word_heads, word)) for word in range(len(word_heads))]
    spec = " ".join(f"w/{head + 1}/dep" for head in word_heads)
    assert path_lengths(tree(spec).heads).tolist() == [[len(one ^ other) for other in paths] for one in paths]


def test_bands_meet_at_their_edges():
    assert [length_band(size) for size in (1, 10, 11, 50, 51)] == ["1-10", "1-10", "11-20", "31-50", "51+"]


def test_a_model_has_no_error_against_the_trees_that_it_wrote(run, examples):
    for name in "zh", "literal":
        run("parse", examples / f"{name}.txt", "--lines", "-o", f"{name}.conllu")
    evaluation = json.loads(run("evaluate", "parse", "zh.conllu", "literal.conllu", "--json").out)
    assert set(evaluation["scores"].values()) == {100}
    errors = [error for part in evaluation["indicators"].values() for error in part.values()]
    assert {error["segment_error"] for error in errors} == {0}
    assert "Indicators: change" in run("evaluate", "parse", "zh.conllu", "literal.conllu").out


@pytest.mark.parametrize(("system", "message"), [(conllu("x/0/root"), "Sentence 1"), (PREDICTED * 2, "system's 2")])
def test_other_sentences_are_refused(system, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.evaluate_parse(GOLD, system=system)
