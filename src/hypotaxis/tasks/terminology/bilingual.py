"""Pairs the terms of a source with what its translation has for them."""

from dataclasses import replace

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.terminology.candidates import LONGEST
from hypotaxis.tasks.terminology.extraction import Extraction, Term, headword

LEAST_AGREEMENT = 0.3  # of a term's occurrences


def _renderings(ours: Extraction, theirs: Extraction, links: Array) -> Array:
    """For each of our occurrences, the candidate that its words are linked to and nothing else is, or -1."""
    found, other = ours.found, theirs.found
    a, b = (np.searchsorted(side.units.lasts, ends) for side, ends in zip((found, other), links.T, strict=True))
    content = (other.units.inner | other.units.alone)[b] & (found.units.inner | found.units.alone)[a]

    def reach(starts: Array, sizes: Array, sources: Array, targets: Array, count: int) -> tuple[Array, Array]:
        low, high = np.full(count, np.iinfo(np.int64).max), np.full(count, -1)
        np.minimum.at(low, sources[content], targets[content])
        np.maximum.at(high, sources[content], targets[content])
        places = starts[:, None] + np.minimum(np.arange(LONGEST), sizes[:, None] - 1)
        return low[places].min(1), high[places].max(1)

    low, high = reach(found.starts, found.sizes, a, b, len(found.units))
    low, sizes = np.where(high < 0, 0, low), np.where(high < 0, 0, high - low + 1).clip(max=LONGEST + 1)
    back_low, back_high = reach(low, sizes.clip(1, LONGEST), b, a, len(other.units))
    closed = (back_low >= found.starts) & (back_high < found.starts + found.sizes)
    linked = np.bincount(a[content], minlength=len(found.units)) > 0
    whole = linked[found.starts] & (linked[found.starts + found.sizes - 1] | (sizes >= found.sizes - 1))
    return np.where(closed & whole, other.at[sizes, low], -1)


def pair_terms(ours: Extraction, theirs: Extraction, links: Array) -> list[Term]:
    """`links` are rows of two tokens. A pair's score is the source term's, times how far both sides agree on it."""
    rendered, owners, size = _renderings(ours, theirs, links), ours.found.owners, max(len(theirs.found), 1)
    pairs, counts = np.unique((owners * size + rendered)[rendered >= 0], return_counts=True)
    order = np.argsort(counts, kind="stable")
    best = {
        pair // size: (pair % size, count)
        for pair, count in zip(pairs[order].tolist(), counts[order].tolist(), strict=True)
    }
    terms = {
        at: term for at, term in ours.terms().items() if at in best and best[at][1] >= LEAST_AGREEMENT * term.frequency
    }
    spellings = theirs.spellings(np.isin(np.arange(len(theirs.found)), [best[at][0] for at in terms]))
    paired = []
    for at, term in terms.items():
        other, count = best[at]
        dice = 2 * count / (term.frequency + int(theirs.found.counts[other]) + 1)
        score, agreement = round(term.score * dice**0.5, 3), round(count / term.frequency, 2)
        paired.append(replace(term, translation=headword(spellings[other]), score=score, agreement=agreement))
    return sorted(paired, key=lambda term: -term.score)
