"""All the constructions of a batch of trees."""

from dataclasses import dataclass
from functools import cached_property

from hypotaxis.core.constructions.clauses import Clauses
from hypotaxis.core.constructions.construction import Construction
from hypotaxis.core.constructions.patterns import Patterns
from hypotaxis.core.constructions.phrases import long_phrases


@dataclass(frozen=True)
class Inventory:
    """Each part is found when it is first asked for."""

    clauses: Clauses

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(self.clauses)

    @cached_property
    def by_kind(self) -> dict[str, Construction]:
        """The instances of each of CONSTRUCTIONS."""
        return {
            "clause_chain": self.clauses.chain_links(),
            **self.clauses.subordinate_clauses(),
            **long_phrases(self.clauses),
            **self.patterns.constructions(),
        }
