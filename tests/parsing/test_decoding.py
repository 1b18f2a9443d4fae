import numpy as np
import pytest
from building import all_trees, path

from hypotaxis.parsing.decoding import best_trees, projective_trees


def total(arcs, heads):
    return sum(arcs[word, word if head < 0 else head] for word, head in enumerate(heads))


def is_projective(heads):
    arcs = [(word, head) for word, head in enumerate(heads) if head >= 0]
    return all(head in path(heads, under) for word, head in arcs for under in range(min(word, head), max(word, head)))


@pytest.mark.parametrize("scale", [1, 1024], ids=["32 bits", "64 bits"])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_the_tree_is_the_best_of_all_projective_ones(size, scale):
    candidates = list(filter(is_projective, all_trees(size)))
    arcs = np.random.default_rng(size).integers(-99, 999, (40, size, size)).astype(np.float32) * scale
    for scores, heads in zip(arcs, projective_trees(arcs), strict=True):
        assert tuple(heads) in candidates
        assert total(scores, heads) == max(total(scores, other) for other in candidates)


def test_crossing_arcs_stay_where_every_word_prefers_them():
    arcs = np.eye(4, dtype=np.float32)[[2, 1, 1, 0]]
    assert best_trees([arcs]).tolist() == [2, -1, 1, 0]


def test_two_roots_and_a_cycle_are_mended():
    two_roots, cycle = [[5, 1], [2, 5]], [[1, 5], [5, 2]]
    assert best_trees(np.array([two_roots, cycle], np.float32)).tolist() == [-1, 0, 1, -1]


@pytest.mark.parametrize("projective", [False, True])
def test_a_sentence_gets_the_same_tree_among_others_of_any_length(projective):
    random = np.random.default_rng(0)
    arcs = [random.integers(0, 4, (size, size)).astype(np.float32) for size in random.integers(1, 30, 200)]  # with ties
    alone = [best_trees([scores], projective) for scores in arcs]
    assert best_trees(arcs, projective).tolist() == np.concatenate(alone).tolist()
