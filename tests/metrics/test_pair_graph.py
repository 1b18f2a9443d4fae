import numpy as np

from hypotaxis.metrics.quality.pair_graph import PairGraph


def test_parts_hold_whole_pairs_with_their_own_neighbours():
    """The sources have the nodes 0 1 | 2 | 3, and their translations 4 | 5 | 6 7. Each node has one neighbour."""
    pairs = np.array([0, 0, 1, 2, 0, 1, 2, 2])
    neighbours = np.array([4, 0, 5, 7, -1, 2, 3, 6])[:, None]
    graph = PairGraph(np.zeros((8, 1)), neighbours, pairs, source_size=4)

    def parts(size):
        return [(nodes.tolist(), local.ravel().tolist()) for nodes, local in graph.parts(size)]

    assert parts(1) == [([0, 1, 4], [2, 0, -1]), ([2, 5], [1, 0]), ([3, 6, 7], [2, 0, 1])]
    assert parts(6) == [([0, 1, 4, 2, 5], [2, 0, -1, 4, 3]), ([3, 6, 7], [2, 0, 1])]
