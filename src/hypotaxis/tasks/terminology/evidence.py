"""The features that speak for or against a candidate: C-value, association, keyness, and its place in the tree."""

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets
from hypotaxis.tasks.terminology.candidates import MAX_UNITS, Candidates
from hypotaxis.tasks.terminology.keyness import Keyness

Evidence = dict[str, Array]  # for each feature, a value a candidate; stored weights name these keys
MAX_LOG_FREQUENCY = 4
MAX_LOG_C_VALUE = 3
MAX_ACRONYM_LENGTH = 8  # characters
MAX_SHORT_LENGTH = 2  # characters of a candidate that counts as short


def gather_evidence(candidates: Candidates, keyness: Keyness) -> Evidence:
    units = candidates.units
    starts = candidates.starts[candidates.first_occurrences]
    sizes = candidates.sizes[candidates.first_occurrences]
    first_types = units.types[starts]
    last_types = units.types[starts + sizes - 1]
    all_types = units.types[ragged_ranges(starts, sizes)]
    offsets = row_offsets(sizes)[:-1]

    def lowest(by_type: Array) -> Array:
        return np.minimum.reduceat(by_type[all_types], offsets)

    def highest(by_type: Array) -> Array:
        return np.maximum.reduceat(by_type[all_types], offsets)

    counts = candidates.counts
    c_value, top_container_count = c_values(candidates)
    open_left = units.joins_previous[candidates.starts]
    open_right = units.joins_next[candidates.last_units]
    is_pair = sizes == 2
    pairs_by_type = np.bincount(np.append(first_types[is_pair], last_types[is_pair]), minlength=len(keyness.counts))
    return {
        "frequency": np.log(counts).clip(max=MAX_LOG_FREQUENCY),
        "c_value": np.log1p(c_value.clip(0)).clip(max=MAX_LOG_C_VALUE),
        # The share of its rarest unit's occurrences that a repeated phrase has.
        "association": np.where((sizes > 1) & (counts > 1), counts / lowest(keyness.counts), 0),
        "nested": top_container_count / counts,
        # How often its run goes on past it, and how often it is not one phrase of the tree.
        "open_left": candidates.mean(open_left),
        "open_right": candidates.mean(open_right),
        "broken": candidates.mean(_has_modifier_headed_outside(candidates)),
        "single": sizes == 1,
        "size": (sizes - 2).clip(0),
        "contrast_first": keyness.contrast[first_types],
        "contrast_last": keyness.contrast[last_types],
        "contrast_least": lowest(keyness.contrast),
        "contrast_most": highest(keyness.contrast),
        "topical_first": keyness.topicality[first_types],
        "topical_last": keyness.topicality[last_types],
        "central_first": keyness.centrality[first_types],
        "central_last": keyness.centrality[last_types],
        "central_least": lowest(keyness.centrality),
        "count_first": np.log(keyness.counts[first_types]),
        "count_last": np.log(keyness.counts[last_types]),
        "rarity": -lowest(keyness.zipf),
        "commonness": highest(keyness.zipf),
        **_word_class_evidence(candidates),
        "defined": np.bincount(candidates.candidate_ids, _precedes_abbreviation(candidates), len(candidates)) > 0,
        # How many different two-word candidates a single word helps to form.
        "variety": np.where(sizes == 1, np.log1p(pairs_by_type)[last_types], 0),
        # Whether it is ever a whole run.
        "bare": candidates.mean(~open_left & ~open_right) > 0,
        "short": candidates.mean(_character_lengths(candidates) <= MAX_SHORT_LENGTH),
    }


def c_values(candidates: Candidates) -> tuple[Array, Array]:
    """Returns Frantzi's C-value of each candidate, and the highest count of a longer candidate that contains it.

    The weight is log2(size + 1), so that single words count.
    """
    total = len(candidates)
    nested, containers = _nesting_pairs(candidates)
    container_counts = candidates.counts[containers]
    mean_container_count = np.bincount(nested, container_counts, total) / np.bincount(nested, minlength=total).clip(1)
    top_container_count = np.zeros(total)
    np.maximum.at(top_container_count, nested, container_counts)
    sizes = candidates.sizes[candidates.first_occurrences]
    return np.log2(sizes + 1) * (candidates.counts - mean_container_count), top_container_count


