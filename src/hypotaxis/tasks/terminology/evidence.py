"""The statistics that speak for a candidate: C-value, association, and contrast with general text."""

from typing import NamedTuple

import numpy as np

from hypotaxis.core import word_frequency as general
from hypotaxis.core.arrays import Array, l2_normalize, ragged_ranges, row_offsets
from hypotaxis.tasks.terminology.candidates import LONGEST, Candidates, Units

KEY_WORDS, NEIGHBOURS = 150, 5
SHORTEST_TEXT = 20_000  # words; a shorter text's are not thereby frequent


def c_values(found: Candidates) -> tuple[Array, Array]:
    """Frantzi's C-value, with log2(size + 1) so that single words count; and the top count of a longer candidate."""
    pairs = [np.empty(0, np.int64)]
    for size in range(2, LONGEST + 1):
        chosen = found.samples[found.sizes[found.samples] == size]
        for inner in range(1, size):
            for offset in range(size - inner + 1):
                within = found.at[inner, found.starts[chosen] + offset].astype(np.int64)
                pairs.append((within * len(found) + found.owners[chosen])[within >= 0])
    inners, outers = np.divmod(np.unique(np.concatenate(pairs)), max(len(found), 1))
    nested = np.bincount(inners, found.counts[outers], len(found)) / np.bincount(inners, minlength=len(found)).clip(1)
    largest = np.zeros(len(found))
    np.maximum.at(largest, inners, found.counts[outers])
    return np.log2(found.sizes[found.samples] + 1) * (found.counts - nested), largest


def topicality(units: Units, counts: Array, contrast: Array) -> Array:
    """For each kind of unit, how close its vector is to those of the text's key words, in standard deviations."""
    places, usable = np.unique(units.kinds, return_index=True)[1], np.bincount(units.kinds, units.alone) > 0
    if usable.sum() < 2 * NEIGHBOURS:
        return np.zeros(len(counts))
    vectors = units.tokens.vectors[units.tokens.forms[units.lasts[places]]]
    vectors = l2_normalize(vectors - vectors[usable].mean(0))
    keys = np.argsort(-(np.sqrt(counts) * (contrast - 1).clip(0, 2) * usable), kind="stable")[:KEY_WORDS]
    cosines = vectors @ vectors[keys].T
    cosines[keys, np.arange(len(keys))] = 0
    near = np.partition(cosines, -NEIGHBOURS)[:, -NEIGHBOURS:].mean(1)
    return (near - near[usable].mean()) / max(near[usable].std(), 1e-6)


class Profile(NamedTuple):
    """A value for each kind of unit."""

    counts: Array
    zipf: Array
    contrast: Array  # log10 of how much commoner it is here than in general text
    topical: Array

    @classmethod
    def of(cls, units: Units) -> "Profile":
        counts, zipf = np.bincount(units.kinds), general.zipf(units.names)
        contrast = np.log10(counts / max(len(units), SHORTEST_TEXT) * 1e9) - zipf
        return cls(counts, zipf, contrast.clip(0, 3), topicality(units, counts, contrast))


def _abbreviated(found: Candidates) -> Array:
    """The occurrences that an abbreviation follows in brackets, as in *heart failure (HF)*."""
    units, tokens = found.units, found.units.tokens
    short = tokens.where(lambda form: len(form) < 9 and sum(map(str.isupper, form)) > 1)
    before = (
        np.roll(tokens.where(("(", "（").__contains__), -1)
        & np.roll(short, -2)
        & np.roll(tokens.where((")", "）").__contains__), -3)
    )
    lasts, defined = units.lasts[found.starts + found.sizes - 1], np.zeros(len(found.starts), bool)
    chosen = np.flatnonzero(before[lasts])
    for at, spelt in zip(chosen.tolist(), found.spellings(chosen), strict=True):
        letters = tokens.strings[tokens.forms[(lasts[at] + 2) % len(tokens)]].lower().removesuffix("s")
        initials = [word[0] for word in spelt.lower().replace("-", " ").split()]
        defined[at] = not spelt.isascii() or (initials[0] == letters[0] and set(initials) <= set(letters))
    return defined


def evidence(found: Candidates, profile: Profile) -> dict[str, Array]:
    """Each with a value for each candidate."""
    units, tokens = found.units, found.units.tokens
    starts, sizes = found.starts[found.samples], found.sizes[found.samples]
    edges, parts = row_offsets(sizes)[:-1], units.kinds[ragged_ranges(starts, sizes)]
    counts, zipf, contrast, topical = profile
    ends, c_value, largest = found.starts + found.sizes - 1, *c_values(found)

    def share(flags: Array) -> Array:
        """Of a candidate's units, in all its occurrences."""
        sums = np.append(0, flags.cumsum())
        return found.mean((sums[ends + 1] - sums[found.starts]) / found.sizes)

    heads = np.searchsorted(units.lasts, tokens.heads[units.lasts])
    outside = sum(
        (at < found.sizes - 1) & ((heads[own] < found.starts) | (heads[own] > ends))
        for at in range(LONGEST - 1)
        for own in [np.minimum(found.starts + at, ends)]
    )
    capital = tokens.where(lambda form: form[0].isupper())[units.firsts]
    first, last = units.kinds[starts], units.kinds[starts + sizes - 1]
    return {
        "frequency": np.log(found.counts).clip(max=4),
        "c_value": np.log1p(c_value.clip(0)).clip(max=3),
        "association": np.where(sizes > 1, found.counts / np.minimum.reduceat(counts[parts], edges), 0)
        * (found.counts > 1),
        "nested": largest / found.counts,
        "open_left": found.mean(np.append(False, units.goes_on)[found.starts]),
        "open_right": found.mean(units.goes_on[ends]),
        "broken": found.mean(np.asarray(outside) > 0),
        "single": sizes == 1,
        "size": (sizes - 2).clip(0),
        "contrast_first": contrast[first],
        "contrast_last": contrast[last],
        "contrast_least": np.minimum.reduceat(contrast[parts], edges),
        "contrast_most": np.maximum.reduceat(contrast[parts], edges),
        "topical_first": topical[first],
        "topical_last": topical[last],
        "count_first": np.log(counts[first]),
        "count_last": np.log(counts[last]),
        "rarity": -np.minimum.reduceat(zipf[parts], edges),
        "commonness": np.maximum.reduceat(zipf[parts], edges),
        "name": share(tokens.tagged("PROPN")[units.lasts] & (capital | (tokens.language == "zh"))),
        "acronym": share(tokens.where(lambda form: sum(map(str.isupper, form)) > 1 and len(form) < 9)[units.lasts]),
        "adjective": found.mean(tokens.tagged("ADJ")[units.lasts][found.starts]),
        "verb": found.mean(tokens.tagged("VERB")[units.lasts][found.starts]),
        "not_noun": 1 - found.mean(tokens.tagged("NOUN", "PROPN", "PART", "X")[units.lasts][ends]),
        "hyphen": share(units.lasts > units.firsts),
        "defined": np.bincount(found.owners, _abbreviated(found), len(found)) > 0,
        "variety": np.log1p(
            np.bincount(last[sizes == 2], minlength=len(counts)) + np.bincount(first[sizes == 2], minlength=len(counts))
        )[last]
        * (sizes == 1),
        "bare": found.mean(~np.append(False, units.goes_on)[found.starts] & ~units.goes_on[ends]) > 0,
        "short": found.mean(tokens.ends[units.lasts[ends]] - tokens.starts[units.firsts[found.starts]] < 3),
    }
