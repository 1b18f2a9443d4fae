"""What the recogniser sees of each word's place in its tree."""

from zlib import crc32

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import kept_heads
from hypotaxis.core.words import RELATIONS, UPOS, Words, relation_code
from hypotaxis.metrics.indicators.complexity import long_arcs
from hypotaxis.recognition.shifts import SHORTEST_SHIFT
from hypotaxis.recognition.spans import DEPTHS, TAGS

_CODES = np.array([relation_code(name) for name in RELATIONS])
_ORDER = np.argsort(_CODES)
_STEPS = np.array([2, 3, 4, 6, 9, 14, 22])  # of lengths
_PHRASES = 1 + 4 * len(RELATIONS)  # none, or a relation, a side of the head and a language
FEATURES = {
    "tag": 1 + len(UPOS),  # 0 hides a feature
    "relation": 1 + len(RELATIONS),
    "depth": 10,
    "arc": 2 * len(_STEPS) + 2,
    "size": len(_STEPS) + 1,
    "setting": 8,
    **{f"construction {depth}": TAGS for depth in range(DEPTHS)},
    **dict.fromkeys(["own phrase", "inner phrase", "outer phrase", "opened phrase", "closed phrase"], _PHRASES),
}
FORMS = 8_191


def _widest(edges: Array, phrases: Array, depths: Array, size: int) -> Array:
    """For each word, the highest of the phrases that have an edge at it, or -1."""
    order = phrases[np.lexsort((depths[phrases], edges[phrases]))]
    order, found = order[np.diff(edges[order], prepend=-1) > 0], np.full(size, -1)
    found[edges[order]] = order
    return found


def features(words: Words, constructions: Array) -> Array:
    """[words, FEATURES]. A phrase is a subtree long enough to be shifted."""
    size, place, (first, end) = len(words), np.arange(len(words)), words.extents
    at = _ORDER[np.searchsorted(_CODES, words.relations, sorter=_ORDER) % len(_ORDER)]
    relation, follows = at * (_CODES[at] == words.relations), words.heads < place
    is_phrase = (words.heads >= 0) & (end - first >= SHORTEST_SHIFT)
    phrases, code = np.flatnonzero(is_phrase), np.append(1 + 4 * relation + 2 * follows + words.chinese, 0)
    inner, outer = (
        np.where(own, place, kept_heads(words.heads, own)) for own in (is_phrase, is_phrase & (words.depths == 1))
    )
    comma = np.diff(words.commas, prepend=0) * (np.diff(words.sentence, prepend=-1) == 0) > 0
    columns = [
        1 + words.upos,
        1 + relation,
        words.depths.clip(max=FEATURES["depth"] - 1),
        2 * np.searchsorted(_STEPS, abs(words.heads - place) * (words.heads >= 0), "right")
        + (follows & (words.heads >= 0)),
        np.searchsorted(_STEPS, end - first, "right"),
        4 * words.chinese + 2 * comma + np.append(comma, False)[1:],
        *constructions.T[:DEPTHS],
        *(code[own] for own in (place, inner, outer)),
        *(code[_widest(edges, phrases, words.depths, size)] for edges in (first, end - 1)),
    ]
    return np.column_stack(columns)


def guides(words: Words, constructions: Array) -> Array:
    """[words, 3]: what draws attention to a word: the constructions over it, a long arc, and its depth."""
    columns = (constructions[:, :DEPTHS] > 0).sum(1), long_arcs(words), words.depths.clip(max=8) / 4
    return np.column_stack(columns).astype(np.float32)


def tree(words: Words) -> Array:
    """[words, 2]: how far off a word's head stands, and the head of its clause; 0 for a root, and for such a head."""
    place, is_clause = np.arange(len(words)), words.related("csubj", "ccomp", "advcl", "acl", "parataxis")
    is_clause |= words.heads < 0
    above = (
        np.where(words.heads < 0, place, words.heads),
        np.where(is_clause, place, kept_heads(words.heads, is_clause)),
    )
    return np.column_stack(above) - place[:, None]


def structural_features(words: Words, constructions: Array) -> dict[str, Array]:
    """All that a network reads, but for the words themselves."""
    return {"features": features(words, constructions), "guides": guides(words, constructions), "tree": tree(words)}


def hashed_forms(words: Words) -> Array:
    return np.array([crc32(form.casefold().encode()) % FORMS for form in words.forms], np.int64)


def glued(words: Words) -> Array:
    """The words before which no span may end: those after a verb, up to its object.

    A clause or phrase that begins after the verb may still end there, as one that modifies the object does.
    """
    place, (first, end) = np.arange(len(words)), words.extents
    objects = np.flatnonzero(words.related("obj") & (words.heads >= 0) & (words.heads < place))
    steps = np.bincount(words.heads[objects] + 1, minlength=len(words) + 1) - np.bincount(
        objects + 1, minlength=len(words) + 1
    )
    found = steps.cumsum() > 0
    found[end[(end - first > 1) & found[first]]] = False
    return found[:-1]
