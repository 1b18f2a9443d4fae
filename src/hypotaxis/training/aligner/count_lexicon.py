"""Counts the aligner's lexicon from sentence pairs and a dictionary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.alignment.word_keys import chinese_keys, english_key, lexicon_spelling
from hypotaxis.core.arrays import Array, chunks
from hypotaxis.io.cedict import Entry
from hypotaxis.parsing.parser import Parser
from hypotaxis.training.aligner.ibm_model import conditional_probabilities, expected_links

SegmentedPair = tuple[Sequence[str], Sequence[str]]  # Chinese words, and English ones

MAX_ENTRIES = 900_000
MAX_GLOSS_WORDS = 5
COUNT_DAMPING = 0.7  # an exponent, so that a word's sense in one large source does not drown its others

# Beyond these, a higher count makes an entry no likelier to be kept.
_MAX_RANKED_PAIR_COUNT = 9
_MAX_RANKED_WORD_COUNT = 30

_GLOSS_FILLERS = frozenset("a an the of sb sth one's be".split())
_FIRST_HAN = "\u3400"
_CHUNK_CHARACTERS = 30_000  # of Chinese, that are segmented at a time


class _Candidates(NamedTuple):
    """Possible entries of the lexicon, a column each."""

    chinese_keys: Array
    english_keys: Array
    scores: Array  # [3, entries]: English given Chinese, Chinese given English, and the dictionary's score
    priorities: Array


def segment_pairs(pairs: Iterable[tuple[str, str]], parser: Parser) -> Iterator[SegmentedPair]:
    """Yields the words of each pair of a Chinese text and an English one."""
    for chunk in chunks(pairs, lambda pair: len(pair[0]), _CHUNK_CHARACTERS):
        chinese, english = zip(*chunk, strict=True)
        yield from zip(parser.engine("zh").words(chinese), parser.engine("en").words(english), strict=True)


def _commonest_readings(entries: Sequence[Entry]) -> dict[str, str]:
    """Returns the pinyin of each Han character."""
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        if len(entry.word) == len(entry.syllables):
            for character, syllable in zip(entry.word, entry.syllables, strict=True):
                readings[character][syllable] += 1
    return {character: counts.most_common(1)[0][0] for character, counts in readings.items() if character >= _FIRST_HAN}


def _gloss_words(entries: Sequence[Entry]) -> Iterator[tuple[str, str, float]]:
    """Yields each headword with each word of its short glosses, and that word's share of the gloss."""
    for entry in entries:
        for gloss in entry.glosses:
            words = gloss.replace("-", " ").split()
            content_words = [word for word in words if word not in _GLOSS_FILLERS] or words
            if len(content_words) <= MAX_GLOSS_WORDS:
                for word in content_words:
                    yield entry.word, word, 1 / len(content_words)


def _character_shares(character_keys: Array) -> tuple[Array, csr_array]:
    """Returns the keys of the distinct characters, and [characters, words]: each one's share of each word.

    `character_keys` is [words, characters of a word], with 0 for none.
    """
    word_ids, positions = np.nonzero(character_keys)
    characters, character_ids = np.unique(character_keys[word_ids, positions], return_inverse=True)
    membership = csr_array((np.ones(len(word_ids)), (word_ids, character_ids)), (len(character_keys), len(characters)))
    shares = diags_array(1 / (membership.sum(1) + 1e-9)) @ membership
    return characters, shares.T


def _candidates(
    row_keys: Array, column_keys: Array, counts: csr_array, glosses: csr_array, squash: bool
) -> _Candidates:
    """Scores each cell of `counts`. With `squash`, the glosses' scores are sums, and are brought below 1."""
    cells = counts.tocoo()
    rows, columns = cells.coords
    gloss_scores = np.asarray(glosses.tocsr()[rows, columns])
    if squash:
        gloss_scores = gloss_scores / (gloss_scores + 1)
    english_given_chinese = conditional_probabilities(cells.data, rows)
    chinese_given_english = conditional_probabilities(cells.data, columns)
    scores = np.stack([english_given_chinese, chinese_given_english, gloss_scores]) ** 0.5
    pair_counts = np.minimum(cells.data, _MAX_RANKED_PAIR_COUNT)
    word_counts = np.minimum(counts.sum(1)[rows], _MAX_RANKED_WORD_COUNT)
    priorities = np.sqrt(pair_counts * scores[:2].prod(0) * word_counts**0.5)
    return _Candidates(row_keys[rows], column_keys[columns], scores, priorities)


def count_lexicon(pairs: Iterable[SegmentedPair], entries: Sequence[Entry]) -> Lexicon:
    """Returns the scores of Chinese words, and of their characters, with English stems."""
    word_ids: dict[str, int] = {}  # by spelling
    stem_ids: dict[int, int] = {}  # by key

    @cache
    def word_id(word: str) -> int:
        return word_ids.setdefault(lexicon_spelling(word), len(word_ids))

    @cache
    def stem_id(word: str) -> int:
        return stem_ids.setdefault(english_key(lexicon_spelling(word)), len(stem_ids))

    id_pairs = [
        (list(map(word_id, chinese)), list(map(stem_id, english))) for chinese, english in pairs if chinese and english
    ]
    gloss_shares: dict[tuple[int, int], float] = defaultdict(float)
    for headword, gloss_word, share in _gloss_words(entries):
        cell = word_id(headword), stem_id(gloss_word)
        gloss_shares[cell] = max(gloss_shares[cell], share)

    shape = len(word_ids), len(stem_ids)
    glosses = csr_array((list(gloss_shares.values()), np.array(list(gloss_shares), int).reshape(-1, 2).T), shape)
    links = expected_links(id_pairs, shape).power(COUNT_DAMPING)
    keys = np.array([chinese_keys(word) for word in word_ids])  # a word's key, and then its characters'
    stem_keys = np.array(list(stem_ids))
    of_words = _candidates(keys[:, 0], stem_keys, links + glosses / 2, glosses, squash=False)

    characters, shares = _character_shares(keys[:, 1:])
    character_counts = shares @ (links.power(0.5) + glosses)
    of_characters = _candidates(characters, stem_keys, character_counts, shares @ glosses, squash=True)

    candidates = _Candidates(*(np.concatenate(columns, -1) for columns in zip(of_words, of_characters, strict=True)))
    best = np.argsort(-candidates.priorities)[:MAX_ENTRIES]
    return Lexicon.of(
        candidates.chinese_keys[best],
        candidates.english_keys[best],
        candidates.scores[:, best],
        _commonest_readings(entries),
    )
