"""Pairs the terms of a source with what its translation has for them."""

from dataclasses import replace

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.terminology.candidates import MAX_UNITS, Candidates
from hypotaxis.tasks.terminology.extraction import Extraction, Term, headword

MIN_AGREEMENT = 0.3  # the share of a term's occurrences that must have one rendering


def pair_terms(source: Extraction, target: Extraction, links: Array) -> list[Term]:
    """Returns the source's terms that have a steady rendering, the best first.

    `links` are rows of a source token and a target token. A pair's score is that of its source term, times the square
    root of the Dice coefficient of the two sides.
    """
    renderings = _commonest_renderings(source.candidates, target.candidates, links)
    pairs = []
    is_rendering = np.zeros(len(target.candidates), bool)
    for candidate, term in source.terms_by_candidate().items():
        if candidate in renderings:
            rendering, count = renderings[candidate]
            if count >= MIN_AGREEMENT * term.frequency:
                pairs.append((term, rendering, count))
                is_rendering[rendering] = True

    variants = target.variants(is_rendering)
    terms = []
    for term, rendering, count in pairs:
        dice = 2 * count / (term.frequency + int(target.candidates.counts[rendering]) + 1)
        terms.append(
            replace(
                term,
                translation=headword(variants[rendering]),
                score=round(term.score * dice**0.5, 3),
                agreement=round(count / term.frequency, 2),
            )
        )
    return sorted(terms, key=lambda term: -term.score)


def _commonest_renderings(source: Candidates, target: Candidates, links: Array) -> dict[int, tuple[int, int]]:
    """Maps a source candidate to the target candidate that renders it most often, and to how often that is."""
    renderings = _renderings(source, target, links)
    base = max(len(target), 1)
    pair_codes, counts = np.unique((source.candidate_ids * base + renderings)[renderings >= 0], return_counts=True)
    ascending = np.argsort(counts, kind="stable")  # so that the commonest is the last to be stored
    return {
        code // base: (code % base, count)
        for code, count in zip(pair_codes[ascending].tolist(), counts[ascending].tolist(), strict=True)
    }


def _renderings(source: Candidates, target: Candidates, links: Array) -> Array:
    """Returns for each source occurrence the target candidate that it and nothing else is linked to, or -1."""
    source_units = source.units.containing(links[:, 0])
    target_units = target.units.containing(links[:, 1])
    between_content = source.units.may_occur[source_units] & target.units.may_occur[target_units]
    source_units = source_units[between_content]
    target_units = target_units[between_content]

    first, last = _project(source.starts, source.sizes, source_units, target_units, len(source.units))
    unlinked = last < 0
    target_starts = np.where(unlinked, 0, first)
    target_sizes = np.where(unlinked, 0, last - first + 1).clip(max=MAX_UNITS + 1)
    back_first, back_last = _project(
        target_starts, target_sizes.clip(1, MAX_UNITS), target_units, source_units, len(target.units)
    )
    consistent = (back_first >= source.starts) & (back_last <= source.last_units)

    # The first unit needs a link. So does the last, unless the rendering is about as long as the term.
    has_link = np.bincount(source_units, minlength=len(source.units)) > 0
    complete = has_link[source.starts] & (has_link[source.last_units] | (target_sizes >= source.sizes - 1))
    return np.where(consistent & complete, target.by_span[target_sizes, target_starts], -1)


def _project(starts: Array, sizes: Array, from_units: Array, to_units: Array, unit_count: int) -> tuple[Array, Array]:
    """Returns the first and last unit of the other side that each span is linked to. With no link, the last is -1."""
    first = np.full(unit_count, np.iinfo(np.int64).max)
    last = np.full(unit_count, -1)
    np.minimum.at(first, from_units, to_units)
    np.maximum.at(last, from_units, to_units)
    span_units = starts[:, None] + np.minimum(np.arange(MAX_UNITS), sizes[:, None] - 1)  # padded with the last unit
    return first[span_units].min(1), last[span_units].max(1)
