"""Indices of words: how common, varied, connected and advanced they are."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.language import HAN, Language
from hypotaxis.core.tree_queries import Trees
from hypotaxis.core.word_frequency import zipf
from hypotaxis.metrics.indices.family import Family, Formula, count_word_values, mean
from hypotaxis.metrics.indices.tables import look_up_table
from hypotaxis.metrics.indices.word_lists import word_levels
from hypotaxis.metrics.measure import Counts

MATTR_WINDOW = 50  # words
CEFR = "A1 A2 B1 B2 C1 C2".split()
HSK = "1 2 3 4 5 6 7-9".split()  # version 3.0
HSK2 = HSK[:6]
_ZIPF_BANDS = 3, 4, 5

# The frequency of a Chinese compound that the list lacks is estimated from its halves.
_MIN_LISTED_ZIPF = 2  # under this, a word counts as lacking
_COMPOUND_ZIPF_PENALTY = 2  # the compound is so much rarer than its rarer half
_MAX_COMPOUND_ZIPF = 3
_MAX_FIRST_HALF_LENGTH = 5  # characters

# The HSK lists have no names, and the parser takes these for common nouns.
_PLACES = "美国 英国 法国 德国 韩国 泰国 日本 印度 越南 俄罗斯 加拿大 意大利 西班牙 澳大利亚 北京 上海".split()
_PLACE_WORDS = [f"{place}{suffix}" for place in _PLACES for suffix in ("", "人", "菜", "话")]

# For each index's key: a value for every word, and a mask of the words over which their mean is taken.
_WordValues = Mapping[str, tuple[Array, Array]]


def lexical_words(trees: Trees) -> Array:
    """Selects the content words, without names and numbers."""
    return trees.words.tagged("NOUN", "VERB", "ADJ", "ADV")


def vocabulary(trees: Trees) -> Array:
    """Selects what a learner has to know: not names, numbers, signs, or Latin letters in Chinese."""
    alphabetic = np.fromiter(map(str.isalpha, trees.forms), bool)
    foreign = trees.words.chinese & np.fromiter(map(str.isascii, trees.forms), bool)
    return alphabetic & ~foreign & ~trees.words.tagged("PROPN", "NUM", "SYM", "X") & ~trees.spelt(_PLACE_WORDS)


def frequencies(trees: Trees) -> Array:
    """Returns each word's frequency on the Zipf scale."""
    zipfs = zipf(trees.forms)
    for word in np.flatnonzero(trees.words.chinese & (zipfs < _MIN_LISTED_ZIPF)).tolist():
        zipfs[word] = estimated_zipf(trees.forms[word], "zh")
    return zipfs


def estimated_zipf(word: str, language: Language) -> float:
    """Is like `frequencies`, for one folded word."""
    (listed,) = zipf([word]).tolist()
    return max(listed, _compound_zipf(word)) if language == "zh" and listed < _MIN_LISTED_ZIPF else listed


def _compound_zipf(form: str) -> float:
    """Estimates a compound's frequency at the cut that gives the commonest halves."""
    cuts = range(1, min(len(form), _MAX_FIRST_HALF_LENGTH + 1))
    estimates = (zipf([form[:cut], form[cut:]]).min() - _COMPOUND_ZIPF_PENALTY for cut in cuts)
    return min(max(estimates, default=0), _MAX_COMPOUND_ZIPF)


def bigrams(trees: Trees) -> tuple[Array, list[str]]:
    """Returns a mask of the words that follow another with no mark between, and each word joined to the one before."""
    token_positions = np.flatnonzero(trees.words.index >= 0)
    adjacent = ~trees.opening & (np.diff(token_positions, prepend=-2) == 1)
    return adjacent, [" ".join(pair) for pair in pairwise(["", *trees.forms])]


def _count_means(trees: Trees, word_values: _WordValues) -> Counts:
    counts = Counts()
    for key, (values, mask) in word_values.items():
        counts |= count_word_values(key, trees, np.where(mask, values, np.nan))
    return counts


def _previous_occurrences(form_ids: Array, documents: Array) -> Array:
    """Returns for each word the nearest one before it with the same form in the same document, or -1."""
    order = np.lexsort((form_ids, documents))
    repeats = (np.diff(form_ids[order]) == 0) & (np.diff(documents[order]) == 0)
    previous = np.full(len(form_ids), -1)
    previous[order[1:][repeats]] = order[:-1][repeats]
    return previous


