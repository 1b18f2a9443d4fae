"""What each construction of a source became in its translation.

A clause is followed through the links as a whole, and its outcome is the role of the phrase that holds its words.
The other constructions are followed by their heads.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.constructions.construction import CLAUSES, Construction
from hypotaxis.core.records import OutcomeRecord
from hypotaxis.core.tree import kept_heads
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import Grouped
from hypotaxis.recognition.counterparts import lookup, phrase_counterparts, word_partners

_CLAUSE_KINDS = {
    "prenominal_clause": "a relative clause before its noun",
    "relative_clause": "a relative clause after its noun",
    "participial_clause": "another clause after its noun",
    "content_clause": "a noun's content clause",
    "infinitive_clause": "an infinitive on a noun",
    "clause_chain": "a link in a clause chain",
    "adverbial_clause": "an adverbial clause",
    "complement_clause": "a complement clause",
}
SOURCES = {
    **_CLAUSE_KINDS,
    "stacked_modifiers": "stacked modifiers",
    "coordination": "a long coordination",
    "active": "an active verb with an object",
    "ba": "a verb with 把",
    "passive": "a passive verb",
    "topic": "a topic",
    "serial_verb": "serial verbs",
    "pivot": "a pivot construction",
    "dropped_subject": "a clause without a subject",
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
    "ba": "a verb with 把",
    "passive": "a passive verb",
    "subject": "the subject",
    "object": "the object",
    "two_verbs": "two verbs",
    "one_verb": "one verb",
    "with_subject": "a clause with a subject",
    "without_subject": "a verb without a subject",
    "other": "something else",
    "one": "one sentence",
    "two": "two sentences",
    "more": "three sentences or more",
    "merged": "part of a longer sentence",
    "unlinked": "nothing that is linked",
}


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


def _relative_kinds(words: Words) -> Array:
    """Returns, for each word, which kind of relative clause it would head."""
    trees = words.trees
    return _first_match(
        prenominal_clause=words.chinese & (trees.precedes_head | ~words.related("acl")),
        relative_clause=trees.exactly("acl:relcl", "advcl:relcl"),
        otherwise="participial_clause",
    )


def _roles(words: Words) -> Array:
    """Returns the kind of clause or phrase that each word heads. A subordinate clause may itself be a chain."""
    clauses = words.constructions.clauses
    roles = _first_match(**clauses.subordinate, otherwise="")
    other_roles = _first_match(
        clause_chain=clauses.links,
        main_clause=words.heads < 0,
        coordinate_clause=clauses.coordinate,
        adverbial_clause=words.related("advcl"),
        complement_clause=words.related("ccomp", "csubj", "xcomp") & clauses.predicates,
        modifier=words.trees.precedes_head & words.related("amod", "compound", "nmod", "acl"),
        otherwise="phrase",
    )
    return np.where(roles == "relative_clause", _relative_kinds(words), np.where(roles == "", other_roles, roles))


def _voices(words: Words) -> Array:
    patterns = words.constructions.patterns
    is_verb = words.tagged("VERB") & words.trees.predicates
    return _first_match(passive=patterns.passive, ba=patterns.ba, active=is_verb, otherwise="other")


def _modifier_sides(words: Words) -> Array:
    trees = words.trees
    modifiers = words.related("amod", "nmod", "compound", "acl")
    before = trees.has(modifiers & trees.precedes_head)
    after = trees.has(modifiers & ~trees.precedes_head)
    return _first_match(around=before & after, before=before, after=after, otherwise="other")


def _grammatical_functions(words: Words) -> Array:
    return _first_match(subject=words.related("nsubj"), object=words.related("obj"), otherwise="other")


def _subject_kinds(words: Words) -> Array:
    has_subject = words.trees.has(words.trees.subjects)
    return _first_match(
        passive=has_subject & words.constructions.patterns.passive,
        with_subject=has_subject,
        without_subject=words.constructions.clauses.predicates,
        otherwise="other",
    )


def _outcomes(kinds: Array | str, instances: Construction, outcomes: Array, firsts: Array, lasts: Array) -> _Outcomes:
    kinds = np.full(len(outcomes), kinds, object)
    return _Outcomes(kinds, outcomes, instances.starts, instances.ends - 1, firsts, lasts)


def _subtrees(words: Words, heads: Array) -> tuple[Array, Array]:
    """Returns the first and the last word below each of these heads."""
    starts, ends = words.extents
    return lookup(starts, heads), lookup(ends - 1, heads)


def _clause_outcomes(source_groups: Grouped, target_groups: Grouped, partners: Array) -> _Outcomes:
    source = source_groups.words
    target = target_groups.words
    by_kind = [source.constructions.by_kind[kind] for kind in CLAUSES]
    clauses = Construction(*map(np.concatenate, zip(*by_kind, strict=True)))
    kinds = np.repeat(np.array(CLAUSES, object), lengths(heads for heads, _, _ in by_kind))
    kinds = np.where(kinds == "relative_clause", _relative_kinds(source)[clauses.heads], kinds)
    counterparts = phrase_counterparts(source_groups, target_groups, partners, clauses)
    outcomes = lookup(_roles(target), counterparts, "unlinked")

    # A clause that became a main clause, but not in the sentence where its head went, has a sentence to itself.
    linked_ancestors = kept_heads(source.heads, partners >= 0)[clauses.heads]
    ancestor_sentences = lookup(target.sentence, lookup(partners, linked_ancestors))
    cut_off = (ancestor_sentences >= 0) & (ancestor_sentences != lookup(target.sentence, counterparts))
    outcomes[(outcomes == "main_clause") & cut_off] = "own_sentence"

    # A link ends where the next begins.
    firsts, lasts = _subtrees(target, counterparts)
    links = target.constructions.by_kind["clause_chain"]
    link_lasts = np.arange(len(target))
    link_lasts[links.heads] = links.ends - 1
    lasts = np.where(outcomes == "clause_chain", lookup(link_lasts, counterparts), lasts)
    return _outcomes(kinds, clauses, outcomes, firsts, lasts)


def _coordination_outcomes(source: Words, target: Words, partners: Array) -> _Outcomes:
    """A coordination stays one if any of its conjuncts' partners is a conjunct."""
    coordinations = source.constructions.by_kind["coordination"]
    later_conjuncts = target.related("conj")
    is_conjunct = later_conjuncts | target.trees.has(later_conjuncts) | target.constructions.clauses.links
    stays_conjunct = lookup(is_conjunct, partners, False).astype(bool)
    stays_conjunct |= source.trees.has(stays_conjunct & source.related("conj"))
    linked_before = row_offsets(partners >= 0)
    outcomes = _first_match(
        coordination=stays_conjunct[coordinations.heads],
        other=linked_before[coordinations.ends] > linked_before[coordinations.starts],
        otherwise="unlinked",
    )
    stand_ins = _first_partners(partners, coordinations)
    return _outcomes("coordination", coordinations, outcomes, *_subtrees(target, stand_ins))


