"""The clauses of a batch of trees: which words head one, of what kind, and where it stands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.constructions.construction import Construction
from hypotaxis.core.tree import kept_heads, path_sums
from hypotaxis.core.tree_queries import Trees

MIN_CLAUSE_WORDS = 2
_CLAUSE_RELATIONS = "root", "csubj", "ccomp", "xcomp", "advcl", "acl", "parataxis"


@dataclass(frozen=True)
class Clauses:
    """Each property is a mask of the words that head such a clause, unless it says otherwise."""

    trees: Trees

    @cached_property
    def predicates(self) -> Array:
        """The heads of all clauses, main or not. A Chinese adjective needs no copula to be one."""
        trees = self.trees
        words = trees.words
        is_conjunct = words.related("conj")
        first_conjuncts = np.where(is_conjunct, kept_heads(words.heads, ~is_conjunct), np.arange(len(words)))
        in_clause_role = words.related(*_CLAUSE_RELATIONS)[first_conjuncts]
        bare_adjectives = words.chinese & words.tagged("ADJ") & in_clause_role
        shares_copula = words.tagged("ADJ") & trees.copular[first_conjuncts]
        return trees.predicates | trees.has(trees.subjects) | bare_adjectives | shares_copula

    @cached_property
    def coordinate(self) -> Array:
        """The clauses that follow another as its equals."""
        trees = self.trees
        follows_head = (trees.words.heads >= 0) & ~trees.precedes_head
        joined = trees.words.related("parataxis") | (trees.words.related("conj") & trees.under(self.predicates))
        return joined & follows_head & self.predicates

    @cached_property
    def main(self) -> Array:
        """The roots, and the clauses that only coordination parts from a root."""
        heads = self.trees.words.heads
        return path_sums(heads, ~(self.coordinate | (heads < 0))) == 0

    @cached_property
    def _first_coordinates(self) -> Array:
        """For each word, the first of the clauses that it is coordinate with, or else the word itself."""
        heads = self.trees.words.heads
        return np.where(self.coordinate, kept_heads(heads, ~self.coordinate), np.arange(len(heads)))

    @cached_property
    def later_links(self) -> Array:
        """The links of Chinese clause chains, but for the first of each: coordinate clauses after a comma."""
        words = self.trees.words
        follows_comma = np.diff(words.commas, prepend=0) > 0
        starts, _ = words.extents
        return words.chinese & self.coordinate & follows_comma[starts] & self.predicates[self._first_coordinates]

    @cached_property
    def links(self) -> Array:
        """All links of Chinese clause chains."""
        is_link = self.later_links.copy()
        is_link[self._first_coordinates[self.later_links]] = True
        return is_link

    @cached_property
    def serial_verbs(self) -> Array:
        """The Chinese verbs that share their head's subject, with no marker, conjunction or mark to set them off."""
        trees = self.trees
        words = trees.words
        is_verb = words.chinese & words.tagged("VERB")
        is_bare = ~trees.has(words.related("mark", "cc", "nsubj", "csubj"))
        starts, ends = words.extents
        word_after_seam = np.where(trees.precedes_head, ends, starts)
        is_unbroken = ~np.append(words.follows_punctuation, True)[word_after_seam]
        is_pair = is_verb & trees.under(is_verb) & is_bare & is_unbroken
        # Bare conjuncts, as in 审查 起诉, are a list.
        has_sequel = trees.has(words.related("obj", "aux", "compound") & ~trees.precedes_head)
        return is_pair & (words.related("advcl") | (words.related("conj") & trees.under(has_sequel)))

    @cached_property
    def _after_copula(self) -> Array:
        """The clauses that are another's predicate, as in `the problem is that nobody knows`."""
        trees = self.trees
        return trees.has(trees.exactly("nsubj:outer", "csubj:outer")) & trees.copular

    @cached_property
    def subordinate(self) -> dict[str, Array]:
        """The mask of each kind of subordinate clause. No word is in two."""
        trees = self.trees
        words = trees.words
        markers = words.related("mark")
        adnominal = words.related("acl")
        # A relative pronoun is never a marker, so `the rumour that it lost money` is no relative clause.
        has_complementiser = trees.has(markers & trees.spelt(["that", "whether"])) & trees.has(words.related("obj"))
        is_relative = trees.exactly("acl:relcl", "advcl:relcl") & ~has_complementiser
        is_complement = words.related("ccomp", "csubj")
        infinitive = adnominal & trees.has(markers & trees.penn("TO"))
        headless_relative = is_complement & trees.has(trees.exactly("mark:rel"))
        participial = np.where(
            words.chinese,
            ~trees.precedes_head & ~trees.under(words.related("obj")),  # 包括… after a claim's noun, but not 有权保持…
            ~trees.has(markers & ~trees.spelt(["for"])) & ~trees.finite,  # `for cooling` is like `that cools`
        )
        relative = (is_relative | headless_relative | (adnominal & participial)) & ~infinitive
        adverbial = words.related("advcl") & ~relative & ~self.serial_verbs
        kinds = {
            "adverbial_clause": adverbial,
            "complement_clause": (is_complement & ~relative)
            | (self._after_copula & ~adnominal & ~words.related("advcl")),
            "relative_clause": relative,
            "content_clause": adnominal & ~relative & ~infinitive,
            "infinitive_clause": infinitive,
        }
        starts, ends = words.extents
        is_long_enough = ends - starts >= MIN_CLAUSE_WORDS
        return {kind: heads & is_long_enough for kind, heads in kinds.items()}

    @cached_property
    def levels(self) -> Array:
        """For each word, the number of subordinate clauses that it is in."""
        return path_sums(self.trees.words.heads, np.logical_or.reduce(list(self.subordinate.values())))

    def chain_links(self) -> Construction:
        """Returns the links of all chains. Each runs up to the next, so that they stand side by side."""
        starts, ends = self.trees.words.extents
        heads = np.flatnonzero(self.links)
        heads = heads[np.lexsort((starts[heads], self._first_coordinates[heads]))]
        chains = self._first_coordinates[heads]
        is_last = np.diff(chains, append=-1) != 0
        link_ends = np.where(is_last, ends[chains], np.roll(starts[heads], -1))
        has_words = link_ends > starts[heads]  # crossing arcs can leave a link none
        return Construction(heads[has_words], starts[heads][has_words], link_ends[has_words])

    def subordinate_clauses(self) -> dict[str, Construction]:
        words = self.trees.words
        starts, ends = words.extents
        # A clause that is a predicate begins after the first copula.
        copulas = np.flatnonzero(words.related("cop") & self.trees.under(self._after_copula) & self.trees.precedes_head)
        predicate_starts = starts.copy()
        predicate_starts[words.heads[copulas[::-1]]] = copulas[::-1] + 1
        only_predicate = self.subordinate["complement_clause"] & ~words.related("ccomp", "csubj")
        starts = np.where(only_predicate, predicate_starts, starts)
        # A free relative takes in its pronoun, as in `what you do`.
        is_free_relative = words.related("acl", "advcl") & self.trees.under(self.trees.penn("WP", "WRB"))
        starts = np.where(is_free_relative, np.minimum(starts, words.heads), starts)
        return {kind: Construction.where(heads, starts, ends) for kind, heads in self.subordinate.items()}
