"""How likely people are to end a sentence at a cut: a logistic regression on hashed features.

It is fitted to sentences that people split. A feature is a column of integers, and one that combines several values
packs them by multiplying and adding. Any change to the features or to their order needs new weights.
"""

from functools import cache, lru_cache

import numpy as np
from safetensors.numpy import load_file

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.recognition.units.cuts import Cuts

WEIGHTS = SHIPPED / "cuts.safetensors"
HASH_BITS = 17
UNSCORED_LOG_ODDS = -12.0
CERTAIN_LOG_ODDS = 4.0

_LENGTH_BINS = [2, 4, 7, 11, 16, 24, 36]  # words
_MAX_COUNT = 4  # greater counts and depths are not told apart
_PAIR_MULTIPLIER = 1_000_003
_VALUE_MULTIPLIER = 257  # leaves room for the feature's number and the language
_FIBONACCI_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio


_text_code = lru_cache(1 << 16)(stable_hash)


def _running_count(mask: Array) -> Array:
    """Returns the count before each word, and then the total."""
    return np.append(0, mask.cumsum())


class _Features:
    """What stands on both sides of some cuts. A stretch is the words between two pauses."""

    def __init__(self, cuts: Cuts, positions: Array) -> None:
        words = cuts.words
        trees = cuts.trees
        size = len(words)
        self.cuts = cuts
        self.positions = positions

        # These have a row for each word.
        self.forms = trees.categorical_forms.map(_text_code, np.int64)
        self.gaps = cuts.categorical_gaps.map(lambda gap: _text_code(gap.strip()), np.int64)
        self.heads = np.where(words.heads < 0, np.arange(size), words.heads)  # a root is its own head
        self.functions = (
            words.relations + words.upos * 8 + trees.has(trees.subjects) * 4 + trees.finite * 2 + trees.predicates
        )
        self.subjects_before = _running_count(trees.subjects)
        self.predicates_before = _running_count(trees.predicates)

        # These have a word's index for each cut.
        sentence_edges = np.append(words.firsts, size)
        next_sentence = sentence_edges.searchsorted(positions, "right")
        self.sentence_start = sentence_edges[next_sentence - 1]
        self.sentence_stop = sentence_edges[next_sentence]
        self.second_word = np.minimum(positions + 1, self.sentence_stop - 1)
        self.opened_phrase = cuts.opened_phrases[positions]
        self.closed_phrase = cuts.closed_phrases[positions - 1]

        stretch_edges = np.append(np.flatnonzero(cuts.pauses | trees.opening), size)
        stretch_heads = np.minimum.reduceat(words.depths * size + np.arange(size), stretch_edges[:-1]) % size
        left_stretch = stretch_edges.searchsorted(positions) - 1
        right_stretch = stretch_edges.searchsorted(positions, "right") - 1
        self.left_start = stretch_edges[left_stretch]
        self.right_stop = stretch_edges[right_stretch + 1]
        self.left_head = stretch_heads[left_stretch]
        self.right_head = stretch_heads[right_stretch]

    def paired(self) -> list[Array]:
        """Returns the features that are used alone and in every pair."""
        words = self.cuts.words
        cut = self.positions
        governor = self.heads[self.opened_phrase]
        crossing_arcs = self.cuts.crossing_arcs[cut].clip(max=_MAX_COUNT)
        return [
            self.gaps[cut],
            self.forms[cut],
            self.functions[self.opened_phrase],
            self.functions[self.closed_phrase],
            self.functions[self.left_head] + 256 * (self.heads[self.left_head] >= cut),
            self.functions[self.right_head] + 256 * (self.heads[self.right_head] < cut),
            words.upos[cut] * 32 + words.upos[self.second_word],
            crossing_arcs * 8 + words.depths[self.opened_phrase].clip(max=_MAX_COUNT),
            np.digitize(cut - self.sentence_start, _LENGTH_BINS),
            np.digitize(self.sentence_stop - cut, _LENGTH_BINS),
            self._in_stretches(self.subjects_before) + 4 * self._in_stretches(self.predicates_before),
            self._quotation_and_tense(),
            self.functions[governor] + 256 * (words.heads[governor] < 0),
        ]

    def unpaired(self) -> list[Array]:
        """Returns the features that are used only alone."""
        words = self.cuts.words
        cut = self.positions
        subtree_starts, subtree_stops = words.extents
        opens_to_end = subtree_stops[self.opened_phrase] == self.sentence_stop
        closes_from_start = subtree_starts[self.closed_phrase] == self.sentence_start
        next_pause = self.gaps[np.minimum(self.right_stop, len(words) - 1)]
        return [
            self.forms[cut - 1],
            self.forms[self.second_word],
            self.forms[self.left_start],
            self.forms[self.right_stop - 1],
            self.forms[self.opened_phrase],
            self.forms[self.left_head],
            self.forms[self.right_head],
            self.forms[self.heads[self.opened_phrase]],
            self.forms[cut] * 31 + self.forms[self.second_word],
            self.forms[cut] * 31 + words.upos[self.second_word],
            words.upos[cut - 1],
            self.gaps[self.left_start],
            np.digitize(cut - self.left_start, _LENGTH_BINS) * 8 + np.digitize(self.right_stop - cut, _LENGTH_BINS),
            10 * (cut - self.sentence_start) // (self.sentence_stop - self.sentence_start),  # the sentence's decile
            self._counts_in_sentence(self.subjects_before),
            self._counts_in_sentence(self.predicates_before),
            self._counts_in_sentence(_running_count(self.cuts.pauses)),
            self._counts_in_sentence(_running_count(words.tagged("PRON"))),
            words.relations[self.opened_phrase] * 4 + opens_to_end * 2 + closes_from_start,
            np.where(self.right_stop < self.sentence_stop, next_pause, 0),
        ]

    def of_chains(self) -> list[Array]:
        """Returns the features that tell how the stretches on both sides stand in a chain of clauses."""
        words = self.cuts.words
        trees = self.cuts.trees
        clauses = words.constructions.clauses
        link = self.opened_phrase
        link_kind = clauses.later_links[link] + 2 * clauses.main[link]
        link_kind += 4 * words.constructions.patterns.dropped_subject[link]
        _, subtree_stops = words.extents
        connectives = words.related("cc", "mark") | (words.related("advmod") & words.tagged("ADV"))
        left_connective, right_connective = self._first_in_stretches(connectives, self.forms)
        left_subject, right_subject = self._first_in_stretches(trees.subjects, self.forms)
        left_subject_tag, right_subject_tag = self._first_in_stretches(trees.subjects, words.upos)
        main_clauses_before = _running_count(clauses.main & clauses.predicates)
        levels = clauses.levels.clip(max=_MAX_COUNT)
        word_after_stretch = self.forms[np.minimum(self.right_stop, len(words) - 1)]
        return [
            link_kind,
            link_kind * 32 + right_subject_tag,
            link_kind * 1024 + left_subject_tag * 32 + right_subject_tag,
            link_kind * 8 + np.digitize(subtree_stops[link] - self.positions, _LENGTH_BINS),
            link_kind * 64 + self._counts_in_sentence(main_clauses_before),
            left_connective,
            right_connective,
            left_connective * 8 + link_kind,
            right_connective * 8 + link_kind,
            *self._first_in_stretches(words.related("aux", "discourse", "cop"), self.forms),
            left_subject,
            right_subject,
            (left_subject == right_subject) + 2 * (right_subject > 0),
            self._in_stretches(main_clauses_before),
            self._in_stretches(_running_count(clauses.subordinate["adverbial_clause"])),
            levels[self.left_head] * 8 + levels[self.right_head],
            np.where(self.right_stop < self.sentence_stop, word_after_stretch, 0),
            self.forms[np.maximum(self.right_head - 1, self.positions)],
        ]

    def _first_in_stretches(self, mask: Array, values: Array) -> tuple[Array, Array]:
        """Returns the value of the first chosen word in the stretch on each side of the cut, or 0 if it has none."""
        chosen = np.append(np.flatnonzero(mask), len(mask))
        padded = np.append(values, 0)
        left = chosen[chosen.searchsorted(self.left_start)]
        right = chosen[chosen.searchsorted(self.positions)]
        return padded[left] * (left < self.positions), padded[right] * (right < self.right_stop)

    def _in_stretches(self, running_count: Array) -> Array:
        """Packs whether the stretch on each side of the cut has a counted word."""
        on_left = running_count[self.positions] > running_count[self.left_start]
        on_right = running_count[self.right_stop] > running_count[self.positions]
        return on_left + 2 * on_right

    def _counts_in_sentence(self, running_count: Array) -> Array:
        """Packs the numbers of counted words before and after the word that follows the cut."""
        before = running_count[self.positions] - running_count[self.sentence_start]
        after = running_count[self.sentence_stop] - running_count[self.positions + 1]
        return before.clip(max=_MAX_COUNT) * 8 + after.clip(max=_MAX_COUNT)

    def _quotation_and_tense(self) -> Array:
        """Packs whether the cut is within a quotation, and whether each side has a finite verb."""
        verbs_before = _running_count(self.cuts.trees.finite | self.cuts.words.related("cop", "aux"))
        verb_on_left = verbs_before[self.positions] > verbs_before[self.sentence_start]
        verb_on_right = verbs_before[self.sentence_stop] > verbs_before[self.positions]
        return self.cuts.quoted[self.positions] + 2 * verb_on_left + 4 * verb_on_right