def _first_partners(partners: Array, instances: Construction) -> Array:
    """Returns the partner of each instance's head or else of its first linked word, or -1."""
    linked = np.append(np.flatnonzero(partners >= 0), len(partners))
    first_linked = linked[linked.searchsorted(instances.starts)]
    first_partners = np.where(first_linked < instances.ends, lookup(partners, first_linked), -1)
    return np.where(partners[instances.heads] >= 0, partners[instances.heads], first_partners)


def _verb_pair_outcomes(kind: str, pairs: Construction, target: Words, partners: Array) -> _Outcomes:
    verbs = np.stack([partners[pairs.starts], partners[pairs.ends - 1]])
    are_predicates = lookup(target.constructions.clauses.predicates, verbs, False).astype(bool)
    lasts = verbs.max(0, initial=-1)
    outcomes = _first_match(
        two_verbs=are_predicates.all(0) & (verbs[0] != verbs[1]), one_verb=lasts >= 0, otherwise="unlinked"
    )
    return _outcomes(kind, pairs, outcomes, np.where(verbs < 0, lasts, verbs).min(0, initial=len(target)), lasts)


def _outcomes_by_head(source: Words, target: Words, partners: Array) -> Iterator[_Outcomes]:
    """Yields the outcomes of all but clauses and sentences."""
    by_kind = source.constructions.by_kind
    positions = np.arange(len(source))

    def of_phrases(kind: str, by_partner: Array) -> _Outcomes:
        heads = partners[by_kind[kind].heads]
        return _outcomes(kind, by_kind[kind], lookup(by_partner, heads, "unlinked"), *_subtrees(target, heads))

    def of_verbs(kinds: Array | str, verbs: Construction, by_partner: Array) -> _Outcomes:
        heads = partners[verbs.heads]
        return _outcomes(kinds, verbs, lookup(by_partner, heads, "unlinked"), heads, heads)

    yield of_phrases("stacked_modifiers", _modifier_sides(target))
    yield _coordination_outcomes(source, target, partners)
    # Only verbs that could change their voice count, so an active one needs an object.
    voices = _voices(source)
    has_voice = (voices != "other") & ((voices != "active") | source.trees.has(source.related("obj")))
    yield of_verbs(voices[has_voice], Construction.where(has_voice, positions, positions + 1), _voices(target))
    yield of_phrases("topic", _grammatical_functions(target))
    for kind in "serial_verb", "pivot":
        yield _verb_pair_outcomes(kind, by_kind[kind], target, partners)
    yield of_verbs("dropped_subject", by_kind["dropped_subject"], _subject_kinds(target))


def _best_matches(sentences: Array, counterparts: Array, sentence_count: int) -> Array:
    """Takes pairs of sentences from the weakest to the strongest, and returns each sentence's best match, or -1."""
    strongest_pair = np.full(sentence_count, -1)
    np.maximum.at(strongest_pair, sentences, np.arange(len(sentences)))
    return lookup(counterparts, strongest_pair)


def _sentence_outcomes(source: Grouped, target: Grouped) -> _Outcomes:
    """A sentence belongs to the one on the other side with which it shares most groups."""
    source_count = len(source.words.sizes)
    target_count = len(target.words.sizes)
    packed_pairs = source.words.sentence[source.tops] * target_count + target.words.sentence[target.tops]
    pairs, shared_groups = np.unique(packed_pairs, return_counts=True)
    paired_sources, paired_targets = np.divmod(pairs[np.argsort(shared_groups, kind="stable")], target_count)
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
    return np.column_stack([lookup(words.starts, firsts), lookup(words.ends, lasts)]).tolist()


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
    """Returns what became of each segment's clauses, long phrases, patterns and sentences, in that order."""
    source = source_groups.words
    target = target_groups.words
    partners = word_partners(source_groups, target_groups)
    parts = [
        _clause_outcomes(source_groups, target_groups, partners),
        *_outcomes_by_head(source, target, partners),
        _sentence_outcomes(source_groups, target_groups),
    ]
    return _records(source, target, _Outcomes(*map(np.concatenate, zip(*parts, strict=True))))
