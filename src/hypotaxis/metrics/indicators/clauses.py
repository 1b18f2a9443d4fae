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


@lru_cache(1 << 12)
def _is_subordinator(word: str, before: bool) -> bool:
    return normalize(word) in SUBORDINATORS or (before and normalize(word) in PREPOSITIONS)


def chain_links(words: Words) -> Array:
    """Chinese adverbial clauses that have no subordinating marker, and a comma on the side of their head."""
    place = np.arange(len(words))
    links = words.chinese & words.related("advcl") & (words.heads >= 0)
    if not links.any():
        return links
    markers = np.flatnonzero(
        words.related("mark", "case", "advmod", "discourse") & np.append(links, False)[words.heads]
    )
    marked = map(_is_subordinator, words.forms[markers], (markers < words.heads[markers]).tolist())
    links[words.heads[markers[np.fromiter(marked, bool)]]] = False
    first, end = words.extents
    comma_before = np.diff(words.commas, prepend=0, append=words.commas[-1]) > 0
    return links & comma_before[np.where(place < words.heads, end, first)]


def subordinate_clauses(words: Words) -> Array:
    """The words that head one."""
    return words.related("csubj", "ccomp", "advcl", "acl") & ~chain_links(words)