def _types_in_windows(previous: Array) -> Array:
    """Returns the number of distinct forms in the window that ends at each word.

    A word adds a type to the windows that hold it but not its previous occurrence. They form a run, so the numbers are
    the running sum of +1 where each run starts and -1 where it ends.
    """
    positions = np.arange(len(previous))
    first_windows = np.where(previous < 0, positions, np.maximum(positions, previous + MATTR_WINDOW))
    changes = np.zeros(len(previous) + MATTR_WINDOW + 1, np.int64)
    np.add.at(changes, first_windows, 1)
    np.add.at(changes, positions + MATTR_WINDOW, -1)
    return changes.cumsum()[: len(previous)]


def _overlaps(trees: Trees, document_positions: Array) -> _WordValues:
    """Compares the content lemmas of each sentence with those of the one before it in its document."""
    is_content = lexical_words(trees) | trees.words.tagged("PROPN")
    _, lemma_ids = np.unique(trees.lemmas, return_inverse=True)
    sentences = trees.opening.cumsum() - 1
    in_this_sentence = sentences * len(trees) + lemma_ids  # one code for a sentence and a lemma
    in_last_sentence = in_this_sentence - len(trees)
    is_repeated = is_content & np.isin(in_last_sentence, in_this_sentence[is_content])
    sentence_repeats = np.isin(sentences, sentences[is_repeated])
    has_last_sentence = (document_positions[trees.opening] > 0)[sentences]
    return {
        "sentence_overlap": (sentence_repeats, has_last_sentence & trees.opening),
        "word_overlap": (is_repeated, has_last_sentence & is_content),
    }


def count_lexical(trees: Trees) -> Counts:
    words = trees.words
    every_word = np.ones(len(trees), bool)
    in_vocabulary = vocabulary(trees)
    is_content = lexical_words(trees)
    zipfs = frequencies(trees)

    documents = trees.documents[words.side]
    document_positions = np.arange(len(trees)) - documents.searchsorted(documents)
    _, form_ids = np.unique(trees.forms, return_inverse=True)
    window_types = _types_in_windows(_previous_occurrences(form_ids, documents))

    adjacent, word_pairs = bigrams(trees)
    associations = look_up_table("bigrams", word_pairs)
    word_values = {
        "word_frequency": (zipfs, in_vocabulary),
        "content_frequency": (zipfs, in_vocabulary & is_content),
        **{f"zipf_under_{band}": (zipfs < band, in_vocabulary) for band in _ZIPF_BANDS},
        "word_length": (lengths(trees.forms), in_vocabulary),
        "lexical_density": (is_content, every_word),
        "names": (words.tagged("PROPN"), every_word),
        "mattr": (window_types / MATTR_WINDOW, document_positions >= MATTR_WINDOW - 1),
        "academic_words": (~np.isnan(look_up_table("academic", trees.lemmas)), in_vocabulary),
        "bigram_association": (associations, adjacent),
        "bigrams_attested": (~np.isnan(associations), adjacent),
        **_overlaps(trees, document_positions),
        "connectives": (words.tagged("CCONJ", "SCONJ"), every_word),
        "pronouns": (words.tagged("PRON"), trees.nominal),
    }
    return _count_means(trees, word_values)


def cefr_levels(trees: Trees) -> Array:
    """Returns each word's level from 1, or one above C2 for a word beyond the list."""
    return word_levels(trees, "cefr", len(CEFR))


def hsk_levels(trees: Trees, table: str = "hsk", highest: int = len(HSK)) -> Array:
    """Returns each word's level from 1, or one above the highest for a word beyond the list."""
    return word_levels(trees, table, highest)


def _level_key(scale: str, level_name: str) -> str:
    return f"{scale}_{level_name.lower().replace('-', '_')}"


def _level_values(scale: str, level_names: Sequence[str], levels: Array, in_vocabulary: Array) -> _WordValues:
    """Returns what the indices of `_level_indices` are means of."""
    word_values = {f"{scale}_level": (levels, in_vocabulary)}
    for level, name in enumerate([*level_names, "beyond"], 1):
        word_values[_level_key(scale, name)] = levels == level, in_vocabulary
    return word_values


