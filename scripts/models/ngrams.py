"""Counts the n-grams of raw text, and adds what CC-CEDICT says of each word."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from safetensors.numpy import save_file

from hypotaxis.core.arrays import Array, chunks, row_offsets
from hypotaxis.core.language import Language
from hypotaxis.io.cedict import Entry
from hypotaxis.metrics import familiarity
from hypotaxis.metrics.familiarity import COUNT_STEP, MARK, MAX_NUMBER, NUMBER_BITS, ORDER, entry_keys, ngram_hashes
from hypotaxis.parsing.atoms import find_atoms
from scripts.models import sources
from scripts.models.job import Job

log = logging.getLogger(__name__)

MIN_COUNTS = {"zh": (2, 5, 9, 14), "en": (2, 4, 5, 8)}  # of each order; they keep the table under 9 MB
_CHUNK_CHARACTERS = 1_000_000


def _count_entries(texts: Iterable[str], min_counts: Sequence[int]) -> Array:
    hashes = [ngram_hashes(find_atoms(chunk)) for chunk in chunks(texts, len, _CHUNK_CHARACTERS)]
    entries = []
    for order, min_count in enumerate(min_counts):
        ngrams, counts = np.unique(np.concatenate([part[order] for part in hashes]), return_counts=True)
        kept = counts >= min_count
        numbers = (np.log(counts[kept]) / COUNT_STEP).round().clip(max=MAX_NUMBER).astype(np.uint32)
        entries.append(entry_keys(ngrams[kept], familiarity.COUNT) | numbers)
        log.info("%s of %s %d-grams are kept", f"{kept.sum():,}", f"{len(kept):,}", order + 1)
    return np.concatenate(entries)


def _word_entries(numbers: Mapping[str, int], kind: int) -> Array:
    """A word of more than ORDER characters is known by its last ones."""
    if not numbers:
        return np.empty(0, np.uint32)
    atoms = find_atoms(list(numbers))
    hashes = ngram_hashes(atoms)[np.minimum(atoms.counts, ORDER) - 1, row_offsets(atoms.counts)[1:] - 1]
    return entry_keys(hashes, kind) | np.minimum(list(numbers.values()), MAX_NUMBER).astype(np.uint32)


def _dictionary_entries(dictionary: Sequence[Entry]) -> Array:
    senses: Counter[str] = Counter()
    for entry in dictionary:
        senses[entry.word] += max(len(entry.glosses), 1)
    idioms = {entry.word: MARK for entry in dictionary if entry.is_idiom and len(entry.word) >= ORDER}
    names = {entry.word: MARK for entry in dictionary if entry.is_name}
    kinds = (senses, familiarity.SENSES), (idioms, familiarity.IDIOM), (names, familiarity.NAME)
    return np.concatenate([_word_entries(numbers, kind) for numbers, kind in kinds])


def _texts(job: Job, language: Language) -> list[str]:
    step = max(round(1 / job.options.scale), 1)
    texts = (text for name in sources.NGRAM_TEXT[language] for text in job.data.texts(name, language)[::step])
    return list(filter(job.data.is_trainable, dict.fromkeys(texts)))


def build(job: Job) -> None:
    counted = [_count_entries(_texts(job, language), min_counts) for language, min_counts in MIN_COUNTS.items()]
    entries = np.sort(np.concatenate([*counted, _dictionary_entries(job.data.dictionary())]))
    is_largest_of_key = np.append(np.diff(entries >> NUMBER_BITS) > 0, True)  # as where both languages have a word
    save_file({"entries": entries[is_largest_of_key]}, job.target)
