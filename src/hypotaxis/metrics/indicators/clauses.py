"""Tells subordinate clauses from the links of a Chinese clause chain, which the treebank also writes as `advcl`."""

from functools import lru_cache

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.normalization import normalize
from hypotaxis.core.words import Words

# The treebank's `mark` also covers linking adverbs (就, 也, 并, 但), which subordinate nothing; hence a list.
SUBORDINATORS = frozenset(
    "如果 如 若 若是 假如 假若 假使 倘若 倘 要是 万一 一旦 只要 只有 除非 的话 "  # condition
    "因为 因 由于 既然 鉴于 "  # cause
    "虽然 虽 虽说 尽管 即使 即便 就算 纵使 纵然 哪怕 无论 不论 不管 "  # concession
    "为了 以便 以免 以期 免得 以致 "  # purpose and result
    "当 每当 自从 直到 直至 等到 随着 时 时候 后 之后 以后 前 之前 以前 以来 之际 期间 "  # time
    "除了 除 外 之外 以外 与其 通过 透过 经过 借由".split()
)
PREPOSITIONS = frozenset("为 以 在 于 自 从".split())  # they subordinate before the verb; after it, they end it (位于)


@lru_cache(maxsize=4096)
def _is_subordinator(form: str, before_verb: bool) -> bool:
    form = normalize(form)
    return form in SUBORDINATORS or (before_verb and form in PREPOSITIONS)


def _subordinated(words: Words, clause_heads: Array) -> Array:
    """Returns the positions of those of the clauses' heads that have a subordinating marker."""
    hangs_from_clause_head = np.append(clause_heads, False)[words.heads]
    markers = np.flatnonzero(hangs_from_clause_head & words.related("mark", "case", "advmod", "discourse"))
    verbs = words.heads[markers]
    subordinates = map(_is_subordinator, words.forms[markers], (markers < verbs).tolist())
    return verbs[np.fromiter(subordinates, bool)]


def chain_links(words: Words) -> Array:
    """Returns whether each word heads a link of a chain.

    That is a Chinese adverbial clause with no subordinating marker, and with a comma on the side of its head.
    """
    is_link = words.chinese & words.related("advcl") & (words.heads >= 0)
    if not is_link.any():
        return is_link
    is_link[_subordinated(words, is_link)] = False
    starts, ends = words.extents
    edges_towards_head = np.where(np.arange(len(words)) < words.heads, ends, starts)
    comma_before = np.diff(words.commas, prepend=0, append=words.commas[-1]) > 0
    return is_link & comma_before[edges_towards_head]


def subordinate_clauses(words: Words) -> Array:
    """Returns whether each word heads a subordinate clause."""
    return words.related("csubj", "ccomp", "advcl", "acl") & ~chain_links(words)
