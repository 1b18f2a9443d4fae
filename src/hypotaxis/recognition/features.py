"""What the recogniser sees of each word's place in its tree. Stored models depend on every number here."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.tree import kept_heads
from hypotaxis.core.words import RELATIONS, UPOS, Words, relation_code
from hypotaxis.metrics.indicators.complexity import long_arcs
from hypotaxis.recognition.shifts import MIN_SHIFT_WORDS
from hypotaxis.recognition.spans import DEPTHS, TAGS

_RELATION_CODES = np.array([relation_code(name) for name in RELATIONS])
_CODE_ORDER = np.argsort(_RELATION_CODES)
_LENGTH_BOUNDS = np.array([2, 3, 4, 6, 9, 14, 22])  # at which the buckets of arc lengths and subtree sizes begin
_LENGTH_BUCKETS = len(_LENGTH_BOUNDS) + 1
_PHRASE_KINDS = 1 + 4 * len(RELATIONS)  # none, or a relation, a side of the head and a language
_MAX_GUIDE_DEPTH = 8
_GUIDE_DEPTH_SCALE = 4

FEATURES = {  # with the number of values that each takes
    "tag": 1 + len(UPOS),  # 0 hides a feature
    "relation": 1 + len(RELATIONS),
    "depth": 10,
    "arc": 2 * _LENGTH_BUCKETS,
    "size": _LENGTH_BUCKETS,
    "setting": 8,  # the language, a comma before, and a comma after
    **{f"construction {depth}": TAGS for depth in range(DEPTHS)},
    "headed phrase": _PHRASE_KINDS,
    "inner phrase": _PHRASE_KINDS,
    "outer phrase": _PHRASE_KINDS,
    "opened phrase": _PHRASE_KINDS,
    "closed phrase": _PHRASE_KINDS,
}
FORMS = 8_191  # the buckets into which word forms are hashed


def _relation_ids(words: Words) -> Array:
    """Returns each word's position in RELATIONS, or 0 for a relation that is not listed."""
    ids = _CODE_ORDER[np.searchsorted(_RELATION_CODES, words.relations, sorter=_CODE_ORDER) % len(_CODE_ORDER)]
    return np.where(_RELATION_CODES[ids] == words.relations, ids, 0)


def _length_buckets(lengths: Array) -> Array:
    return np.searchsorted(_LENGTH_BOUNDS, lengths, "right")


def _nearest(words: Words, chosen: Array) -> Array:
    """Returns each word itself if it is chosen, and else its nearest ancestor that is, or -1."""
    return np.where(chosen, np.arange(len(words)), kept_heads(words.heads, chosen))


def _highest_at_edge(words: Words, phrases: Array, edges: Array) -> Array:
    """Returns, for each word, the head of the highest phrase that has its edge at that word, or -1."""
    ordered = phrases[np.lexsort((words.depths[phrases], edges[phrases]))]
    highest = ordered[np.diff(edges[ordered], prepend=-1) > 0]
    phrase_heads = np.full(len(words), -1)
    phrase_heads[edges[highest]] = highest
    return phrase_heads


def _phrase_features(words: Words, relation_ids: Array) -> list[Array]:
    """Returns the five features of phrases. A phrase is a subtree that is long enough to be shifted."""
    positions = np.arange(len(words))
    starts, ends = words.extents
    is_phrase = (words.heads >= 0) & (ends - starts >= MIN_SHIFT_WORDS)
    phrases = np.flatnonzero(is_phrase)
    follows_head = words.heads < positions
    kinds = np.append(1 + 4 * relation_ids + 2 * follows_head + words.chinese, 0)  # so that word -1 has kind 0
    return [
        kinds[positions],
        kinds[_nearest(words, is_phrase)],
        kinds[_nearest(words, is_phrase & (words.depths == 1))],
        kinds[_highest_at_edge(words, phrases, starts)],
        kinds[_highest_at_edge(words, phrases, ends - 1)],
    ]


def features(words: Words, constructions: Array) -> Array:
    """Returns [words, FEATURES], given the tags [words, LAYERS] of the constructions."""
    positions = np.arange(len(words))
    starts, ends = words.extents
    relation_ids = _relation_ids(words)
    has_head = words.heads >= 0
    arc_lengths = np.where(has_head, abs(words.heads - positions), 0)
    follows_head = has_head & (words.heads < positions)
    comma_before = (np.diff(words.commas, prepend=0) > 0) & (np.diff(words.sentence, prepend=-1) == 0)
    comma_after = np.append(comma_before, False)[1:]
    columns = [
        1 + words.upos,
        1 + relation_ids,
        words.depths.clip(max=FEATURES["depth"] - 1),
        2 * _length_buckets(arc_lengths) + follows_head,
        _length_buckets(ends - starts),
        4 * words.chinese + 2 * comma_before + comma_after,
        *constructions.T[:DEPTHS],
        *_phrase_features(words, relation_ids),
    ]
    return np.column_stack(columns)


def guides(words: Words, constructions: Array) -> Array:
    """Returns [words, 3], which draws attention to a word: the constructions over it, a long arc, and its depth."""
    nesting = (constructions[:, :DEPTHS] > 0).sum(1)
    depths = words.depths.clip(max=_MAX_GUIDE_DEPTH) / _GUIDE_DEPTH_SCALE
    return np.column_stack([nesting, long_arcs(words), depths]).astype(np.float32)


def tree(words: Words) -> Array:
    """Returns [words, 2]: the offsets from each word to its head, and to the head of its clause.

    The first is 0 for a root, and the second for the head of a clause.
    """
    positions = np.arange(len(words))
    is_root = words.heads < 0
    heads_clause = is_root | words.related("csubj", "ccomp", "advcl", "acl", "parataxis")
    heads = np.where(is_root, positions, words.heads)
    return np.column_stack([heads, _nearest(words, heads_clause)]) - positions[:, None]


def structural_features(words: Words, constructions: Array) -> dict[str, Array]:
    """Returns all that a network reads but the words themselves, by the names of its inputs."""
    return {"features": features(words, constructions), "guides": guides(words, constructions), "tree": tree(words)}


def hashed_forms(words: Words) -> Array:
    """Returns each word's bucket, for a network that reads no vectors from the parser."""
    return np.array([stable_hash(form.casefold()) % FORMS for form in words.forms], np.int64)


def glued(words: Words) -> Array:
    """Returns the words before which no span may end: those after a verb, up to its object.

    A clause or phrase that begins after the verb may still end there, as one that modifies the object does.
    """
    boundary_count = len(words) + 1
    objects = np.flatnonzero(words.related("obj") & (words.heads >= 0) & (words.heads < np.arange(len(words))))
    opened = np.bincount(words.heads[objects] + 1, minlength=boundary_count)
    closed = np.bincount(objects + 1, minlength=boundary_count)
    is_glued = (opened - closed).cumsum() > 0
    starts, ends = words.extents
    is_inner_phrase = (ends - starts > 1) & is_glued[starts]
    is_glued[ends[is_inner_phrase]] = False
    return is_glued[:-1]