def _level_indices(scale: str, title: str, level_names: Sequence[str]) -> list[Formula]:
    beyond = len(level_names) + 1
    return [
        mean(f"{scale}_level", f"mean {title} level of words, from 1; a word beyond the list has {beyond}"),
        *(mean(_level_key(scale, name), f"share of words at {title} level {name}") for name in level_names),
        mean(f"{scale}_beyond", f"share of words beyond the {title} list"),
    ]


def count_english_words(trees: Trees) -> Counts:
    word_values = {
        **_level_values("cefr", CEFR, cefr_levels(trees), vocabulary(trees)),
        "noun_hypernymy": (look_up_table("noun depths", trees.lemmas), trees.words.tagged("NOUN")),
        "verb_hypernymy": (look_up_table("verb depths", trees.lemmas), trees.words.tagged("VERB")),
    }
    return _count_means(trees, word_values)


def count_chinese_words(trees: Trees) -> Counts:
    in_vocabulary = vocabulary(trees)
    word_values = {
        **_level_values("hsk", HSK, hsk_levels(trees), in_vocabulary),
        **_level_values("hsk2", HSK2, hsk_levels(trees, "hsk2", len(HSK2)), in_vocabulary),
    }
    characters = [HAN.findall(form) for form in trees.forms]
    character_levels = np.nan_to_num(look_up_table("hsk characters", chain.from_iterable(characters)), nan=len(HSK) + 1)
    word_of_character = row_indices(lengths(characters))
    counts = _count_means(trees, word_values)
    return counts | count_word_values("character_level", trees, character_levels, word_of_character)


LEXICAL = Family(
    name="lexical",
    title="Words and cohesion",
    note="Frequency and length leave out names and numbers. Windows and neighbouring sentences run on from one segment "
    "to the next, within a document.",
    language=None,
    indices=[
        mean("word_frequency", "mean log10 of a word's uses in a billion words (the Zipf scale), by wordfreq"),
        mean("content_frequency", "mean Zipf value of nouns, verbs, adjectives and adverbs"),
        *(mean(f"zipf_under_{band}", f"share of words under {band} on the Zipf scale") for band in _ZIPF_BANDS),
        mean("word_length", "letters or characters ÷ words"),
        mean("lexical_density", "share of nouns, verbs, adjectives and adverbs"),
        mean("names", "share of proper nouns"),
        mean(
            "mattr",
            f"mean share of distinct forms in a moving window of {MATTR_WINDOW} words, whatever the length",
            "MATTR",
        ),
        mean("academic_words", "share of words that the reference's academic texts all use more than its others"),
        mean("bigram_association", "mean pointwise mutual information of neighbours that the reference has, in bits"),
        mean("bigrams_attested", "share of neighbours that the reference has"),
        mean("sentence_overlap", "share of sentences that repeat a content lemma of the one before"),
        mean("word_overlap", "share of content lemmas that the sentence before has"),
        mean("connectives", "share of conjunctions"),
        mean("pronouns", "pronouns ÷ nouns and pronouns"),
    ],
    count=count_lexical,
    needs_context=True,
)
ENGLISH_WORDS = Family(
    name="cefr",
    title="English word levels and hypernymy",
    note="Levels are those of the CEFR-J and Octanove lists: the lowest of any part of speech. A word that is "
    "not listed, but derived from one that is, is one level above it. Names are left out.",
    language="en",
    indices=[
        *_level_indices("cefr", "CEFR", CEFR),
        mean("noun_hypernymy", "mean number of concepts above a noun's commonest sense in WordNet"),
        mean("verb_hypernymy", "mean number of concepts above a verb's commonest sense in WordNet"),
    ],
    count=count_english_words,
)
CHINESE_WORDS = Family(
    name="hsk",
    title="Chinese word levels",
    note="Words are looked up as the list has them, whatever the parser's cuts. A free combination, such as 吃完, has "
    "the level of its hardest part, and any other unlisted compound is one level above that. Names are left out.",
    language="zh",
    indices=[
        *_level_indices("hsk", "HSK 3.0", HSK),
        mean("character_level", "mean HSK 3.0 level of characters"),
        *_level_indices("hsk2", "HSK 2.0", HSK2),
    ],
    count=count_chinese_words,
)
