"""Atoms, the pieces that words are made of: a Han character, a run of letters or of digits, or one other grapheme."""

import struct
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
import regex

from hypotaxis.core.arrays import Array, lengths, ragged_ranges, row_indices, row_offsets, slices
from hypotaxis.core.normalization import normalize
from hypotaxis.core.sentence import Sentence

Spans = tuple[Array, Array]  # where words start and end in their text
SpanFinder = Callable[[str], Spans]

BLANK = r"\s\p{Cc}\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"  # characters that belong to no word
HASH_MODULUS = 2_147_483_647  # the largest prime in int32
HASH_MULTIPLIER = 1_000_003  # folds the next atom into the hash of an n-gram
FEATURE_COUNT = 5

# The values of `Atoms.begins`.
MUST_BEGIN = 1
MAY_BEGIN = 0
CANNOT_BEGIN = -1

_FIRST_CJK_CODE_POINT = 0x2E80
_AFFIX_LENGTH = 3
_MAX_SHAPE_LENGTH = 6
_LETTER = r"[\p{L}--\p{Han}--\p{Hiragana}--\p{Katakana}]"
_GRAPHEME_EXTENDER = r"[\p{M}\u200c\u200d\p{Emoji_Modifier}\uff9e\uff9f\u0e33\u0eb3\U000e0020-\U000e007f]"
_ATOM = regex.compile(
    rf"""
      \p{{Han}} (?!{_GRAPHEME_EXTENDER})
    | (?!(?i:cannot|gonna|wanna|gotta)) [A-Za-z]++ (?=[ ,.])   # most English words, found here sooner than below
    | (?i:                                                     # the first part of don't, cannot, gonna and gotta
          [a-z]{{1,6}}? (?=n['’]t\b)
        | \b can (?=not\b)
        | \b (?:gon|wan) (?=na\b)
        | \b got (?=ta\b)
      )
    | (?={_LETTER}) [{_LETTER}\p{{M}}\xad]* (?={_LETTER}) \X   # letters, with their accents and soft hyphens
    | \d* (?=\d) \X
    | (?![{BLANK}]) (?:                                        # any other grapheme, but no blank that it would take in
          (?=\p{{GCB=Prepend}}+[{BLANK}]) \p{{GCB=Prepend}}+
        | \X
      )
    """,
    regex.V1 | regex.VERBOSE,
)
_PUNCTUATION = regex.compile(
    r"""
    (?! (?<=\d) ， \d{3} (?!\d) )    # not a thousands separator
    ["“”。、，；！？（）《》〈〉【】〔〕]
    """,
    regex.VERBOSE,
)
_REPEATED_STOP = regex.compile(r"(?<=[！？。])[！？。]")
_DECIMAL_POINT = regex.compile(r"(?<=\d)\.\d")


@dataclass(frozen=True, slots=True)
class Atoms:
    """The atoms of several texts, end to end.

    Attributes:
        texts: The normalised texts.
        counts: The number of atoms in each text.
        starts: Where each atom starts in its text.
        ends: Where it ends.
        features: [atoms, FEATURE_COUNT]: hashes of the form, n-gram symbol, prefix, suffix and shape. None is 0.
        begins: Whether a word must, may or cannot begin at each atom. Where it may, the network decides.
        is_punctuation: Whether each atom is a mark that is never anything else.
    """

    texts: list[str]
    counts: Array
    starts: Array
    ends: Array
    features: Array
    begins: Array
    is_punctuation: Array


def find_spans(pattern: regex.Pattern[str], text: str) -> Spans:
    edges = np.fromiter(chain.from_iterable(map(regex.Match.span, pattern.finditer(text))), np.int64)
    return edges[::2], edges[1::2]


def spans_of(sentences: Sequence[Sentence]) -> list[Spans]:
    return [(sentence.starts, sentence.ends) for sentence in sentences]


@lru_cache(1 << 16)
def _packed_features(atom: str) -> bytes:
    """Returns the atom's features, with the shape twice: as it is without a space before it, and with one."""
    compatible = unicodedata.normalize("NFKC", atom.replace("\xad", "") or atom)
    form = compatible.casefold()
    categories = [unicodedata.category(character) for character in compatible]
    shape = "".join(categories[:2] + categories[2:][-1:]) + str(min(len(form), _MAX_SHAPE_LENGTH))
    symbol = categories[0][0] if categories[0] in ("Lu", "Ll", "Nd") else form
    features = form, symbol, form[:_AFFIX_LENGTH], form[-_AFFIX_LENGTH:], f"{shape}False", f"{shape}True"
    return struct.pack("6i", *(crc32(feature.encode()) % (HASH_MODULUS - 1) + 1 for feature in features))


