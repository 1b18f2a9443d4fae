"""Scores beads: groups of Chinese and English sentences that may translate each other.

A bead gains the log of how much better its words match each other than they match the words around it. The weights
were chosen on WMT17 to WMT20 with merged and dropped sentences, and on novels and talks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hypotaxis.alignment.evidence import Evidence, LinkableWords
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import Array, chunks, lengths, ragged_ranges, row_offsets
from hypotaxis.core.language import weighted_length
from hypotaxis.core.sentence import Sentence

MAX_BEAD_SENTENCES = 6  # on one side; on both together, unless one side has a single sentence
BEAD_SHAPES = [
    (chinese, english)
    for chinese in range(1, MAX_BEAD_SENTENCES + 1)
    for english in range(1, MAX_BEAD_SENTENCES + 1)
    if chinese + english <= MAX_BEAD_SENTENCES or min(chinese, english) == 1
]
MAX_SENTENCE_WORDS = 150  # that are compared
_CHUNK_WORDS = 20_000

# The similarity of two words is their cosine, plus these.
_LEXICON_WEIGHT = 1.4
_COPY_WEIGHT = 0.4

# Matches among other matches get support. A match grows from nothing to certain as similarity goes from 0.45 to 0.95.
_MATCH_THRESHOLD = 0.45
_MATCH_SLOPE = 2
_SUPPORT_WEIGHT = 3
_SUPPORT_RADIUS = 3  # words to each side
_MAX_SUPPORT = 4
_MIN_SUPPORTED_SIMILARITY = 0.4

# These turn similarity into odds.
_SHARPNESS = 8.0
_ODDS_FLOOR = 5.0
_TRANSLATED_SHARE = 0.5  # of words, that have a counterpart

# Gains of a bead by its shape.
_BEAD_GAIN = 13.0
_FURTHER_SENTENCE_GAIN = 3.5
_FURTHER_PAIR_GAIN = 1.8

# The cost of unlike lengths, which are counted in English letters.
_CHINESE_LENGTH_FACTOR = 1.1
_LENGTH_SMOOTHING = 20
_LOG_LENGTH_RATIO_SCALE = 0.3
_LENGTH_COST = 3.5


@dataclass(frozen=True)
class Document:
    """The sentences of one text, as far as their alignment needs them."""

    words: LinkableWords
    word_offsets: Array  # where each sentence's words begin, and then where the last ends
    text_lengths: Array

    @classmethod
    def of(cls, sentences: Sequence[Sentence], evidence: Evidence) -> "Document":
        parts = []
        for chunk in chunks(sentences, len, _CHUNK_WORDS):
            (words,) = evidence.linkable([chunk])
            counts = lengths(chunk)
            compared = words[ragged_ranges(row_offsets(counts)[:-1], counts.clip(max=MAX_SENTENCE_WORDS))]
            parts.append(replace(compared, sounds=compared.sounds[:, :0].copy()))  # unused here, and large
        text_lengths = [
            weighted_length(sentence.text) * (1 if sentence.language == "en" else _CHINESE_LENGTH_FACTOR)
            for sentence in sentences
        ]
        word_offsets = row_offsets(lengths(sentences).clip(max=MAX_SENTENCE_WORDS))
        return cls(LinkableWords.joined(parts), word_offsets, np.array(text_lengths))

    def __len__(self) -> int:
        return len(self.text_lengths)

    def __getitem__(self, sentences: slice) -> "Document":
        offsets = self.word_offsets[sentences.start : sentences.stop + 1]
        return Document(self.words[offsets[0] : offsets[-1]], offsets - offsets[0], self.text_lengths[sentences])


def _window_sums(values: Array) -> Array:
    """Returns [MAX_BEAD_SENTENCES, n + 1, ...]: the sum of the 1, 2, ... rows before each position, or of all."""
    sums = np.concatenate([np.zeros_like(values[:1]), values.cumsum(0)])
    window_starts = np.arange(len(sums)) - np.arange(1, MAX_BEAD_SENTENCES + 1)[:, None]
    return sums - sums[window_starts.clip(0)]


def _similarities(chinese: LinkableWords, english: LinkableWords, lexicon: Lexicon) -> Array:
    chinese_keys, rows = np.unique(chinese.keys["chinese"][:, 0], return_inverse=True)
    english_keys, columns = np.unique(english.keys["english"], return_inverse=True)
    lexicon_scores = lexicon.scores(chinese_keys, english_keys).max(0)[rows][:, columns]
    is_copy = chinese.keys["copy"][:, None] == english.keys["copy"]
    return chinese.vectors @ english.vectors.T + _LEXICON_WEIGHT * lexicon_scores + np.float32(_COPY_WEIGHT) * is_copy


def _support(similarities: Array) -> Array:
    """Returns the sum of the matches around each pair of words. A word with many matches counts less in each."""
    matches = (_MATCH_SLOPE * (similarities - _MATCH_THRESHOLD)).clip(0, 1)
    matches *= _SUPPORT_WEIGHT / np.sqrt((matches.sum(0) + 1) * (matches.sum(1, keepdims=True) + 1))
    height, width = matches.shape
    padded = np.pad(matches, _SUPPORT_RADIUS)
    shifts = range(2 * _SUPPORT_RADIUS + 1)
    over_rows = np.asarray(sum(padded[shift : shift + height] for shift in shifts))
    over_square = sum(over_rows[:, shift : shift + width] for shift in shifts)
    return (over_square - matches).clip(0, _MAX_SUPPORT) * (similarities > _MIN_SUPPORTED_SIMILARITY)


def _link_odds(chinese: LinkableWords, english: LinkableWords, lexicon: Lexicon) -> Array:
    """Returns [Chinese words, English words]. A pair counts less if either word has a better partner."""
    similarities = _similarities(chinese, english, lexicon)
    odds = np.exp(_SHARPNESS * similarities.clip(max=1) + _support(similarities)) + _ODDS_FLOOR
    best_rivals = np.sqrt(odds.max(0) * odds.max(1, keepdims=True))
    return odds * np.sqrt(odds / best_rivals) + _ODDS_FLOOR


def _log_likelihood_ratios(odds: Array, target: Document, source: Document) -> Array:
    """Scores how well each window of source sentences explains each window of target sentences.

    `odds` is [source words, target words]. Returns [target size, target end, source size, source end].
    """
    lifts = np.add.reduceat(odds, source.word_offsets[:-1]) / odds.mean(0)  # [source sentences, target words]
    window_words = _window_sums(np.diff(source.word_offsets).astype(np.float32)).clip(1)
    mean_lifts = _window_sums(lifts) / window_words[..., None]
    by_word = np.log(_TRANSLATED_SHARE * mean_lifts.clip(0) + (1 - _TRANSLATED_SHARE))
    by_sentence = np.add.reduceat(by_word, target.word_offsets[:-1], 2)
    return _window_sums(by_sentence.transpose(2, 0, 1))


def bead_gains(chinese: Document, english: Document, lexicon: Lexicon, rows: slice, columns: slice) -> Array:
    """Returns the gains [BEAD_SHAPES, rows, columns] of the beads that end before these sentences."""
    top = max(rows.start - MAX_BEAD_SENTENCES, 0)
    left = max(columns.start - MAX_BEAD_SENTENCES, 0)
    chinese = chinese[top : max(rows.stop - 1, 1)]
    english = english[left : max(columns.stop - 1, 1)]
    odds = _link_odds(chinese.words, english.words, lexicon)
    of_chinese = _log_likelihood_ratios(np.ascontiguousarray(odds.T), chinese, english)
    of_english = _log_likelihood_ratios(odds, english, chinese)

    further_chinese, further_english = np.array(BEAD_SHAPES).T - 1
    shape_gains = (
        _BEAD_GAIN
        + _FURTHER_SENTENCE_GAIN * (further_chinese + further_english)
        + _FURTHER_PAIR_GAIN * np.minimum(further_chinese, further_english)
    )
    gains = (
        of_chinese[further_chinese, :, further_english]
        + of_english[further_english, :, further_chinese].transpose(0, 2, 1)
        + shape_gains[:, None, None]
    )
    chinese_lengths = _window_sums(chinese.text_lengths)[further_chinese][:, :, None] + _LENGTH_SMOOTHING
    english_lengths = _window_sums(english.text_lengths)[further_english][:, None] + _LENGTH_SMOOTHING
    gains -= _LENGTH_COST * np.log1p((np.log(chinese_lengths / english_lengths) / _LOG_LENGTH_RATIO_SCALE) ** 2)
    return gains[:, rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]
