import pytest
from building import path, side, specs
from hypothesis import given

from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.complexity import COMPLEXITY, count_complexity
from hypotaxis.metrics.measure import by_segment, measure_values


def measures(*sentences):
    return measure_values(COMPLEXITY, by_segment(count_complexity(Words.of([side(*sentences)])))[0])


def test_the_example_worked_by_hand():
    # Without the comma: depths 2 1 3 3 2 | 0 | 3 2 1 sum to 17. The arc pump-stopped is 4 long, and none is longer.
    # Below each head, left and right: pump 1 3, bought 2 0, stopped 5 3, said 2 0, man 1 0.
    values = measures(
        "The/2/det pump/7/nsubj that/5/obj we/5/nsubj bought/2/acl:relcl ,/7/punct stopped/0/root "
        "the/9/det man/10/nsubj said/7/parataxis ./7/punct"
    )
    expected = {
        "depth": 17 / 8,
        "clause_levels": 1,
        "long_distance": 0,
        "branching": 8 / 5,
        "balance": 1 - (2 + 2 + 2 + 2 + 1) / 17,
        "sentence_length": 9,
    }
    assert {key: values[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("size", "share"), [(6, 0), (7, 1 / 6), (8, 2 / 7)])
def test_an_arc_is_long_past_five_words_and_punctuation_adds_no_length(size, share):
    assert measures("a/0/root ,/1/punct " + "b/1/obj " * (size - 1))["long_distance"] == share


def test_the_dependents_of_punctuation_go_to_its_head():
    assert measures("a/0/root -/1/punct b/2/dep")["depth"] == 1


def test_clause_levels_are_the_deepest_path_and_a_mean_over_sentences():
    nested = "a/0/root b/1/ccomp c/2/obj d/3/acl:relcl e/4/obj f/1/advcl g/6/obj"
    assert measures(nested)["clause_levels"] == 2
    assert measures(nested, "a/0/root")["clause_levels"] == 1


@pytest.mark.parametrize(
    ("spec", "levels"),
    [
        ("雨/2/nsubj 停/0/root ，/5/punct 天/5/nsubj 黑/2/parataxis", 0),
        ("如果/3/mark 雨/3/nsubj 停/5/advcl ，/3/punct 走/0/root", 1),
        ("你/2/nsubj 来/4/advcl/VERB 我/4/nsubj 走/0/root/VERB", 1),
        ("笑/3/advcl/VERB 着/1/aux 走/0/root/VERB", 0),
        ("Smiling/4/advcl sadly/1/advmod ,/1/punct go/0/root", 1),
    ],
)
def test_chains_and_serial_verbs_add_no_level(spec, levels):
    assert measures(spec)["clause_levels"] == levels


def test_pooling_takes_the_ratio_last():
    assert measures("a/2/dep b/0/root", "a/2/dep b/3/dep c/4/dep d/0/root")["depth"] == (1 + 6) / 4


@pytest.mark.parametrize("sentences", [[], ["。/0/root/PUNCT"]])
def test_what_is_undefined_is_none(sentences):
    assert set(measures(*sentences).values()) == {None}


@given(specs(12))
def test_balance_agrees_with_counting_below_each_head(spec):
    heads = side(spec).sentences[0].heads.tolist()
    words = range(len(heads))
    descendants = {head: [word for word in words if head in path(heads, word)[1:]] for head in words}
    imbalance = sum(abs(sum(1 if word < head else -1 for word in below)) for head, below in descendants.items())
    total = sum(map(len, descendants.values()))
    assert measures(spec)["balance"] == (pytest.approx(1 - imbalance / total) if total else None)