def _features(text: str, starts: Array, ends: Array, follows_space: Array) -> Array:
    packed = b"".join(map(_packed_features, slices(text, starts, ends)))
    rows = np.frombuffer(packed, np.int32).reshape(-1, FEATURE_COUNT + 1)
    shapes = np.where(follows_space, rows[:, -1], rows[:, -2])
    return np.column_stack([rows[:, :-2], shapes])


def _character_mask(text: str, *positions: Array) -> Array:
    mask = np.zeros(len(text), bool)
    mask[np.concatenate(positions)] = True
    return mask


def _covered(starts: Array, ends: Array) -> Array:
    """Returns the position of every character in the spans."""
    return ragged_ranges(starts, ends - starts)


def _cut_to_words(text: str, atoms: Spans, words: Spans) -> Spans:
    """Returns the atoms, cut at the words' edges and without what lies outside the words."""
    inside = _character_mask(text, _covered(*atoms), words[0]) & _character_mask(text, _covered(*words))
    is_edge = _character_mask(text, *atoms, *words)
    starts = np.flatnonzero(inside & is_edge)
    ends = np.flatnonzero(inside[:-1] & (is_edge | ~inside)[1:]) + 1
    return starts, ends


def _word_constraints(text: str, starts: Array, is_punctuation: Array, whole_words: SpanFinder | None) -> Array:
    """Returns `Atoms.begins` for raw text, but for its spaces."""
    decimal_points, _ = find_spans(_DECIMAL_POINT, text)
    within_number = _character_mask(text, decimal_points, decimal_points + 1)[starts]
    begins = np.where(within_number, CANNOT_BEGIN, MAY_BEGIN)

    repeated_stops, _ = find_spans(_REPEATED_STOP, text)
    beside_punctuation = is_punctuation | np.roll(is_punctuation, 1)
    begins[beside_punctuation & ~_character_mask(text, repeated_stops)[starts]] = MUST_BEGIN

    if whole_words:
        words = whole_words(text)
        begins[_character_mask(text, _covered(*words))[starts]] = CANNOT_BEGIN
        begins[_character_mask(text, *words)[starts]] = MUST_BEGIN
    return begins


def find_atoms(
    texts: Sequence[str], words: Sequence[Spans] | None = None, whole_words: SpanFinder | None = None
) -> Atoms:
    """Cuts the texts into atoms.

    Args:
        texts: A sentence each.
        words: Each text's words, if they are given. No atom then crosses their edges, and `begins` allows no others.
        whole_words: Finds stretches of raw text that are one word each, but for the spaces in them.
    """
    normalized = list(map(normalize, texts))
    joined = "\n".join(normalized) + "\n"
    text_offsets = row_offsets(lengths(normalized) + 1)
    starts, ends = find_spans(_ATOM, joined)
    if words is not None:
        word_starts = np.concatenate([spans[0] + offset for spans, offset in zip(words, text_offsets, strict=False)])
        word_ends = np.concatenate([spans[1] + offset for spans, offset in zip(words, text_offsets, strict=False)])
        starts, ends = _cut_to_words(joined, (starts, ends), (word_starts, word_ends))

    counts = np.diff(np.searchsorted(starts, text_offsets))
    offsets = text_offsets[row_indices(counts)]
    previous_ends = np.concatenate([[-1], ends])[:-1]
    follows_blank = starts > previous_ends
    is_punctuation = _character_mask(joined, find_spans(_PUNCTUATION, joined)[0])[starts]
    if words is not None:
        begins = np.where(_character_mask(joined, word_starts)[starts], MUST_BEGIN, CANNOT_BEGIN)
    else:
        begins = _word_constraints(joined, starts, is_punctuation, whole_words)
        begins[follows_blank] = MUST_BEGIN

    # A space beside a Han character is a matter of taste, so the network does not see it.
    code_points = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    beside_cjk = np.maximum(code_points[previous_ends - 1], code_points[starts]) >= _FIRST_CJK_CODE_POINT
    follows_space = follows_blank & (previous_ends > offsets) & ~beside_cjk
    features = _features(joined, starts, ends, follows_space)
    return Atoms(normalized, counts, starts - offsets, ends - offsets, features, begins, is_punctuation)


def word_edges(begins_word: Array) -> tuple[Array, Array]:
    """Returns the first and the last atom of each word."""
    first = np.flatnonzero(begins_word)
    return first, np.append(first, len(begins_word))[1:] - 1


def word_keys(form_hashes: Array, first: Array, last: Array) -> Array:
    """Hashes each word from the forms of its atoms, so that it ignores case, width and script.

    The first and the last atom are weighted by two primes, so that the order of atoms matters.
    """
    form_hashes = form_hashes.astype(np.int64)
    sums = form_hashes.cumsum()
    return sums[last] - sums[first] + 31 * form_hashes[first] + 1_009 * form_hashes[last]
