"""How familiar each word is, alone and in its place: a model of n-grams, and what a dictionary says of the word.

The n-grams are of atoms, so of Han characters and of English words. One sorted table holds them all. The high bits of
an entry are a hash, and the lowest are a number. Stored networks depend on the table and on every feature here.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from hypotaxis.core.arrays import Array, row_indices, row_offsets
from hypotaxis.core.words import Words
from hypotaxis.parsing.atoms import MUST_BEGIN, Atoms, find_atoms, spans_of, word_edges

ORDER = 4  # the longest n-grams, which is also the length of most Chinese idioms
COUNT, SENSES, IDIOM, NAME = range(4)  # what an entry's number is
NUMBER_BITS = 5
MAX_NUMBER = (1 << NUMBER_BITS) - 1
MARK = MAX_NUMBER  # of an idiom or a name. Hardly any count is so large, so a collision of hashes gives none.
COUNT_STEP = 0.5  # a count is stored as its logarithm, in these steps

_BUCKET_BITS = 15  # the highest of an entry, by which a search starts among some dozens
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_OPENING = 1  # the symbol before a sentence's first atom
_LOG_ATOMS = 17.0  # about the logarithm of the number of atoms that were counted in a language
_BACKOFF = 0.9  # minus the logarithm of 0.4, the factor of Brants et al. (2007)
_SCALE = 8  # brings logarithms of counts near 1


class Familiarity(NamedTuple):
    """Each has a value for each word, and is near 0 to 1."""

    frequency: Array  # of the word's atoms in a row, or of their last four
    rarest_atom: Array
    surprisal: Array  # of the whole word, given what stands before it
    first_surprisal: Array  # of its first atom
    next_surprisal: Array  # of the atom after it
    left_bigram: Array  # the frequency of the two atoms at its left edge
    right_bigram: Array
    left_trigram: Array
    atoms: Array
    senses: Array  # 0 if the dictionary lacks it
    idiom: Array  # 1 within an idiom of the dictionary
    name: Array  # 1 if the dictionary has it as a name
    foreign: Array  # 1 for Latin letters in a Chinese sentence

    def as_matrix(self) -> Array:
        return np.column_stack(self).astype(np.float32)


FAMILIARITY_WIDTH = len(Familiarity._fields)


def ngram_hashes(atoms: Atoms) -> Array:
    """Returns [ORDER, atoms]: the hashes of the 1 to ORDER atoms that end at each atom. All numbers are one atom."""
    forms, symbols = atoms.features[:, :2].T
    is_number = symbols == _number_symbol()
    hashes = np.empty((ORDER, len(forms)), np.uint64)
    hashes[0] = np.where(is_number, symbols, forms)
    first_atoms = row_offsets(atoms.counts)[:-1][atoms.counts > 0]
    for order in range(1, ORDER):
        before = np.roll(hashes[order - 1], 1)
        before[first_atoms] = _OPENING + order
        hashes[order] = (before * _MULTIPLIER >> np.uint64(7)) + hashes[0]
    return hashes


@cache
def _number_symbol() -> int:
    return int(find_atoms(["0"]).features[0, 1])


def entry_keys(hashes: Array, kind: int) -> Array:
    """Returns the entries of these n-grams, with 0 for their numbers."""
    mixed = (hashes ^ np.uint64(kind << 60)) * _MULTIPLIER
    return (mixed >> np.uint64(32 + NUMBER_BITS) << np.uint64(NUMBER_BITS)).astype(np.uint32)


def _surprisals(log_counts: Array, first_atoms: Array) -> Array:
    """Returns each atom's, by its longest n-gram that was counted, with a cost for each step back."""
    contexts = np.roll(log_counts, 1, axis=1)
    contexts[:, first_atoms] = _LOG_ATOMS - 3  # sentences are about a twentieth as many as atoms
    surprisals = _LOG_ATOMS - log_counts[0]
    for order in range(1, ORDER):
        is_counted = (log_counts[order] > 0) & (contexts[order - 1] >= log_counts[order])
        surprisals = np.where(is_counted, contexts[order - 1] - log_counts[order], surprisals + _BACKOFF)
    return surprisals


