"""Chooses a Chinese tree's relations and tags among those that the standard and Universal Dependencies allow."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.parsing.labels import Labels

# The relations that only English has. A user's own relations are not listed, so they stay allowed.
_ENGLISH_RELATIONS = frozenset(
    """advcl:relcl cc:preconj compound:prt csubj:outer csubj:pass det:predet expl fixed goeswith list nmod:desc
    nmod:poss nmod:unmarked nsubj:outer obl:unmarked orphan reparandum""".split()
)
_TAGS_OF_RELATION = {  # any other relation may have any tag but PUNCT
    "cc": ("CCONJ", "SYM"),
    "aux": ("AUX",),
    "cop": ("AUX",),
    "nummod": ("NUM",),
    "det": ("DET",),
    "clf": ("NOUN",),
    "advmod": ("ADV", "ADJ"),
    "case": ("ADP", "PART", "SYM"),
    "mark": ("SCONJ", "ADP", "PART"),
    "punct": ("PUNCT",),
}
_FOLLOW_THEIR_HEAD = "conj", "flat", "appos"
_ONE_TO_A_HEAD = ("nsubj", "csubj"), ("obj",)
_BANNED = np.float32(-1e4)


def _fits(relation: str, tag: str) -> bool:
    upos, xpos, _ = tag.split(" ")
    allowed = _TAGS_OF_RELATION.get(relation)
    return xpos == "_" and (upos in allowed if allowed else upos != "PUNCT" or relation == "root")


class Constraints:
    """Takes a network's scores [words, labels], and gives the codes of the best labels that are allowed."""

    def __init__(self, labels: Labels) -> None:
        bases = [relation.partition(":")[0] for relation in labels.relations]
        self._never = _BANNED * np.isin(labels.relations, ["root", *_ENGLISH_RELATIONS])
        self._only_after_head = _BANNED * np.isin(bases, _FOLLOW_THEIR_HEAD)
        self._unique_groups = [np.isin(bases, group) for group in _ONE_TO_A_HEAD]
        self._unique = _BANNED * np.logical_or.reduce(self._unique_groups)
        fits = np.array([[_fits(base, tag) for tag in labels.tags] for base in bases])
        self._tag_codes = np.flatnonzero(fits.any(0))  # most tags are English
        self._tags = _BANNED * ~fits[:, self._tag_codes]

    def relations(self, scores: Array, heads: Array) -> Array:
        """Of two subjects or two objects of one head, the one with the lower score takes its next best relation."""
        precedes_head = heads > np.arange(len(heads))
        scores = scores + self._never + precedes_head[..., None] * self._only_after_head
        codes = scores.argmax(1)
        best_scores = scores[np.arange(len(codes)), codes]
        for group in self._unique_groups:
            in_group = group[codes] & (heads >= 0)
            best_of_head = np.full(heads.size, -np.inf, np.float32)
            np.maximum.at(best_of_head, heads[in_group], best_scores[in_group])
            loses = in_group & (best_scores < best_of_head[heads])
            codes[loses] = (scores[loses] + self._unique).argmax(1)
        return codes

    def tags(self, scores: Array, relations: Array) -> Array:
        return self._tag_codes[(scores[:, self._tag_codes] + self._tags[relations]).argmax(1)]
