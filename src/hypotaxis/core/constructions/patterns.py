"""Patterns within a clause: 把, passives, topics, serial verbs, pivots and dropped subjects."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.chinese_words import AGENT_ENDINGS, PATIENT_SUBJECT_VERBS, SUBJECTLESS_VERBS
from hypotaxis.core.constructions.clauses import Clauses
from hypotaxis.core.constructions.construction import Construction


@dataclass(frozen=True)
class Patterns:
    """Each property is a mask of the words that head such a pattern."""

    clauses: Clauses

    @cached_property
    def ba(self) -> Array:
        trees = self.clauses.trees
        return trees.words.chinese & trees.has(trees.exactly("obl:patient") & trees.precedes_head)

    @cached_property
    def _fronted_objects(self) -> Array:
        trees = self.clauses.trees
        return trees.words.chinese & trees.words.related("obj") & trees.precedes_head

    @cached_property
    def _patient_subjects(self) -> Array:
        """The nouns before a Chinese verb that undergo it, with no marker and no doer, as 饭 in 饭做好了."""
        trees = self.clauses.trees
        words = trees.words
        has_complement = trees.has(words.related("obj", "ccomp", "xcomp") | trees.exactly("obl:patient"))
        lacks_object = words.chinese & words.tagged("VERB") & trees.spelt(PATIENT_SUBJECT_VERBS) & ~has_complement
        subjects = trees.exactly("nsubj") & words.tagged("NOUN") & trees.under(lacks_object & ~words.related("acl"))
        subjects[subjects] = [not form.endswith(AGENT_ENDINGS) for form in trees.forms[subjects]]
        return subjects | (self._fronted_objects & ~trees.under(trees.has(trees.subjects)))

    @cached_property
    def _passive_signs(self) -> Array:
        trees = self.clauses.trees
        return trees.exactly("aux:pass", "obl:agent", "nsubj:pass", "csubj:pass") | self._patient_subjects

    @cached_property
    def passive(self) -> Array:
        trees = self.clauses.trees
        words = trees.words
        bare_participles = trees.penn("VBN") & ~trees.has(words.related("aux")) & words.related("acl", "advcl")
        is_marked = trees.has(self._passive_signs) | bare_participles
        is_marked |= (
            trees.penn("VBN") & words.related("conj") & trees.under(is_marked) & ~trees.has(words.related("aux"))
        )
        return words.tagged("VERB") & trees.predicates & is_marked

    @cached_property
    def dropped_subject(self) -> Array:
        """The main Chinese clauses that have no subject in them, be it shared with an earlier clause or unsaid."""
        clauses = self.clauses
        trees = clauses.trees
        words = trees.words
        is_full_clause = clauses.main & clauses.predicates & ((words.heads < 0) | clauses.later_links)
        has_subject = trees.has(trees.subjects | self._patient_subjects)
        is_nominalised = trees.has(trees.exactly("mark:rel"))
        return words.chinese & is_full_clause & ~has_subject & ~is_nominalised & ~trees.spelt(SUBJECTLESS_VERBS)

    def _from_marker_to_verb(self, verbs: Array, markers: Array) -> Construction:
        trees = self.clauses.trees
        words = trees.words
        positions = np.arange(len(words))
        markers = markers & trees.precedes_head
        starts = positions.copy()
        np.minimum.at(starts, words.heads[markers], words.extents[0][markers])
        return Construction.where(verbs, starts, positions + 1)

    def _from_verb_to_verb(self, dependents: Array) -> Construction:
        verbs = np.flatnonzero(dependents)
        heads = self.clauses.trees.words.heads[verbs]
        return Construction(verbs, np.minimum(verbs, heads), np.maximum(verbs, heads) + 1)

    def _pivot_verbs(self) -> Array:
        """Returns the mask of the second verbs, whose subject is the first verb's object."""
        trees = self.clauses.trees
        words = trees.words
        positions = np.arange(len(words))
        objects = words.related("obj") & (words.heads >= 0) & ~trees.precedes_head
        object_of = np.full(len(words) + 1, len(words))
        object_of[words.heads[objects]] = positions[objects]
        return words.chinese & words.related("xcomp") & self.clauses.predicates & (object_of[words.heads] < positions)

    def constructions(self) -> dict[str, Construction]:
        trees = self.clauses.trees
        words = trees.words
        positions = np.arange(len(words))
        is_dislocated = words.chinese & words.related("dislocated") & trees.precedes_head
        topics = is_dislocated | (self._fronted_objects & ~self._patient_subjects)
        passive_markers = trees.exactly("aux:pass", "obl:agent") | self._patient_subjects
        return {
            "ba": self._from_marker_to_verb(self.ba, trees.exactly("obl:patient")),
            "passive": self._from_marker_to_verb(self.passive, passive_markers),
            "topic": Construction.where(topics, *words.extents),
            "serial_verb": self._from_verb_to_verb(self.clauses.serial_verbs),
            "pivot": self._from_verb_to_verb(self._pivot_verbs()),
            "dropped_subject": Construction.where(self.dropped_subject, positions, positions + 1),
        }
