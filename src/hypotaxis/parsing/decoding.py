"""From arc scores to trees."""

import numpy as np
from ufal.chu_liu_edmonds import chu_liu_edmonds

from hypotaxis.text.arrays import Array
from hypotaxis.text.tree import is_tree


def best_trees(arcs: Array) -> Array:
    """The best single-rooted tree for each sentence. `arcs[s, i, j]` scores j as i's head, and i itself as the root."""
    heads = arcs.argmax(2)
    heads[heads == np.arange(arcs.shape[1])] = -1
    for sentence in np.flatnonzero(~is_tree(heads)):
        heads[sentence] = _spanning_tree(arcs[sentence])
    return heads


def _spanning_tree(arcs: Array) -> Array:
    """Chu-Liu-Edmonds, with a price on roots so high that the best tree has only one."""
    scores = np.zeros((len(arcs) + 1, len(arcs) + 1))
    scores[1:, 1:] = arcs
    scores[1:, 0] = scores.diagonal()[1:] - (float(np.ptp(arcs)) + 1) * len(arcs)
    return np.array(chu_liu_edmonds(scores)[0][1:]) - 1
