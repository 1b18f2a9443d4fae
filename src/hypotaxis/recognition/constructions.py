"""The first label function: the constructions of one tree."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import extents
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.clauses import chain_links
from hypotaxis.recognition.spans import CONSTRUCTIONS, DEPTHS, nested

SHORTEST_CLAUSE = 2
SHORTEST_PHRASE = 6  # of stacked modifiers with their noun, or of three conjuncts
SHORTEST_PAIR = 12  # of two conjuncts


def _reach(words: Words, dependents: Array, edges: Array, furthest: np.ufunc, own: Array) -> tuple[Array, Array]:
    """For each word, how many of these dependents it has, and the furthest edge of them and itself."""
    heads, found = words.heads[dependents], own.copy()
    furthest.at(found, heads, edges[dependents])
    return np.bincount(heads, minlength=len(words)), found


def find_constructions(words: Words) -> dict[str, tuple[Array, Array, Array]]:
    """For each kind and each word: whether it heads one, and that one's first word and the word after its last."""
    place, links, (first, end) = np.arange(len(words)), chain_links(words), words.extents
    before, after = words.heads > place, (words.heads < place) & (words.heads >= 0)
    # The treebank often hangs each link of a chain from the next. They stand side by side, and do not nest.
    apart = (
        extents(np.where(links & np.append(links, False)[words.heads], -1, words.heads))
        if links.any()
        else (first, end)
    )
    clauses = {
        "clause_chain": (links, *apart),
        "adverbial_clause": (words.related("advcl") & ~links, first, end),
        "complement_clause": (words.related("ccomp", "csubj"), first, end),
        "relative_clause": (words.related("acl"), first, end),
    }
    found = {key: (own & (high - low >= SHORTEST_CLAUSE), low, high) for key, (own, low, high) in clauses.items()}
    modifiers = before & words.related("amod", "nmod", "compound", "acl")
    count, start = _reach(words, modifiers, first, np.minimum, place)
    stacked = words.tagged("NOUN", "PROPN") & (count >= 2) & (place + 1 - start >= SHORTEST_PHRASE)
    found["stacked_modifiers"] = stacked, start, place + 1
    start = _reach(words, before & words.related("det", "nummod"), first, np.minimum, start)[1]
    count, stop = _reach(words, after & words.related("conj"), end, np.maximum, place + 1)
    found["coordination"] = (
        (count > 0) & (stop - start >= np.where(count > 1, SHORTEST_PHRASE, SHORTEST_PAIR)),
        start,
        stop,
    )
    return found


def construction_tags(words: Words) -> Array:
    """[words, LAYERS], with no shifts."""
    chosen, starts, ends = map(np.stack, zip(*map(find_constructions(words).__getitem__, CONSTRUCTIONS), strict=True))
    return nested(starts[chosen], ends[chosen], np.nonzero(chosen)[0], DEPTHS).tags(len(words))
