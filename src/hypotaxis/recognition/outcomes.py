"""What each construction of a source became in its translation.

A source word's partner is the word that stands for it in the translation, or -1. The outcome of a construction is
read from the role of its head's partner.
"""

from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets
from hypotaxis.core.records import OutcomeRecord
from hypotaxis.core.tree import extents, kept_heads
from hypotaxis.core.words import Words, is_in
from hypotaxis.metrics.indicators.clauses import chain_links
from hypotaxis.metrics.indicators.groups import Grouped
from hypotaxis.recognition.constructions import Construction, find_constructions

_CLAUSE_KINDS = {
    "prenominal_clause": "a clause before its noun",
    "relative_clause": "a relative clause after its noun",
    "participial_clause": "another clause after its noun",
    "clause_chain": "a link in a clause chain",
    "adverbial_clause": "an adverbial clause",
    "complement_clause": "a complement clause",
}
SOURCES = {
    **_CLAUSE_KINDS,
    "stacked_modifiers": "stacked modifiers",
    "coordination": "a long coordination",
    "active": "an active verb with an object",
    "passive": "a passive verb",
    "sentence": "a sentence",
}
OUTCOMES = {
    **_CLAUSE_KINDS,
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
_CLAUSE_CONSTRUCTIONS = "clause_chain", "adverbial_clause", "complement_clause", "relative_clause"
_PASSIVE_RELATIONS = frozenset(["aux:pass", "nsubj:pass", "csubj:pass"])
_PAST_PARTICIPLE = frozenset(["VBN"])
_WORD_BITS = 32  # a word's depth and position are packed into one integer, so that one minimum finds the highest word
_NO_WORD = np.iinfo(np.int64).max


class _Outcomes(NamedTuple):
    """Some constructions and what they became, with the first and the last word of each on both sides."""

    kinds: Array  # keys of SOURCES
    outcomes: Array  # keys of OUTCOMES
    source_firsts: Array
    source_lasts: Array
    target_firsts: Array  # -1 where the outcome is "unlinked"
    target_lasts: Array


def _first_match(otherwise: str, **conditions: Array) -> Array:
    """Returns, for each position, the name of the first condition that holds there."""
    masks = list(conditions.values())
    always = np.ones(len(masks[0]), bool)
    return np.array([*conditions, otherwise], object)[np.stack([*masks, always]).argmax(0)]


def _lookup(values: Array, words: Array, missing: int | str = -1) -> Array:
    """Returns the values of these words, and `missing` for the word -1."""
    return np.append(values, missing)[words]


def _has(words: Words, dependents: Array) -> Array:
    return words.dependents(dependents) > 0


def _run_ons(words: Words) -> Array:
    """Returns the links of a Chinese clause chain that come after its main clause."""
    return words.chinese & words.related("parataxis") & (words.heads >= 0)


def _roles(words: Words) -> Array:
    """Returns the kind of clause or phrase that each word heads."""
    before_head = words.heads > np.arange(len(words))
    adnominal = words.related("acl")
    is_predicate = words.tagged("VERB") | _has(words, words.related("nsubj", "cop"))
    return _first_match(
        main_clause=words.heads < 0,
        prenominal_clause=adnominal & before_head,
        relative_clause=words.column("relations") == "acl:relcl",
        participial_clause=adnominal,
        clause_chain=chain_links(words) | _run_ons(words),
        adverbial_clause=words.related("advcl"),
        complement_clause=words.related("ccomp", "csubj", "xcomp"),
        coordinate_clause=words.related("conj", "parataxis") & is_predicate,
        modifier=before_head & words.related("amod", "compound", "nmod"),
        otherwise="phrase",
    )


def _voices(words: Words) -> Array:
    """Returns whether each word is an active verb, a passive verb or something else."""
    marked_passive = _has(words, is_in(words.column("relations"), _PASSIVE_RELATIONS))
    bare_participle = is_in(words.column("xpos"), _PAST_PARTICIPLE) & ~_has(words, words.related("aux"))
    is_verb = words.tagged("VERB")
    return _first_match(passive=is_verb & (marked_passive | bare_participle), active=is_verb, otherwise="other")


def _modifier_sides(words: Words) -> Array:
    """Returns on which sides each word has modifiers."""
    positions = np.arange(len(words))
    modifiers = words.related("amod", "nmod", "compound", "acl", "appos")
    before = _has(words, modifiers & (positions < words.heads))
    after = _has(words, modifiers & (positions > words.heads))
    return _first_match(around=before & after, before=before, after=after, otherwise="other")


def _coordinated(words: Words) -> Array:
    """Returns whether each word is a conjunct, the first or a later one, or something else."""
    later_conjunct = words.related("conj")
    return _first_match(coordination=later_conjunct | _has(words, later_conjunct), otherwise="other")


def _partners(source: Grouped, target: Grouped) -> Array:
    """Returns each source word's partner: the top of its group or, if that is a function word, the top's head."""
    words = target.words
    is_function_word = words.related("aux", "cop", "mark", "case", "cc", "det") & (words.heads >= 0)
    content_words = np.where(is_function_word, words.heads, np.arange(len(words)))
    return _lookup(content_words[target.tops], source.group)


def _highest_partners(target: Grouped, partners: Array, starts: Array, ends: Array) -> Array:
    """Returns the highest partner of the words in each source stretch, or that partner's head if it has no link."""
    if not len(starts):
        return starts
    depths = _lookup(target.words.depths, partners, 0)
    keys = np.where(partners < 0, _NO_WORD, (depths << _WORD_BITS) | partners)
    sizes = ends - starts
    lowest_keys = np.minimum.reduceat(keys[ragged_ranges(starts, sizes)], row_offsets(sizes)[:-1])
    highest = np.where(lowest_keys == _NO_WORD, -1, lowest_keys % (1 << _WORD_BITS))
    heads = _lookup(target.words.heads, highest)
    head_is_unlinked = _lookup(target.group, heads, 0) < 0
    return np.where(head_is_unlinked, heads, highest)


def _subtrees(words: Words, heads: Array) -> tuple[Array, Array]:
    """Returns the first and the last word below each of these heads."""
    starts, ends = words.extents
    return _lookup(starts, heads), _lookup(ends - 1, heads)


def _clause_outcomes(source: Words, target: Grouped, partners: Array, clauses: list[Construction]) -> _Outcomes:
    """A clause whose head has no partner is traced by the other words in it."""
    is_head, starts, ends = (np.stack(column) for column in zip(*clauses, strict=True))  # [kinds, words]
    is_head = is_head & (source.heads >= 0)
    _, heads = np.nonzero(is_head)
    starts = starts[is_head]
    ends = ends[is_head]
    counterparts = np.where(partners[heads] >= 0, partners[heads], _highest_partners(target, partners, starts, ends))
    outcomes = _lookup(_roles(target.words), counterparts, "unlinked")

    # A clause that became a main clause, but not in the sentence where its head went, has a sentence to itself.
    linked_ancestors = kept_heads(source.heads, partners >= 0)[heads]
    ancestor_sentences = _lookup(target.words.sentence, _lookup(partners, linked_ancestors))
    cut_off = (ancestor_sentences >= 0) & (ancestor_sentences != _lookup(target.words.sentence, counterparts))
    outcomes[(outcomes == "main_clause") & cut_off] = "own_sentence"
    return _Outcomes(_roles(source)[heads], outcomes, starts, ends - 1, *_subtrees(target.words, counterparts))


def _phrase_outcomes(kind: str, phrases: Construction, target: Words, partners: Array, by_partner: Array) -> _Outcomes:
    """`by_partner` holds the outcome that each target word means, if it is the partner of a phrase's head."""
    heads = np.flatnonzero(phrases.is_head)
    return _Outcomes(
        np.full(len(heads), kind, object),
        _lookup(by_partner, partners[heads], "unlinked"),
        phrases.starts[heads],
        phrases.ends[heads] - 1,
        *_subtrees(target, partners[heads]),
    )


def _voice_outcomes(source: Words, target: Words, partners: Array) -> _Outcomes:
    """Only verbs that could change their voice count: passives, and actives with an object."""
    voices = _voices(source)
    transitive = (voices == "active") & _has(source, source.related("obj"))
    verbs = np.flatnonzero((voices == "passive") | transitive)
    outcomes = _lookup(_voices(target), partners[verbs], "unlinked")
    return _Outcomes(voices[verbs], outcomes, verbs, verbs, partners[verbs], partners[verbs])


def _best_matches(sentences: Array, counterparts: Array, sentence_count: int) -> Array:
    """Takes pairs of sentences from the weakest to the strongest, and returns each sentence's best match, or -1."""
    strongest_pair = np.full(sentence_count, -1)
    np.maximum.at(strongest_pair, sentences, np.arange(len(sentences)))
    return _lookup(counterparts, strongest_pair)


def _sentence_outcomes(source: Grouped, target: Grouped) -> _Outcomes:
    """A sentence belongs to the one on the other side with which it shares most groups."""
    source_count = len(source.words.sizes)
    target_count = len(target.words.sizes)
    group_sentences = np.column_stack([source.words.sentence[source.tops], target.words.sentence[target.tops]])
    pairs, shared_groups = np.unique(group_sentences, axis=0, return_counts=True)
    paired_sources, paired_targets = pairs[np.argsort(shared_groups, kind="stable")].T
    best_target = _best_matches(paired_sources, paired_targets, source_count)
    best_source = _best_matches(paired_targets, paired_sources, target_count)

    matched_targets = np.flatnonzero(best_source >= 0)
    their_sources = best_source[matched_targets]
    pieces = np.bincount(their_sources, minlength=source_count)
    sharing_target = np.bincount(best_target + 1, minlength=target_count + 1)[best_target + 1]
    outcomes = _first_match(
        unlinked=best_target < 0, more=pieces > 2, two=pieces == 2, merged=sharing_target > 1, otherwise="one"
    )

    first_target = best_target.copy()
    last_target = best_target.copy()
    np.minimum.at(first_target, their_sources, matched_targets)
    np.maximum.at(last_target, their_sources, matched_targets)
    source_offsets = row_offsets(source.words.sizes)
    target_offsets = row_offsets(target.words.sizes)
    sentences = np.flatnonzero(source.words.sizes)  # those that have words
    return _Outcomes(
        kinds=np.full(len(sentences), "sentence", object),
        outcomes=outcomes[sentences],
        source_firsts=source_offsets[sentences],
        source_lasts=source_offsets[sentences + 1] - 1,
        target_firsts=np.where(best_target < 0, -1, target_offsets[first_target])[sentences],
        target_lasts=target_offsets[last_target + 1][sentences] - 1,
    )


def _offsets(words: Words, firsts: Array, lasts: Array) -> list[list[int]]:
    return np.column_stack([_lookup(words.starts, firsts), _lookup(words.ends, lasts)]).tolist()


def _records(source: Words, target: Words, outcomes: _Outcomes) -> list[list[OutcomeRecord]]:
    rows = zip(
        source.side[outcomes.source_firsts].tolist(),
        outcomes.kinds.tolist(),
        outcomes.outcomes.tolist(),
        _offsets(source, outcomes.source_firsts, outcomes.source_lasts),
        _offsets(target, outcomes.target_firsts, outcomes.target_lasts),
        strict=True,
    )
    records: list[list[OutcomeRecord]] = [[] for _ in source.counts]
    for segment, kind, outcome, source_span, target_span in rows:
        linked_span = None if outcome == "unlinked" else target_span
        records[segment].append({"from": kind, "to": outcome, "source": source_span, "translation": linked_span})
    return records


def find_outcomes(source_groups: Grouped, target_groups: Grouped) -> list[list[OutcomeRecord]]:
    """Returns what became of each segment's clauses, long phrases, verbs and sentences, in that order."""
    source = source_groups.words
    target = target_groups.words
    partners = _partners(source_groups, target_groups)
    constructions = find_constructions(source)
    run_ons = _run_ons(source)
    clauses = [constructions[kind] for kind in _CLAUSE_CONSTRUCTIONS]
    clauses.append(Construction(run_ons, *extents(np.where(run_ons, -1, source.heads))))
    phrase_outcomes = {"stacked_modifiers": _modifier_sides(target), "coordination": _coordinated(target)}
    parts = [
        _clause_outcomes(source, target_groups, partners, clauses),
        *(
            _phrase_outcomes(kind, constructions[kind], target, partners, by_partner)
            for kind, by_partner in phrase_outcomes.items()
        ),
        _voice_outcomes(source, target, partners),
        _sentence_outcomes(source_groups, target_groups),
    ]
    return _records(source, target, _Outcomes(*map(np.concatenate, zip(*parts, strict=True))))
