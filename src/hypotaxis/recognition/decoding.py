"""The best tags under a linear-chain CRF's hard constraints, by Viterbi or by beam search.

Tags are numbered as in `spans`. A word is glued if no span may end just before it, and else free.
"""

import numpy as np

from hypotaxis.core.arrays import Array, row_offsets
from hypotaxis.core.kernels import Kernel

FREE = 0  # the transitions to a free word; those to a glued word come second
SCORE_SCALE = 4096  # scores become integers, so that the compiled search and the interpreted one agree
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
    return (scores * SCORE_SCALE).clip(BANNED, -BANNED).astype(np.int64).ravel()


def best_tags(scores: Array, transitions: Array, sizes: Array, allowed: Array, glued: Array, beam: int = 0) -> Array:
    """Returns the best tag for each word. A sentence starts as if after an O.

    `scores` and `allowed` are [words, tags], with sentences of these `sizes` end to end. `transitions` is
    [free or glued, tags, tags], with -inf where banned. A `beam` keeps so many tags at each word, and 0 keeps all.
    """
    word_count, tag_count = scores.shape
    return _KERNEL(
        word_count * tag_count * tag_count // 2,
        _to_integers(np.where(allowed, scores, -np.inf)),
        _to_integers(transitions),
        row_offsets(sizes),
        glued.astype(np.int64),
        np.array([tag_count, beam or tag_count]),
        np.zeros(tag_count, np.int64),
        np.zeros(tag_count, np.int64),
        np.zeros(sizes.max(initial=0) * tag_count, np.int64),
        np.zeros(word_count, np.int64),
    )


def _viterbi(
    scores: Array,
    transitions: Array,
    sentence_offsets: Array,
    glued: Array,
    tag_count_and_beam: Array,
    path_scores: Array,
    next_scores: Array,
    backpointers: Array,
    tags: Array,
) -> None:
    """Fills `tags`. All arrays are flat, and the three before `tags` are room to work in.

    It is one function of plain loops, so that it runs both under Numba and on lists.
    """
    tag_count = tag_count_and_beam[0]
    beam = tag_count_and_beam[1]
    for sentence in range(len(sentence_offsets) - 1):
        start = sentence_offsets[sentence]
        end = sentence_offsets[sentence + 1]
        for tag in range(tag_count):
            path_scores[tag] = BANNED if tag else 0

        for word in range(start, end):
            for tag in range(tag_count):
                best_score = 4 * BANNED
                best_previous = 0
                for previous in range(tag_count):
                    score = path_scores[previous] + transitions[(glued[word] * tag_count + previous) * tag_count + tag]
                    if score > best_score:
                        best_score = score
                        best_previous = previous
                next_scores[tag] = max(best_score + scores[word * tag_count + tag], 2 * BANNED)
                backpointers[(word - start) * tag_count + tag] = best_previous
            for tag in range(tag_count):
                rank = 0
                if tag and beam < tag_count:  # O always stays in the beam, so that some path is valid
                    for rival in range(tag_count):
                        rank += next_scores[rival] > next_scores[tag]
                path_scores[tag] = next_scores[tag] if rank < beam else 2 * BANNED

        best_tag = 0
        for tag in range(tag_count):
            if path_scores[tag] > path_scores[best_tag]:
                best_tag = tag
        for word in range(end - 1, start - 1, -1):
            tags[word] = best_tag
            best_tag = backpointers[(word - start) * tag_count + best_tag]


_KERNEL = Kernel(_viterbi)