def _is_foreign(words: Words) -> Array:
    is_foreign = words.chinese.copy()
    is_foreign[words.chinese] = [form.isascii() and form.isalpha() for form in words.forms[words.chinese].tolist()]
    return is_foreign


@dataclass(frozen=True, eq=False)
class Ngrams:
    entries: Array

    @classmethod
    def load(cls, path: Path) -> "Ngrams":
        return cls(load_file(path)["entries"])

    @cached_property
    def _bucket_starts(self) -> Array:
        lowest_keys = np.arange(1 << _BUCKET_BITS, dtype=np.uint32) << (32 - _BUCKET_BITS)
        return self.entries.searchsorted(lowest_keys)

    @cached_property
    def _search_steps(self) -> list[int]:
        largest_bucket = int(np.diff(self._bucket_starts, append=len(self.entries)).max())
        return [1 << bit for bit in reversed(range(largest_bucket.bit_length()))]

    def _look_up(self, hashes: Array, kind: int) -> Array:
        """Returns each n-gram's number, or 0 if the table lacks it.

        Unlike `searchsorted`, it takes each step of the binary search for all keys, whose waits for memory overlap.
        """
        keys = entry_keys(hashes, kind)
        last_below = self._bucket_starts[keys >> (32 - _BUCKET_BITS)] - 1
        for step in self._search_steps:
            last_below += step * (self.entries.take(last_below + step, mode="clip") < keys)
        numbers = self.entries.take(last_below + 1, mode="clip") - keys
        return np.where(numbers <= MAX_NUMBER, numbers, 0).astype(np.float32)

    def _within_idiom(self, hashes: Array) -> Array:
        ends_idiom = self._look_up(hashes[ORDER - 1], IDIOM) == MARK
        return np.convolve(ends_idiom, np.ones(ORDER))[ORDER - 1 :] > 0

    def familiarity(self, words: Words) -> Familiarity:
        """Describes each word. Punctuation counts as context."""
        if not len(words):
            return Familiarity(*np.empty((FAMILIARITY_WIDTH, 0)))
        atoms = find_atoms([sentence.text for sentence in words.sentences], spans_of(words.sentences))
        first, last = (edges[words.index >= 0] for edges in word_edges(atoms.begins == MUST_BEGIN))
        sentence_of_atom = np.append(row_indices(atoms.counts), -1)
        has_next = sentence_of_atom[last + 1] == sentence_of_atom[last]
        following = np.where(has_next, last + 1, last)
        sizes = last - first + 1

        hashes = ngram_hashes(atoms)
        log_counts = self._look_up(hashes, COUNT) * COUNT_STEP
        surprisals = _surprisals(log_counts, row_offsets(atoms.counts)[:-1][atoms.counts > 0])
        tenths = (surprisals * 10).round().astype(np.int64)  # whole numbers add up alike in any batch
        running_surprisal = row_offsets(tenths)
        word_order = np.minimum(sizes, ORDER) - 1
        word_hashes = hashes[word_order, last]
        return Familiarity(
            frequency=log_counts[word_order, last] / _SCALE,
            rarest_atom=np.minimum(log_counts[0, first], log_counts[0, last]) / _SCALE,
            surprisal=np.sqrt((running_surprisal[last + 1] - running_surprisal[first]) / 10) / 3,
            first_surprisal=surprisals[first] / _SCALE,
            next_surprisal=has_next * surprisals[following] / _SCALE,
            left_bigram=log_counts[1, first] / _SCALE,
            right_bigram=has_next * log_counts[1, following] / _SCALE,
            left_trigram=log_counts[2, first] / _SCALE,
            atoms=np.log(sizes),
            senses=np.log1p(self._look_up(word_hashes, SENSES)) / 2,
            idiom=self._within_idiom(hashes)[first],
            name=self._look_up(word_hashes, NAME) == MARK,
            foreign=_is_foreign(words),
        )
