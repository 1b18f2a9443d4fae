from itertools import combinations
from typing import NamedTuple

import pytest
from apted import APTED, Config
from building import groups, joined, links, path, segments, side
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators import edit_distance
from hypotaxis.metrics.indicators.change import CHANGE, count_change
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.measure import by_segment


def counts(*batch):
    sources, targets, word_links = zip(*batch, strict=True)
    return by_segment(count_change(*find_groups(Words.of(sources), Words.of(targets), word_links)))


def change(source, target, word_links):
    """Returns the measures that need no counts of the target's complexity."""
    (row,) = counts((source, target, word_links))
    return {measure.key: measure.value(row) for measure in CHANGE if measure.numerator in row}


def test_the_example_worked_by_hand():
    # Four groups. 家/home moved across its head. The three arcs between groups are kept. Of six pairs of groups,
    # 家/home crosses 读/reads and 书/books. The edit deletes 家 and inserts home: two nodes each way of eight.
    source = side("他/4/nsubj/PRON 在/3/case/ADP 家/4/obl 读/0/root/VERB 书/4/obj 。/4/punct")
    translation = side("He/2/nsubj/PRON reads/0/root/VERB books/2/obj at/5/case/ADP home/2/obl ./2/punct")
    values = change(source, translation, links("0-0 2-4 3-1 4-2 5-5"))
    expected = {
        "change_ratio": 1 / 4,
        "consistency": 1,
        "reconstruction_cost": 4 / 16,
        "coverage": 1,
        "source_coverage": 1,
        "translation_coverage": 1,
        "crossing": 2 / 6,
    }
    assert {key: values[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("chinese", "english", "word_links"),
    [
        (
            "她/5/nsubj 是/5/cop 一/5/nummod 名/3/clf 医生/0/root",
            "She/4/nsubj is/4/cop a/4/det doctor/0/root",
            "0-0 1-1 2-2 3-2 4-3",
        ),
        ("一/3/nummod 本/1/clf 书/0/root", "a/2/det book/0/root", "2-1"),
        ("我/3/nmod 的/1/case 朋友/0/root", "my/2/nmod:poss friend/0/root", "0-0 1-0 2-1"),
        ("政府/2/compound 部门/0/root", "the/3/det governmental/3/amod bodies/0/root", "0-1 1-2"),
        ("去/0/root 了/1/aux 北京/1/obj", "went/0/root to/3/case Beijing/1/obl", "0-0 2-2"),
    ],
)
def test_where_the_languages_must_differ_nothing_has_changed(chinese, english, word_links):
    values = change(side(chinese), side(english), links(word_links))
    assert (values["change_ratio"], values["reconstruction_cost"]) == (0, 0)


def test_a_swap_of_head_and_dependent_is_not_consistent():
    values = change(side("a/0/root b/1/obj"), side("a/2/nsubj b/0/root"), links("0-0 1-1"))
    assert values["consistency"] == 0
    assert values["change_ratio"] == 1
    assert values["crossing"] == 0


def test_an_arc_cut_by_a_sentence_end_is_not_kept():
    values = change(side("a/0/root b/1/conj c/2/obj"), side("a/0/root", "b/0/root c/1/obj"), links("0-0 1-1 2-2"))
    assert values["consistency"] == 1 / 2


def test_a_dropped_clause_shows_in_coverage():
    values = change(side("a/0/root b/1/obj c/2/acl d/3/obj"), side("a/0/root b/1/obj"), links("0-0 1-1"))
    assert values["consistency"] == 1
    assert values["source_coverage"] == 1 / 2
    assert values["translation_coverage"] == 1
    assert values["coverage"] == 4 / 6


def test_a_move_across_the_head_costs_something_and_a_subtype_nothing():
    source = side("a/2/acl:relcl b/0/root")
    assert change(source, side("a/2/acl b/0/root"), links("0-0 1-1"))["reconstruction_cost"] == 0
    assert change(source, side("b/0/root a/1/acl"), links("0-1 1-0"))["reconstruction_cost"] == 2 / 8


def test_past_the_size_limit_only_the_edit_distance_is_undefined(monkeypatch):
    monkeypatch.setattr(edit_distance, "MAX_WORDS", 1)
    values = change(side("a/0/root b/1/obj"), side("a/0/root b/1/obj"), links("0-0 1-1"))
    assert values["reconstruction_cost"] is None
    assert values["consistency"] == 1


class Top(NamedTuple):
    """The highest word of a group."""

    word: int
    relation: str
    offset: int  # from its head


def group_numbers(words_by_group):
    return {word: number for number, words in enumerate(words_by_group) for word in words}


def compared(side):
    """Returns the heads, and the relations with one label for all that modify a following noun."""
    heads, relations = joined(side)
    before_noun = [
        relation == "amod" and head > word for word, (head, relation) in enumerate(zip(heads, relations, strict=True))
    ]
    return heads, ["nmod" if merged else relation for merged, relation in zip(before_noun, relations, strict=True)]


def tops_of(side, words_by_group):
    heads, relations = compared(side)
    highest = [min(words, key=lambda word: (len(path(heads, word)), word)) for words in words_by_group]
    return [Top(word, relations[word], 0 if heads[word] < 0 else word - heads[word]) for word in highest]


def arcs_between_groups(side, words_by_group):
    heads, _ = joined(side)
    numbers = group_numbers(words_by_group)
    arcs = [(numbers[word], numbers[head]) for word, head in enumerate(heads) if word in numbers and head in numbers]
    return [(dependent, head) for dependent, head in arcs if dependent != head]


def groups_by_side(word_links):
    components = groups(word_links)
    return [sources for sources, _ in components], [targets for _, targets in components]


def brute_force_counts(source, target, word_links):
    source_groups, target_groups = groups_by_side(word_links)
    tops = list(zip(tops_of(source, source_groups), tops_of(target, target_groups), strict=True))
    source_arcs = arcs_between_groups(source, source_groups)
    target_arcs = arcs_between_groups(target, target_groups)
    return {
        "groups": len(tops),
        "changed_groups": sum(a.relation != b.relation or a.offset * b.offset < 0 for a, b in tops),
        "group_arcs": len(source_arcs),
        "kept_arcs": sum(arc in target_arcs for arc in source_arcs),
        "crossed_pairs": sum((a.word < c.word) != (b.word < d.word) for (a, b), (c, d) in combinations(tops, 2)),
    }


@given(st.lists(segments(), min_size=1, max_size=3))
def test_group_counts_agree_with_brute_force(batch):
    for segment, row in zip(batch, counts(*batch), strict=True):
        assert brute_force_counts(*segment).items() <= row.items()


class Node:
    def __init__(self, group, relation, children=()):
        self.group = group
        self.relation = relation
        self.children = list(children)


class Costs(Config):
    def rename(self, a, b):
        return 2 if a.group != b.group else int(a.relation != b.relation)


def edit_tree(side, words_by_group):
    """Makes each word a node, with a leaf that holds its place among its dependents."""
    heads, relations = compared(side)
    numbers = group_numbers(words_by_group)
    unlinked = object()  # a group that the other side lacks

    def node(word):
        label = numbers.get(word, unlinked), relations[word]
        below = [other for other, head in enumerate(heads) if word in (head, other)]
        return Node(*label, (Node(*label) if other == word else node(other) for other in below))

    return Node("top", "", (node(word) for word, head in enumerate(heads) if head < 0))


@pytest.mark.parametrize("max_cells", [10**6, 100, 1], ids=["all tables at once", "a few", "one"])
@given(st.lists(segments(), min_size=1, max_size=3))
def test_the_edit_distance_equals_apted(max_cells, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(edit_distance, "_MAX_CELLS", max_cells)
        rows = counts(*batch)
    for (source, target, word_links), row in zip(batch, rows, strict=True):
        source_groups, target_groups = groups_by_side(word_links)
        apted = APTED(edit_tree(source, source_groups), edit_tree(target, target_groups), Costs())
        assert row["edit_distance"] == apted.compute_edit_distance()
