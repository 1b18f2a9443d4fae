"""The hardest words of a text, by the CEFR or HSK word list and by their frequency in general text."""

from collections.abc import Sequence

from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.metrics.indices.lexical import estimated_zipf
from hypotaxis.tasks.grading.grades import HardWord
from hypotaxis.tasks.grading.listed_words import LEVEL_NAMES, ListedWord

MAX_HARD_WORDS = 10
MAX_EASY_LEVEL = 2  # words up to this level are never hard
MIN_EASY_ZIPF = 5  # nor are words this common
MAX_COUNTED_LEVEL = 6  # a higher level makes a word no harder
LEVELS_PER_ZIPF = 2  # so many levels weigh as much as being ten times rarer
_UNLISTED = "not listed"


def hardest_words(
    sentences: Sequence[Sentence], words: Sequence[Sequence[ListedWord]], language: Language
) -> list[HardWord]:
    """Returns the hard ones among each sentence's `words`: the hardest first, and each headword once."""
    hard_words: dict[str, HardWord] = {}
    ease = {}
    for sentence, sentence_words in zip(sentences, words, strict=True):
        for word in sentence_words:
            if word.is_name_or_number or word.estimated_level <= MAX_EASY_LEVEL or word.headword in hard_words:
                continue
            zipf = estimated_zipf(word.headword, language)
            if zipf < MIN_EASY_ZIPF:
                level = LEVEL_NAMES[language][word.level - 1] if word.level else _UNLISTED
                hard_words[word.headword] = HardWord(word=sentence.text[word.start : word.end], level=level)
                ease[word.headword] = zipf - min(word.estimated_level, MAX_COUNTED_LEVEL) / LEVELS_PER_ZIPF
    return [hard_words[headword] for headword in sorted(ease, key=ease.__getitem__)[:MAX_HARD_WORDS]]
