from itertools import combinations

import pytest
from apted import APTED, Config
from building import groups, joined, links, path, segments, side
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core import kernels
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators import edit_distance
from hypotaxis.metrics.indicators.change import CHANGE, count_change
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.measure import by_segment


def counts(*batch):
    ours, theirs, linked = zip(*batch, strict=True)
    return by_segment(count_change(*find_groups(Words.of(ours), Words.of(theirs), linked)))


def change(*segment):
    (row,) = counts(segment)
    return {measure.key: measure.value(row) for measure in CHANGE if measure.numerator in row}


def test_the_example_worked_by_hand():
    # Four groups. 家/home moved across its head. The three arcs between groups are kept. Of six pairs of groups,
    # 家/home crosses 读/reads and 书/books. The edit deletes 在, 家 and inserts at, home: four nodes each way of ten.
    source = side("他/4/nsubj/PRON 在/3/case/ADP 家/4/obl 读/0/root/VERB 书/4/obj 。/4/punct")
    translation = side("He/2/nsubj/PRON reads/0/root/VERB books/2/obj at/5/case/ADP home/2/obl ./2/punct")
    assert change(source, translation, links("0-0 2-4 3-1 4-2 5-5")) == pytest.approx(
        {
            "change_ratio": 1 / 4,
            "consistency": 1,
            "reconstruction_cost": 8 / 20,
            "coverage": 1,
            "source_coverage": 1,
            "translation_coverage": 1,
            "crossing": 2 / 6,
        }
    )


def test_a_swap_of_head_and_dependent_is_not_consistent():
    found = change(side("a/0/root b/1/obj"), side("a/2/nsubj b/0/root"), links("0-0 1-1"))
    assert (found["consistency"], found["change_ratio"], found["crossing"]) == (0, 1, 0)


def test_an_arc_cut_by_a_sentence_end_is_not_kept():
    found = change(side("a/0/root b/1/conj c/2/obj"), side("a/0/root", "b/0/root c/1/obj"), links("0-0 1-1 2-2"))
    assert found["consistency"] == 1 / 2


def test_a_dropped_clause_shows_in_coverage():
    found = change(side("a/0/root b/1/obj c/2/acl d/3/obj"), side("a/0/root b/1/obj"), links("0-0 1-1"))
    assert (found["consistency"], found["source_coverage"], found["translation_coverage"]) == (1, 1 / 2, 1)
    assert found["coverage"] == 4 / 6


def test_a_move_across_the_head_costs_something_and_a_subtype_nothing():
    source = side("a/2/acl:relcl b/0/root")
    assert change(source, side("a/2/acl b/0/root"), links("0-0 1-1"))["reconstruction_cost"] == 0
    assert change(source, side("b/0/root a/1/acl"), links("0-1 1-0"))["reconstruction_cost"] == 2 / 8


def test_past_the_size_limit_only_the_edit_distance_is_undefined(monkeypatch):
    monkeypatch.setattr(edit_distance, "MAX_WORDS", 1)
    found = change(side("a/0/root b/1/obj"), side("a/0/root b/1/obj"), links("0-0 1-1"))
    assert (found["reconstruction_cost"], found["consistency"]) == (None, 1)


def group_counts(ours, theirs, linked):
    sides, found = [joined(ours), joined(theirs)], groups(linked)
    tops, arcs = [], []
    for at, (heads, relations) in enumerate(sides):
        own = [min(group[at], key=lambda word, heads=heads: (len(path(heads, word)), word)) for group in found]
        tops.append([(top, relations[top], 0 if heads[top] < 0 else top - heads[top]) for top in own])
        number = {word: n for n, group in enumerate(found) for word in group[at]}
        every = [(number.get(word), number.get(head)) for word, head in enumerate(heads)]
        arcs.append([arc for arc in every if None not in arc and arc[0] != arc[1]])
    paired = list(zip(*tops, strict=True))
    return {
        "groups": len(found),
        "changed_groups": sum(a[1] != b[1] or a[2] * b[2] < 0 for a, b in paired),
        "group_arcs": len(arcs[0]),
        "kept_arcs": sum(arc in arcs[1] for arc in arcs[0]),
        "crossed_pairs": sum((a[0] < c[0]) != (b[0] < d[0]) for (a, b), (c, d) in combinations(paired, 2)),
    }


@given(st.lists(segments(), min_size=1, max_size=3))
def test_group_counts_agree_with_brute_force(batch):
    for segment, row in zip(batch, counts(*batch), strict=True):
        assert group_counts(*segment).items() <= row.items()


class Node:
    def __init__(self, group, relation, children=()):
        self.group, self.relation, self.children = group, relation, list(children)


class Costs(Config):
    def rename(self, one, other):
        return 2 if one.group != other.group else int(one.relation != other.relation)


def nodes(side, at, found):
    heads, relations = joined(side)

    def node(word):
        label = next((n for n, group in enumerate(found) if word in group[at]), f"none {at}"), relations[word]
        below = [other for other, head in enumerate(heads) if head == word or other == word]
        return Node(*label, (Node(*label) if other == word else node(other) for other in below))

    return Node("top", "", (node(word) for word, head in enumerate(heads) if head < 0))


@pytest.mark.parametrize("steps", [10**18, -1], ids=["interpreted", "compiled"])
@given(st.lists(segments(), min_size=1, max_size=3))
def test_the_edit_distance_equals_apted(steps, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "INTERPRETED_STEPS", steps)
        rows = counts(*batch)
    for (ours, theirs, linked), row in zip(batch, rows, strict=True):
        trees = nodes(ours, 0, groups(linked)), nodes(theirs, 1, groups(linked))
        assert row["edit_distance"] == APTED(*trees, Costs()).compute_edit_distance()
