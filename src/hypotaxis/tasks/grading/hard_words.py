"""The hardest words of a text, by the CEFR or HSK word list and by their frequency in general text."""

import numpy as np

from hypotaxis.core.language import Language
from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indices.lexical import CEFR, HSK, cefr_levels, frequencies, hsk_levels, vocabulary
from hypotaxis.metrics.indices.tables import look_up_table
from hypotaxis.tasks.grading.grades import HardWord

MAX_HARD_WORDS = 10
MAX_EASY_LEVEL = 2  # words up to this level are never hard
MIN_EASY_ZIPF = 5  # nor are words this common
MAX_COUNTED_LEVEL = 6  # a higher level makes a word no harder
LEVELS_PER_ZIPF = 2  # so many levels weigh as much as being ten times rarer
_UNLISTED = "not listed"


def hardest_words(trees: Trees, language: Language) -> list[list[HardWord]]:
    """Returns the hard words of each side, the hardest first, and each lemma once."""
    if language == "en":
        levels = cefr_levels(trees).astype(int)
        level_names = [*CEFR, _UNLISTED]
        listed_levels = levels
    else:
        levels = hsk_levels(trees).astype(int)
        level_names = [*(f"HSK {level}" for level in HSK), _UNLISTED]
        is_unlisted = np.isnan(look_up_table("hsk", trees.forms))  # such a word's level is only an estimate
        listed_levels = np.where(is_unlisted, len(level_names), levels)

    zipf = frequencies(trees)
    hard = np.flatnonzero(vocabulary(trees) & (levels > MAX_EASY_LEVEL) & (zipf < MIN_EASY_ZIPF))
    ease = zipf - levels.clip(max=MAX_COUNTED_LEVEL) / LEVELS_PER_ZIPF
    by_side: list[dict[str, HardWord]] = [{} for _ in trees.words.counts]
    for word in hard[np.argsort(ease[hard], kind="stable")].tolist():
        by_lemma = by_side[trees.words.side[word]]
        if len(by_lemma) < MAX_HARD_WORDS:
            hard_word = HardWord(word=trees.words.forms[word], level=level_names[listed_levels[word] - 1])
            by_lemma.setdefault(trees.lemmas[word], hard_word)
    return [list(by_lemma.values()) for by_lemma in by_side]