def _nesting_pairs(candidates: Candidates) -> tuple[Array, Array]:
    """Returns each pair of a candidate and a longer one that contains it, as two columns."""
    sizes = candidates.sizes[candidates.first_occurrences]
    pair_codes = []
    for outer_size in range(2, MAX_UNITS + 1):
        containers = np.flatnonzero(sizes == outer_size)
        starts = candidates.starts[candidates.first_occurrences[containers]]
        for inner_size in range(1, outer_size):
            for offset in range(outer_size - inner_size + 1):
                nested = candidates.by_span[inner_size, starts + offset].astype(np.int64)
                pair_codes.append((nested * len(candidates) + containers)[nested >= 0])
    return np.divmod(np.unique(np.concatenate(pair_codes)), max(len(candidates), 1))


def _word_class_evidence(candidates: Candidates) -> Evidence:
    units = candidates.units
    tokens = candidates.tokens

    def share_of_units(mask: Array) -> Array:
        totals = row_offsets(mask)
        return candidates.mean((totals[candidates.last_units + 1] - totals[candidates.starts]) / candidates.sizes)

    is_name = units.tagged("PROPN")
    if tokens.language == "en":
        is_name &= tokens.matching(lambda form: form[0].isupper())[units.first_tokens]
    return {
        "name": share_of_units(is_name),
        "acronym": share_of_units(tokens.matching(_is_acronym)[units.last_tokens]),
        "adjective": candidates.mean(units.tagged("ADJ")[candidates.starts]),
        "verb": candidates.mean(units.tagged("VERB")[candidates.starts]),
        "not_noun": 1 - candidates.mean(units.tagged("NOUN", "PROPN", "X")[candidates.last_units]),
        "hyphen": share_of_units(units.last_tokens > units.first_tokens),
    }


def _has_modifier_headed_outside(candidates: Candidates) -> Array:
    """Returns the mask of the occurrences in which a unit before the last has its head outside."""
    units = candidates.units
    head_units = units.containing(candidates.tokens.heads[units.last_tokens])
    broken = np.zeros(len(candidates.starts), bool)
    for offset in range(MAX_UNITS - 1):
        heads = head_units[np.minimum(candidates.starts + offset, candidates.last_units)]
        is_modifier = offset < candidates.sizes - 1
        broken |= is_modifier & ((heads < candidates.starts) | (heads > candidates.last_units))
    return broken


def _character_lengths(candidates: Candidates) -> Array:
    units = candidates.units
    starts = candidates.tokens.starts[units.first_tokens[candidates.starts]]
    ends = candidates.tokens.ends[units.last_tokens[candidates.last_units]]
    return ends - starts


def _is_acronym(form: str) -> bool:
    return len(form) <= MAX_ACRONYM_LENGTH and sum(map(str.isupper, form)) > 1


def _abbreviates(acronym: str, phrase: str) -> bool:
    """Tells whether an acronym has the initials of a phrase. A Chinese phrase has none to check."""
    if not phrase.isascii():
        return True
    letters = acronym.lower().removesuffix("s")
    initials = [word[0] for word in phrase.lower().replace("-", " ").split()]
    return initials[0] == letters[0] and set(initials) <= set(letters)


def _precedes_abbreviation(candidates: Candidates) -> Array:
    """Returns the mask of the occurrences that their abbreviation follows in brackets: *heart failure (HF)*."""
    tokens = candidates.tokens
    before_acronym = (
        np.roll(tokens.matching(("(", "（").__contains__), -1)
        & np.roll(tokens.matching(_is_acronym), -2)
        & np.roll(tokens.matching((")", "）").__contains__), -3)
    )
    last_tokens = candidates.units.last_tokens[candidates.last_units]
    occurrences = np.flatnonzero(before_acronym[last_tokens])
    defined = np.zeros(len(last_tokens), bool)
    for occurrence, phrase in zip(occurrences.tolist(), candidates.spellings(occurrences), strict=True):
        acronym_token = (last_tokens[occurrence] + 2) % len(tokens)
        defined[occurrence] = _abbreviates(tokens.vocabulary[tokens.forms[acronym_token]], phrase)
    return defined
