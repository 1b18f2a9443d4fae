"""Indices of words: how common, varied, advanced and connected they are."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.language import HAN
from hypotaxis.core.word_frequency import zipf
from hypotaxis.metrics.indices.family import Family, Formula, mean, summed
from hypotaxis.metrics.indices.tables import look_up_table
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts

WINDOW = 50
CEFR, HSK = "A1 A2 B1 B2 C1 C2".split(), "1 2 3 4 5 6 7-9".split()
_BANDS = 3, 4, 5


def lexical_words(trees: Trees) -> Array:
    return trees.words.tagged("NOUN", "VERB", "ADJ", "ADV")


def vocabulary(trees: Trees) -> Array:
    """What a learner has to know: not names, numbers, signs, or Latin letters in Chinese."""
    written = np.fromiter(map(str.isalpha, trees.forms), bool)
    foreign = trees.words.chinese & np.fromiter(map(str.isascii, trees.forms), bool)
    return written & ~foreign & ~trees.words.tagged("PROPN", "NUM", "SYM", "X")


def frequencies(trees: Trees) -> Array:
    """On the Zipf scale. A Chinese compound that the list lacks is somewhat rarer than its rarer half."""
    found = zipf(trees.forms)
    for at in np.flatnonzero(trees.words.chinese & (found < 2)).tolist():
        word = trees.forms[at]
        halves = (zipf([word[:cut], word[cut:]]).min() - 2 for cut in range(1, min(len(word), 6)))
        found[at] = max(found[at], min(max(halves, default=0), 3))
    return found


def _means(trees: Trees, values: Iterable[tuple[str, Array, Array]]) -> Counts:
    """Each key's values, over the words that it chooses."""
    parts = (summed(key, trees, np.where(chosen, own, np.nan)) for key, own, chosen in values)
    return {name: counts for part in parts for name, counts in part.items()}


def _previous(*keys: Array) -> Array:
    """For each word, the nearest before it with the same keys, or -1."""
    order, found = np.lexsort(keys), np.full(len(keys[0]), -1)
    same = np.all([np.diff(own[order]) == 0 for own in keys], 0)
    found[order[1:][same]] = order[:-1][same]
    return found


def window_types(previous: Array) -> Array:
    """The distinct words in the window that ends at each word. A word is new in those that start past its twin."""
    place, changes = np.arange(len(previous)), np.zeros(len(previous) + WINDOW + 1, np.int64)
    np.add.at(changes, np.where(previous < 0, place, np.maximum(place, previous + WINDOW)), 1)
    np.add.at(changes, place + WINDOW, -1)
    return changes.cumsum()[: len(previous)]


def bigrams(trees: Trees) -> tuple[Array, list[str]]:
    """Words that follow another in their sentence with no mark between, and the two."""
    adjacent = ~trees.opening & (np.diff(np.flatnonzero(trees.words.index >= 0), prepend=-2) == 1)
    return adjacent, [" ".join(pair) for pair in pairwise(["", *trees.forms])]


def count_lexical(trees: Trees) -> Counts:
    words, every, known, content = trees.words, np.ones(len(trees), bool), vocabulary(trees), lexical_words(trees)
    text, common = trees.texts[words.side], frequencies(trees)
    forms, lemmas = (np.unique(own, return_inverse=True)[1] for own in (trees.forms, trees.lemmas))
    within = np.arange(len(trees)) - text.searchsorted(text)
    sentence = trees.opening.cumsum()
    keys = (sentence * len(trees) + lemmas)[content | words.tagged("PROPN")]
    given = np.isin((sentence - 1) * len(trees) + lemmas, keys) & (content | words.tagged("PROPN"))
    following = (within > 0)[trees.opening][sentence - 1]
    shared = (np.bincount(sentence, given) > 0)[sentence] if len(trees) else given
    adjacent, pairs = bigrams(trees)
    association = look_up_table("bigrams", pairs)
    return _means(
        trees,
        [
            ("word_frequency", common, known),
            ("content_frequency", common, known & content),
            *((f"zipf_under_{band}", common < band, known) for band in _BANDS),
            ("word_length", lengths(trees.forms), known),
            ("lexical_density", content, every),
            ("names", words.tagged("PROPN"), every),
            ("mattr", window_types(_previous(forms, text)) / WINDOW, within >= WINDOW - 1),
            ("academic_words", ~np.isnan(look_up_table("academic", trees.lemmas)), known),
            ("bigram_association", association, adjacent),
            ("bigrams_attested", ~np.isnan(association), adjacent),
            ("sentence_overlap", shared, following & trees.opening),
            ("word_overlap", given, following & (content | words.tagged("PROPN"))),
            ("connectives", words.tagged("CCONJ", "SCONJ"), every),
            ("pronouns", words.tagged("PRON"), trees.nominal),
        ],
    )


def cefr_levels(trees: Trees) -> Array:
    """From 1, by lemma or else by form; one more than the highest for a word that is not listed."""
    return np.nan_to_num(
        np.fmin(look_up_table("cefr", trees.lemmas), look_up_table("cefr", trees.forms)), nan=len(CEFR) + 1
    )


