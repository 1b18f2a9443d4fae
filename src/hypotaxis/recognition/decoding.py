"""The best tags under a linear-chain CRF's hard constraints, by Viterbi or by beam search.

Tags are numbered as in `spans`. A word is glued if no span may end just before it, and else free.
"""

from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets

FREE = 0  # the transitions to a free word; those to a glued word come second
SCORE_SCALE = 4096  # scores become integers, which add up alike in any order
BANNED = -(1 << 40)  # stands for -inf, and leaves room to add a few of them


def _continues(tag_count: int) -> Array:
    """Returns [previous, current]: whether the current tag carries on the previous one's span."""
    tags = np.arange(tag_count)
    is_inside = (tags > 0) & (tags % 2 == 0)
    kinds = (tags + 1) // 2
    return is_inside & (kinds[:, None] == kinds)


def allowed_transitions(tag_count: int) -> Array:
    """Returns [free or glued, previous, current]: valid BIO, in which an open span goes on through a glued word."""
    tags = np.arange(tag_count)
    continues = _continues(tag_count)
    free = continues | (tags == 0) | (tags % 2 == 1)
    follows_outside = tags[:, None] == 0
    return np.stack([free, free & (continues | follows_outside)])


def inside(outer: Array, tag_count: int) -> Array:
    """Returns [..., tags]: which tags nest in the `outer` layer's.

    Outside its spans only O does, and where one of its spans begins, no I does.
    """
    tags = np.arange(tag_count)
    outer = outer[..., None]
    return (tags == 0) | ((outer > 0) & ((tags % 2 == 1) | (outer % 2 == 0)))


def _to_integers(scores: Array) -> Array:
    return (scores * SCORE_SCALE).clip(BANNED, -BANNED).astype(np.int64)


def best_tags(scores: Array, transitions: Array, sizes: Array, allowed: Array, glued: Array, beam: int = 0) -> Array:
    """Returns the best tag for each word. A sentence starts as if after an O.

    `scores` and `allowed` are [words, tags], with sentences of these `sizes` end to end. `transitions` is
    [free or glued, tags, tags], with -inf where banned. A `beam` keeps so many tags at each word, and 0 keeps all.
    """
    # Words are taken a position at a time, the longest sentence first, so that those that go on are always the first.
    positions = ragged_ranges(np.zeros_like(sizes), sizes)
    order = np.lexsort((-np.repeat(sizes, sizes), positions))
    steps = list(pairwise(row_offsets(np.bincount(positions)).tolist()))
    tag_scores = _to_integers(np.where(allowed, scores, -np.inf))[order]
    arrivals = _to_integers(transitions).transpose(0, 2, 1).copy()  # [free or glued, current, previous]
    glue = glued[order].astype(np.int64)

    path_scores = np.full((len(sizes), scores.shape[1]), BANNED)
    path_scores[:, 0] = 0
    backpointers = np.empty_like(tag_scores)
    rows = np.arange(path_scores.size).reshape(path_scores.shape) * scores.shape[1]  # where each starts in `paths`
    for start, end in steps:
        count = end - start
        paths = arrivals.take(glue[start:end], 0)
        paths += path_scores[:count, None]
        backpointers[start:end] = previous = paths.argmax(2)
        np.maximum(paths.take(rows[:count] + previous) + tag_scores[start:end], 2 * BANNED, out=path_scores[:count])
        if beam:
            _prune(path_scores[:count], beam)

    tags = np.empty(len(order), np.int64)
    current = path_scores.argmax(1)
    words = np.arange(len(order))
    for start, end in reversed(steps):
        tags[order[start:end]] = current[: end - start]
        current[: end - start] = backpointers[words[start:end], current[: end - start]]
    return tags


def _prune(path_scores: Array, beam: int) -> None:
    """Bans the tags that so many others beat. O always stays, so that some path is valid."""
    ranks = (path_scores[:, None] > path_scores[:, 1:, None]).sum(2)
    path_scores[:, 1:][ranks >= beam] = 2 * BANNED
