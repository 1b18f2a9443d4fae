"""What each construction of a source became in its translation."""

from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets
from hypotaxis.core.tree import extents, kept_heads
from hypotaxis.core.words import Words, is_in
from hypotaxis.metrics.indicators.clauses import chain_links
from hypotaxis.metrics.indicators.groups import Grouped
from hypotaxis.recognition.constructions import find_constructions

Outcome = dict[str, Any]
SOURCES = {
    "prenominal_clause": "a clause before its noun",
    "relative_clause": "a relative clause after its noun",
    "participial_clause": "another clause after its noun",
    "clause_chain": "a link in a clause chain",
    "adverbial_clause": "an adverbial clause",
    "complement_clause": "a complement clause",
    "stacked_modifiers": "stacked modifiers",
    "coordination": "a long coordination",
    "active": "an active verb with an object",
    "passive": "a passive verb",
    "sentence": "a sentence",
}
OUTCOMES = {
    **{key: SOURCES[key] for key in list(SOURCES)[:6]},
    "coordinate_clause": "a coordinate clause",
    "main_clause": "the main clause",
    "own_sentence": "a sentence of its own",
    "modifier": "a modifier before a noun",
    "phrase": "a phrase",
    "before": "modifiers before the noun",
    "after": "modifiers after the noun",
    "around": "modifiers on both sides of the noun",
    "coordination": "a coordination",
    "active": "an active verb",
    "passive": "a passive verb",
    "other": "something else",
    "one": "one sentence",
    "two": "two sentences",
    "more": "three sentences or more",
    "merged": "part of a longer sentence",
    "unlinked": "nothing that is linked",
}
_CLAUSES = "clause_chain", "adverbial_clause", "complement_clause", "relative_clause"


def _first(size: int, otherwise: str, **kinds: Array) -> Array:
    """For each item, the name of the first condition that holds."""
    return np.array([*kinds, otherwise], object)[np.stack([*kinds.values(), np.ones(size, bool)]).argmax(0)]


def _has(words: Words, dependents: Array) -> Array:
    return words.dependents(dependents) > 0


def _run_ons(words: Words) -> Array:
    """The links of a chain that come after its main clause."""
    return words.chinese & words.related("parataxis") & (words.heads >= 0)


def _roles(words: Words) -> Array:
    before, clause = words.heads > np.arange(len(words)), words.related("acl")
    relative = words.column("relations") == "acl:relcl"
    predicate = words.tagged("VERB") | _has(words, words.related("nsubj", "cop"))
    return _first(
        len(words),
        "phrase",
        main_clause=words.heads < 0,
        prenominal_clause=clause & before,
        relative_clause=relative,
        participial_clause=clause,
        clause_chain=chain_links(words) | _run_ons(words),
        adverbial_clause=words.related("advcl"),
        complement_clause=words.related("ccomp", "csubj", "xcomp"),
        coordinate_clause=words.related("conj", "parataxis") & predicate,
        modifier=before & words.related("amod", "compound", "nmod"),
    )


def _voices(words: Words) -> Array:
    passive = _has(words, is_in(words.column("relations"), frozenset(["aux:pass", "nsubj:pass", "csubj:pass"])))
    passive |= is_in(words.column("xpos"), frozenset(["VBN"])) & ~_has(words, words.related("aux"))
    return _first(len(words), "other", passive=passive & words.tagged("VERB"), active=words.tagged("VERB"))


def _partners(ours: Grouped, theirs: Grouped) -> Array:
    """Each source word's partner: the top of its group or, if that is a function word, its head; else -1."""
    words = theirs.words
    grammar = words.related("aux", "cop", "mark", "case", "cc", "det") & (words.heads >= 0)
    return np.append(np.where(grammar, words.heads, np.arange(len(words)))[theirs.tops], -1)[ours.group]


def _highest(theirs: Grouped, partners: Array, low: Array, high: Array) -> Array:
    """Of the partners of each stretch, the highest in its tree, or its head if that has no link either; else -1."""
    if not len(low):
        return low
    keys = np.where(partners < 0, np.iinfo(np.int64).max, np.append(theirs.words.depths, 0)[partners] << 32 | partners)
    least = np.minimum.reduceat(keys[ragged_ranges(low, high - low)], row_offsets(high - low)[:-1])
    highest = np.where(least == np.iinfo(np.int64).max, -1, least & 0xFFFFFFFF)
    above = np.append(theirs.words.heads, -1)[highest]
    return np.where(np.append(theirs.group, 0)[above] < 0, above, highest)


