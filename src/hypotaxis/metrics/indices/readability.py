"""The classic readability formulas of English."""

from functools import lru_cache

import numpy as np
import regex

from hypotaxis.core.arrays import Array, lengths
from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indices.family import Family, Formula
from hypotaxis.metrics.measure import Counts

MIN_LONG_WORD_SYLLABLES = 3  # as SMOG defines it
_CLITICS = "n't 's 'm 're 've 'll 'd '".split()  # tokens that belong to the word before them
_SYLLABLE_NUCLEUS = regex.compile(
    r"""(?<=[^cglnstaeiou]) i (?=[aou])    # sounded apart in radio, but not in station
      | [aeiouy]+""",
    regex.VERBOSE,
)
_SILENT_ENDING = regex.compile(
    r"""(?<=[aeiouy].*) (?:
        (?<! [^aeiouy]l | [aeiou] ) e           # make, but not table
      | (?<! [tdaeiou] ) ed                     # jumped, but not wanted
      | (?<! [^aeiouy]l | [cghsxzaeiou] ) es    # makes, but not boxes
    ) $""",
    regex.VERBOSE,
)


@lru_cache(1 << 15)
def syllables(word: str) -> int:
    """Estimates the number of syllables from a word's spelling in lower case."""
    sounded = _SILENT_ENDING.sub("", word)
    return max(len(_SYLLABLE_NUCLEUS.findall(sounded)), 1)


def count_readability(trees: Trees) -> Counts:
    total = trees.words.total
    is_word = ~trees.spelt(_CLITICS)
    syllable_counts = np.where(is_word, np.fromiter(map(syllables, trees.forms), int), 0)
    return {
        "spelt_syllables": total(syllable_counts),
        "spelt_long": total(syllable_counts >= MIN_LONG_WORD_SYLLABLES),
        "spelt_letters": total(lengths(trees.forms)),
        "spelt_words": total(is_word),
        "spelt_sentences": total(trees.opening),
    }


def _linear_formula(
    key: str, title: str, unit: str, sentence_weight: float, word_weight: float, intercept: float
) -> Formula:
    """Declares a weighted sum of the length of sentences in words, and of words in `unit`s."""

    def score(units: Array, words: Array, sentences: Array) -> Array:
        return sentence_weight * words / sentences + word_weight * units / words + intercept

    meaning = f"{sentence_weight} × words ÷ sentences + {word_weight} × {unit} ÷ words + {intercept}"
    meaning = meaning.replace("+ -", "− ").replace("-", "−")
    return Formula(key, title, meaning, (f"spelt_{unit}", "spelt_words", "spelt_sentences"), score, divisors=2)


def _smog(long_words: Array, sentences: Array) -> Array:
    return 1.043 * (30 * long_words / sentences) ** 0.5 + 3.1291


READABILITY = Family(
    name="readability",
    title="Readability formulas",
    note="Syllables are estimated from spelling. A contraction is one word.",
    language="en",
    indices=[
        _linear_formula("flesch", "Flesch reading ease", "syllables", -1.015, -84.6, 206.835),
        _linear_formula("flesch_kincaid", "Flesch-Kincaid grade", "syllables", 0.39, 11.8, -15.59),
        _linear_formula("ari", "Automated readability index", "letters", 0.5, 4.71, -21.43),
        Formula(
            "smog",
            "SMOG",
            "1.043 × √(30 × words of three syllables or more ÷ sentences) + 3.1291",
            ("spelt_long", "spelt_sentences"),
            _smog,
        ),
    ],
    count=count_readability,
)