@lru_cache(1 << 16)
def _composed(table: str, word: str) -> float:
    """The highest level of the listed words that make it up, at the cut that gives the lowest."""
    best = [0.0]
    for end in range(1, len(word) + 1):
        starts = range(max(end - 4, 0), end)
        levels = np.nan_to_num(look_up_table(table, (word[at:end] for at in starts)), nan=np.inf)
        best.append(np.maximum(levels, best[starts[0] :]).min())
    return best[-1]


def hsk_levels(trees: Trees, table: str = "hsk", highest: int = len(HSK)) -> Array:
    """From 1. A word that is not listed, but made of listed ones, such as 吃完, is one level above its parts.

    The treebank cuts some listed words in two (汉 语), and both halves then have the level of the whole.
    """
    found, (adjacent, pairs) = look_up_table(table, trees.forms), bigrams(trees)
    alone = np.isnan(found) | trees.words.tagged("PART")
    cut = np.flatnonzero(adjacent & (alone | np.roll(alone, 1)))
    whole = look_up_table(table, (pairs[at].replace(" ", "") for at in cut.tolist()))
    for half in cut - 1, cut:
        found[half] = np.where(np.isnan(whole), found[half], whole)
    lacking = np.flatnonzero(np.isnan(found))
    found[lacking] = [_composed(table, word) + 1 if len(word) < 9 else np.inf for word in trees.forms[lacking]]
    return found.clip(max=highest + 1)


def _levels(key: str, names: Iterable[str], levels: Array, known: Array) -> list[tuple[str, Array, Array]]:
    shares = [(_key(key, name), levels == at, known) for at, name in enumerate([*names, "beyond"], 1)]
    return [(f"{key}_level", levels, known), *shares]


def _key(key: str, name: str) -> str:
    return f"{key}_{name.lower().replace('-', '_')}"


def count_english(trees: Trees) -> Counts:
    depths = [
        (f"{name}_hypernymy", look_up_table(f"{name} depths", trees.lemmas), trees.words.tagged(name.upper()))
        for name in ("noun", "verb")
    ]
    return _means(trees, [*_levels("cefr", CEFR, cefr_levels(trees), vocabulary(trees)), *depths])


def count_hsk(trees: Trees) -> Counts:
    known, characters = vocabulary(trees), [HAN.findall(word) for word in trees.forms]
    levels = np.nan_to_num(look_up_table("hsk characters", "".join(map("".join, characters))), nan=len(HSK) + 1)
    owner = row_offsets(lengths(characters)).searchsorted(np.arange(len(levels)), "right") - 1
    words = _levels("hsk", HSK, hsk_levels(trees), known) + _levels(
        "hsk2", HSK[:6], hsk_levels(trees, "hsk2", 6), known
    )
    return _means(trees, words) | summed("character_level", trees, levels, owner)


def _level_indices(key: str, scale: str, names: list[str]) -> list[Formula]:
    return [
        mean(f"{key}_level", f"mean {scale} level of words, from 1; a word beyond the list has {len(names) + 1}"),
        *(mean(_key(key, name), f"share of words at {scale} level {name}") for name in names),
        mean(f"{key}_beyond", f"share of words beyond the {scale} list"),
    ]


LEXICAL = Family(
    "lexical",
    "Words and cohesion",
    "Frequency and length leave out names and numbers. Windows and neighbouring sentences run on from one segment "
    "to the next, within a document.",
    None,
    [
        mean("word_frequency", "mean log10 of a word's uses in a billion words (the Zipf scale), by wordfreq"),
        mean("content_frequency", "mean Zipf value of nouns, verbs, adjectives and adverbs"),
        *(mean(f"zipf_under_{band}", f"share of words under {band} on the Zipf scale") for band in _BANDS),
        mean("word_length", "letters or characters ÷ words"),
        mean("lexical_density", "share of nouns, verbs, adjectives and adverbs"),
        mean("names", "share of proper nouns"),
        mean(
            "mattr", f"mean share of distinct forms in a moving window of {WINDOW} words, whatever the length", "MATTR"
        ),
        mean("academic_words", "share of words that the reference's academic texts all use more than its others"),
        mean("bigram_association", "mean pointwise mutual information of neighbours that the reference has, in bits"),
        mean("bigrams_attested", "share of neighbours that the reference has"),
        mean("sentence_overlap", "share of sentences that repeat a content lemma of the one before"),
        mean("word_overlap", "share of content lemmas that the sentence before has"),
        mean("connectives", "share of conjunctions"),
        mean("pronouns", "pronouns ÷ nouns and pronouns"),
    ],
    count_lexical,
)
ENGLISH_WORDS = Family(
    "cefr",
    "English word levels and hypernymy",
    "Levels are those of the CEFR-J and Octanove lists: the lowest of any part of speech. Names are left out.",
    "en",
    [
        *_level_indices("cefr", "CEFR", CEFR),
        mean("noun_hypernymy", "mean number of concepts above a noun's commonest sense in WordNet"),
        mean("verb_hypernymy", "mean number of concepts above a verb's commonest sense in WordNet"),
    ],
    count_english,
)
CHINESE_WORDS = Family(
    "hsk",
    "Chinese word levels",
    "A word that is not listed, but made of listed words, is one level above its parts. Names are left out.",
    "zh",
    [
        *_level_indices("hsk", "HSK 3.0", HSK),
        mean("character_level", "mean HSK 3.0 level of characters"),
        *_level_indices("hsk2", "HSK 2.0", HSK[:6]),
    ],
    count_hsk,
)