def _sentence_outcomes(ours: Grouped, theirs: Grouped) -> tuple[Array, Array, Array]:
    """Each source sentence's outcome, and the first and last word that it became.

    A sentence belongs to the one on the other side with which it shares most groups.
    """
    sizes = len(ours.words.sizes), len(theirs.words.sizes)
    ends = np.column_stack([ours.words.sentence[ours.tops], theirs.words.sentence[theirs.tops]])
    pairs, counts = np.unique(ends, axis=0, return_counts=True)
    pairs = pairs[np.argsort(counts, kind="stable")]
    best, owner = np.full(sizes[0], -1), np.full(sizes[1] + 1, -1)
    for at, found in enumerate((best, owner)):
        np.maximum.at(found, pairs[:, at], np.arange(len(pairs)))
        found[found >= 0] = pairs[found[found >= 0], 1 - at]
    owned = np.flatnonzero(owner >= 0)
    made, shared = (
        np.bincount(owner[owned], minlength=sizes[0]),
        np.bincount(best + 1, minlength=sizes[1] + 1)[best + 1],
    )
    first, last = best.copy(), best.copy()
    np.minimum.at(first, owner[owned], owned)
    np.maximum.at(last, owner[owned], owned)
    names = _first(sizes[0], "one", unlinked=best < 0, more=made > 2, two=made == 2, merged=shared > 1)
    edges = row_offsets(theirs.words.sizes)
    return names, np.where(best < 0, -1, edges[first]), edges[last + 1] - 1


def find_outcomes(ours: Grouped, theirs: Grouped) -> list[list[Outcome]]:
    """For each segment: `from` and `to`, and where they stand in the `source` and in the `translation`."""
    source, other, place = ours.words, theirs.words, np.arange(len(theirs.words))
    found, partners = find_constructions(source), _partners(ours, theirs)
    first, last = (np.append(own, -1) for own in (other.extents[0], other.extents[1] - 1))
    itself, rows = np.append(place, -1), []

    def add(kinds: Array | str, low: Array, high: Array, names: Array, start: Array, end: Array) -> None:
        rows.append((np.broadcast_to(kinds, low.shape), low, high - 1, names, start, end))

    def became(names: Array, partner: Array) -> Array:
        return np.append(names, "unlinked")[partner]

    source_roles, roles, above = _roles(source), _roles(other), kept_heads(source.heads, partners >= 0)
    apart = extents(np.where(run_ons := _run_ons(source), -1, source.heads))
    for chosen, low, high in *(found[key] for key in _CLAUSES), (run_ons, *apart):
        own = np.flatnonzero(chosen & (source.heads >= 0))
        partner = np.where(partners[own] >= 0, partners[own], _highest(theirs, partners, low[own], high[own]))
        sentences = np.append(other.sentence, -1)
        heads = sentences[np.append(partners, -1)[above[own]]]
        names = became(roles, partner)
        names[(names == "main_clause") & (heads >= 0) & (heads != sentences[partner])] = "own_sentence"
        add(source_roles[own], low[own], high[own], names, first[partner], last[partner])
    modifiers = other.related("amod", "nmod", "compound", "acl", "appos")
    left, right = (_has(other, modifiers & side) for side in (other.heads > place, other.heads < place))
    conjunct = other.related("conj")
    phrases = {
        "stacked_modifiers": _first(len(other), "other", around=left & right, before=left, after=right),
        "coordination": _first(len(other), "other", coordination=conjunct | _has(other, conjunct)),
    }
    for key, names in phrases.items():
        chosen, low, high = found[key]
        add(
            key,
            low[chosen],
            high[chosen],
            became(names, partners[chosen]),
            first[partners[chosen]],
            last[partners[chosen]],
        )
    voices = _voices(source)
    own = np.flatnonzero((voices == "passive") | (voices == "active") & _has(source, source.related("obj")))
    add(voices[own], own, own + 1, became(_voices(other), partners[own]), itself[partners[own]], itself[partners[own]])
    edges, worded = row_offsets(source.sizes), source.sizes > 0
    add("sentence", edges[:-1][worded], edges[1:][worded], *(own[worded] for own in _sentence_outcomes(ours, theirs)))
    kinds, low, high, names, start, end = map(np.concatenate, zip(*rows, strict=True))
    spans = np.column_stack([source.starts[low], source.ends[high]]).tolist()
    others = np.column_stack([np.append(other.starts, 0)[start], np.append(other.ends, 0)[end]]).tolist()
    outcomes: list[list[Outcome]] = [[] for _ in source.counts]
    for segment, kind, name, span, other_span in zip(
        source.side[low].tolist(), kinds.tolist(), names, spans, others, strict=True
    ):
        outcomes[segment].append(
            {"from": kind, "to": name, "source": span, "translation": None if name == "unlinked" else other_span}
        )
    return outcomes
