"""The best tags under a linear-chain CRF's hard constraints, by Viterbi or by beam search."""

import numpy as np

from hypotaxis.core.arrays import Array, row_offsets
from hypotaxis.core.kernels import Kernel

BANNED = -(1 << 40)


def continues(tags: int) -> Array:
    """[before, after]: whether the second tag carries on the first one's span."""
    tag = np.arange(tags)
    return (tag > 0) & (tag % 2 == 0) & ((tag[:, None] + 1) // 2 == tag // 2)


def allowed_transitions(tags: int) -> Array:
    """[free or glued, before, after]: valid BIO; and at a glued word, a span that is open goes on."""
    tag = np.arange(tags)
    free = continues(tags) | (tag == 0) | (tag % 2 == 1)
    return np.stack([free, free & (continues(tags) | (tag[:, None] == 0))])


def inside(outer: Array, tags: int) -> Array:
    """[..., tags]: which tags nest in the layer above. Outside its spans only O does, and where one begins, no I."""
    tag, outer = np.arange(tags), outer[..., None]
    return (tag == 0) | ((outer > 0) & ((tag % 2 == 1) | (outer % 2 == 0)))


def best_tags(scores: Array, transitions: Array, sizes: Array, allowed: Array, glued: Array, beam: int = 0) -> Array:
    """`scores` and `allowed` are [words, tags], with sentences end to end, and `transitions` is [free or glued, tags,
    tags] with -inf where banned. A sentence starts as if after an O. A beam keeps so many tags at each word.
    """
    tags = scores.shape[1]
    given = np.where(allowed, scores, -np.inf), transitions
    whole = [(own * 4096).clip(BANNED, -BANNED).astype(np.int64).ravel() for own in given]  # alike, compiled or not
    room = (
        np.zeros(2 * tags, np.int64),
        np.zeros(sizes.max(initial=0) * tags, np.int64),
        np.zeros(len(scores), np.int64),
    )
    steps = len(scores) * tags * tags // 2
    return _KERNEL(steps, *whole, row_offsets(sizes), glued.astype(np.int64), np.array([tags, beam or tags]), *room)


def _viterbi(
    scores: Array, transitions: Array, edges: Array, glued: Array, shape: Array, best: Array, back: Array, found: Array
) -> None:
    tags, beam = shape[0], shape[1]
    for sentence in range(len(edges) - 1):
        start, end = edges[sentence], edges[sentence + 1]
        for tag in range(tags):
            best[tag] = BANNED if tag else 0
        for word in range(start, end):
            for tag in range(tags):
                most, at = 4 * BANNED, 0
                for before in range(tags):
                    score = best[before] + transitions[(glued[word] * tags + before) * tags + tag]
                    if score > most:
                        most, at = score, before
                best[tags + tag], back[(word - start) * tags + tag] = (
                    max(most + scores[word * tags + tag], 2 * BANNED),
                    at,
                )
            for tag in range(tags):
                ahead = 0
                for other in range(tags if tag and beam < tags else 0):  # O always stays, so that some path is valid
                    ahead += best[tags + other] > best[tags + tag]
                best[tag] = best[tags + tag] if ahead < beam else 2 * BANNED
        at = 0
        for tag in range(tags):
            if best[tag] > best[at]:
                at = tag
        for word in range(end - 1, start - 1, -1):
            found[word], at = at, back[(word - start) * tags + at]


_KERNEL = Kernel(_viterbi)