def hashed_features(cuts: Cuts, positions: Array) -> Array:
    """Returns indices into the weights, as [positions, features]. The two languages hash apart."""
    features = _Features(cuts, positions)
    paired = np.array(features.paired())
    first, second = np.triu_indices(len(paired), 1)
    pairs = paired[first] * _PAIR_MULTIPLIER + paired[second]
    values = np.concatenate([paired, features.unpaired(), features.of_chains(), pairs]).T.copy()
    keys = values * _VALUE_MULTIPLIER + np.arange(values.shape[1]) * 2 + cuts.words.chinese[positions, None]
    return (keys.astype(np.uint64) * _FIBONACCI_MULTIPLIER >> np.uint64(64 - HASH_BITS)).astype(np.intp)


def scored_positions(cuts: Cuts) -> Array:
    """Returns the candidates that the model scores. A Chinese sentence can end only at a pause."""
    candidates = cuts.candidates
    return candidates[~cuts.words.chinese[candidates] | cuts.pauses[candidates]]


def end_log_odds(cuts: Cuts) -> Array:
    """Returns for each word the log odds that a sentence ends before it."""
    log_odds = np.full(len(cuts.words), UNSCORED_LOG_ODDS)
    positions = scored_positions(cuts)
    if len(positions):
        log_odds[positions] = _weights()[hashed_features(cuts, positions)].sum(axis=1)
        log_odds[positions[_resumes_quotation(cuts)[positions]]] = CERTAIN_LOG_ODDS
    return log_odds


def _resumes_quotation(cuts: Cuts) -> Array:
    """Selects B in the Chinese “A，”他说，“B”. English ends a sentence there, and our training text has few."""
    in_quotation = cuts.quoted | np.append(cuts.quoted[1:], False)  # the words, where `quoted` has the gaps
    sentence_starts = cuts.words.firsts[cuts.trees.opening.cumsum() - 1]
    opens_quotation = in_quotation & ~np.roll(in_quotation, 1)
    return cuts.words.chinese & opens_quotation & in_quotation[sentence_starts]


@cache
def _weights() -> Array:
    return load_file(WEIGHTS)["weights"].astype(np.float32)
