import numpy as np
import pytest
from building import all_trees, path

from hypotaxis.core import kernels
from hypotaxis.parsing.decoding import best_trees, projective_trees


def total(arcs, heads):
    return sum(arcs[word, word if head < 0 else head] for word, head in enumerate(heads))


def is_projective(heads):
    arcs = [(word, head) for word, head in enumerate(heads) if head >= 0]
    return all(head in path(heads, under) for word, head in arcs for under in range(min(word, head), max(word, head)))


@pytest.mark.parametrize("steps", [10**18, -1], ids=["interpreted", "compiled"])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_the_tree_is_the_best_of_all_projective_ones(size, steps, monkeypatch):
    monkeypatch.setattr(kernels, "INTERPRETED_STEPS", steps)
    candidates = list(filter(is_projective, all_trees(size)))
    arcs = np.random.default_rng(size).integers(-99, 999, (40, size, size)).astype(np.float32)
    for scores, heads in zip(arcs, projective_trees(arcs, np.full(40, size)).tolist(), strict=True):
        assert tuple(heads) in candidates
        assert total(scores, heads) == max(total(scores, other) for other in candidates)


def test_crossing_arcs_stay_where_every_word_prefers_them():
    arcs = np.eye(4, dtype=np.float32)[[2, 1, 1, 0]]
    assert best_trees(arcs[None], np.array([4])).tolist() == [[2, -1, 1, 0]]


def test_two_roots_and_a_cycle_are_mended():
    two_roots, cycle = [[5, 1], [2, 5]], [[1, 5], [5, 2]]
    assert best_trees(np.array([two_roots, cycle], np.float32), np.array([2, 2])).tolist() == [[-1, 0], [1, -1]]


@pytest.mark.parametrize("projective", [False, True])
def test_padding_changes_no_tree(projective):
    random = np.random.default_rng(0)
    sizes = random.integers(1, 9, 200)
    arcs = random.normal(size=(200, 8, 8)).astype(np.float32) - 1e4 * (np.arange(8) >= sizes[:, None, None])
    for scores, size, heads in zip(arcs, sizes, best_trees(arcs, sizes, projective), strict=True):
        (alone,) = best_trees(scores[None, :size, :size], np.array([size]), projective)
        assert heads[:size].tolist() == alone.tolist()
