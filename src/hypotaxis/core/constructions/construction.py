"""How a kind of construction is held, and the names of all kinds."""

from typing import NamedTuple

from hypotaxis.core.arrays import Array

SUBORDINATE_CLAUSES = "adverbial_clause", "complement_clause", "relative_clause", "content_clause", "infinitive_clause"
CLAUSES = "clause_chain", *SUBORDINATE_CLAUSES
PHRASES = "stacked_modifiers", "coordination"
PATTERNS = "ba", "passive", "topic", "serial_verb", "pivot", "dropped_subject"
CONSTRUCTIONS = *CLAUSES, *PHRASES, *PATTERNS


class Construction(NamedTuple):
    """All instances of one kind, with a row for each."""

    heads: Array
    starts: Array  # its first word
    ends: Array  # the word after its last

    @classmethod
    def where(cls, is_head: Array, starts: Array, ends: Array) -> "Construction":
        """Takes a value for each word, and keeps those of the words that head an instance."""
        return cls(is_head.nonzero()[0], starts[is_head], ends[is_head])
