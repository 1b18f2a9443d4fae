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
Finder = Callable[[str], Spans]
BLANK = r"\s\p{Cc}\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"  # characters that belong to no word
PRIME = 2_147_483_647

_LETTER = r"[\p{L}--\p{Han}--\p{Hiragana}--\p{Katakana}]"
_ATOM = regex.compile(
    r"(?V1)\p{Han}(?![\p{M}\u200c\u200d\p{Emoji_Modifier}\uff9e\uff9f\u0e33\u0eb3\U000e0020-\U000e007f])"
    r"|(?i:[a-z]{1,6}?(?=n['’]t\b)|\bcan(?=not\b)|\b(?:gon|wan)(?=na\b)|\bgot(?=ta\b))"  # English words that split
    rf"|(?={_LETTER})[{_LETTER}\p{{M}}\xad]*(?={_LETTER})\X|\d*(?=\d)\X"
    rf"|(?![{BLANK}])(?:(?=\p{{GCB=Prepend}}+[{BLANK}])\p{{GCB=Prepend}}+|\X)"
)
_MARKS = r'"“”。、，；！？（）《》〈〉【】〔〕'
_MARK = regex.compile(rf"(?!(?<=\d)，\d{{3}}(?!\d))[{_MARKS}]")
_STOPS = regex.compile(r"(?<=[！？。])[！？。]")
_WITHIN_NUMBER = regex.compile(r"(?<=\d)\.\d")


@dataclass(frozen=True, slots=True)
class Atoms:
    """The atoms of several texts, end to end."""

    texts: list[str]  # in their plain spelling
    counts: Array  # atoms in each text
    starts: Array
    ends: Array
    features: Array  # a row an atom: hashes of its form, n-gram symbol, prefix, suffix and shape; never 0
    begins: Array  # 1 where a word must begin, -1 where none may, 0 where the network decides
    marks: Array  # atoms that are always punctuation


@lru_cache(1 << 16)
def _describe(atom: str) -> bytes:
    """The atom's features, with the shape twice: without a space before it, and with one."""
    normal = unicodedata.normalize("NFKC", atom.replace("\xad", "") or atom)
    form = normal.casefold()
    kinds = [unicodedata.category(character) for character in normal]
    shape = "".join(kinds[:2] + kinds[2:][-1:]) + str(min(len(form), 6))
    symbol = kinds[0][0] if kinds[0] in ("Lu", "Ll", "Nd") else form
    parts = form, symbol, form[:3], form[-3:], f"{shape}False", f"{shape}True"
    return struct.pack("6i", *(crc32(part.encode()) % (PRIME - 1) + 1 for part in parts))


def find_spans(pattern: regex.Pattern[str], text: str) -> Spans:
    edges = np.fromiter(chain.from_iterable(map(regex.Match.span, pattern.finditer(text))), np.int64)
    return edges[::2], edges[1::2]


def _flags(size: int, *places: Array) -> Array:
    flags = np.zeros(size, bool)
    flags[np.concatenate(places)] = True
    return flags


def find_atoms(texts: Sequence[str], words: Sequence[Spans] | None = None, whole_words: Finder | None = None) -> Atoms:
    """Where the words are given, no atom crosses their edges and `begins` allows no others.

    Else each stretch that `whole_words` finds is one word, but for the spaces in it.
    """
    plains = list(map(normalize, texts))
    whole, origins = "\n".join(plains) + "\n", row_offsets(lengths(plains) + 1)
    size = len(whole)
    starts, ends = find_spans(_ATOM, whole)
    if words is not None:
        firsts, lasts = (
            np.concatenate([spans[side] + origin for spans, origin in zip(words, origins, strict=False)])
            for side in (0, 1)
        )
        inside = _flags(size, ragged_ranges(starts, ends - starts), firsts) & _flags(
            size, ragged_ranges(firsts, lasts - firsts)
        )
        edges = _flags(size, starts, ends, firsts, lasts)
        starts, ends = np.flatnonzero(inside & edges), np.flatnonzero(inside[:-1] & (edges | ~inside)[1:]) + 1
    counts = np.diff(np.searchsorted(starts, origins))
    origin, before = origins[row_indices(counts)], np.concatenate([[-1], ends])[:-1]
    codes = np.frombuffer(whole.encode("utf-32-le"), np.uint32)
    # A space beside a Han character is a matter of taste, so the network does not see it.
    spaced = (starts > before) & (before > origin) & (np.maximum(codes[before - 1], codes[starts]) < 0x2E80)
    described = np.frombuffer(b"".join(map(_describe, slices(whole, starts, ends))), np.int32).reshape(-1, 6)
    features = np.column_stack([described[:, :4], np.where(spaced, described[:, 5], described[:, 4])])
    marks = _flags(size, find_spans(_MARK, whole)[0])[starts]
    if words is not None:
        begins = np.where(_flags(size, firsts)[starts], 1, -1)
    else:
        point = find_spans(_WITHIN_NUMBER, whole)[0]
        begins = np.where(_flags(size, point, point + 1)[starts], -1, 0)
        begins[(marks | np.roll(marks, 1)) & ~_flags(size, find_spans(_STOPS, whole)[0])[starts]] = 1
        if whole_words:
            firsts, lasts = whole_words(whole)
            begins[_flags(size, ragged_ranges(firsts, lasts - firsts))[starts]] = -1
            begins[_flags(size, firsts, lasts)[starts]] = 1
        begins[starts > before] = 1
    return Atoms(plains, counts, starts - origin, ends - origin, features, begins, marks)


def spans_of(sentences: Sequence[Sentence]) -> list[Spans]:
    return [(sentence.starts, sentence.ends) for sentence in sentences]


def word_edges(begins: Array) -> tuple[Array, Array]:
    """The first and the last atom of each word."""
    first = np.flatnonzero(begins)
    return first, np.append(first, len(begins))[1:] - 1


def word_keys(forms: Array, first: Array, last: Array) -> Array:
    """A hash of each word from those of its atoms, so it ignores case, width and script."""
    forms = forms.astype(np.int64)
    sums = forms.cumsum()
    return sums[last] - sums[first] + 31 * forms[first] + 1_009 * forms[last]
