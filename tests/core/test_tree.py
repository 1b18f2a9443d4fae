from itertools import product

import numpy as np
from building import all_trees, heads, path
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core import tree


def test_is_tree_agrees_with_brute_force_on_every_head_array():
    head_arrays = list(product(range(-1, 4), repeat=4))
    valid = set(all_trees(4))
    assert len(valid) == 4**3  # Cayley's formula
    assert tree.is_tree(np.array(head_arrays)).tolist() == [candidate in valid for candidate in head_arrays]


def test_heads_out_of_range_make_no_tree():
    assert not tree.is_tree(np.array([-1, 2]))
    assert not tree.is_tree(np.array([-1, -2]))


@given(heads(14), st.randoms())
def test_walks_agree_with_following_each_head(head_list, random):
    words = range(len(head_list))
    array = np.array(head_list)
    values = np.array([random.randrange(9) for _ in words])
    keep = np.array([random.random() < 0.5 for _ in words])
    paths = [path(head_list, word) for word in words]
    assert tree.depths(array).tolist() == [len(p) - 1 for p in paths]
    assert tree.path_sums(array, values).tolist() == [values[p].sum() for p in paths]
    assert tree.subtree_sums(array, values).tolist() == [sum(values[w] for w in words if h in paths[w]) for h in words]
    assert tree.kept_heads(array, keep).tolist() == [next((w for w in p[1:] if keep[w]), -1) for p in paths]
    below = [[w for w in words if h in paths[w]] for h in words]
    assert list(zip(*tree.extents(array), strict=True)) == [(subtree[0], subtree[-1] + 1) for subtree in below]
    pairs = [pair for level in tree.ancestors(array) for pair in zip(*level, strict=True)]
    assert sorted(pairs) == sorted((p[0], above) for p in paths for above in p[1:])


def test_a_chain_of_ten_thousand_words_needs_no_recursion():
    assert tree.depths(np.arange(-1, 9_999))[-1] == 9_999
