"""Guesses an unknown word's part of speech from its prefix or its suffix, whichever has the lower entropy.

The network guesses better, so this serves only as its baseline.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from hypotaxis.core.language import HAN
from hypotaxis.core.sentence import Sentence
from hypotaxis.evaluation.ratios import percent

MIN_AFFIX_WORDS = 2  # that have an affix; one word alone would have no entropy
_HAN_AFFIX_LENGTH = 1
_LATIN_AFFIX_LENGTH = 3


class UnknownWordScores(TypedDict):
    """The number of words that the training treebank lacks, and the percentage of them that are tagged correctly."""

    words: int
    model: float | None
    affixes: float | None


class _TaggedWord(NamedTuple):
    form: str
    gold_tag: str
    predicted_tag: str


def _affixes(word: str) -> tuple[str, str]:
    """Returns the prefix, and the suffix with a mark for a capitalised word: "Reading" gives "Rea-" and "A-ing"."""
    length = _HAN_AFFIX_LENGTH if HAN.search(word) else _LATIN_AFFIX_LENGTH
    case_mark = "A" if word[0].isupper() else ""
    return f"{word[:length]}-", f"{case_mark}-{word[-length:]}"


def entropy(tags: Counter[str]) -> float:
    """Returns the entropy of a distribution of tags, in bits."""
    total = tags.total()
    return -sum(count / total * math.log2(count / total) for count in tags.values())


class Guesser:
    """Tags a word by its affixes. It learns from a treebank's distinct pairs of word and tag, however frequent."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        pairs = (pair for sentence in sentences for pair in zip(sentence.words, sentence.upos, strict=True))
        self.vocabulary: set[str] = set()
        self._all_tags: Counter[str] = Counter()
        self._tags_by_affix: dict[str, Counter[str]] = defaultdict(Counter)
        for word, tag in dict.fromkeys(pairs):
            self.vocabulary.add(word)
            self._all_tags[tag] += 1
            for affix in _affixes(word):
                self._tags_by_affix[affix][tag] += 1

    def __call__(self, word: str) -> str:
        distributions = [self._tags_by_affix[affix] for affix in _affixes(word)]
        attested = [tags for tags in distributions if tags.total() >= MIN_AFFIX_WORDS]
        surest = min(attested, key=entropy, default=self._all_tags)
        ((tag, _),) = surest.most_common(1)
        return tag


def _matched_words(gold: Sentence, predicted: Sentence) -> Iterator[_TaggedWord]:
    """Yields the words that have the same bounds in both sentences."""
    predicted_spans = zip(predicted.starts, predicted.ends, strict=True)
    predicted_tags = dict(zip(predicted_spans, predicted.upos, strict=True))
    for form, start, end, gold_tag in zip(gold.words, gold.starts, gold.ends, gold.upos, strict=True):
        if (start, end) in predicted_tags:
            yield _TaggedWord(form, gold_tag, predicted_tags[start, end])


def unknown_words(
    training: Sequence[Sentence], gold: Sequence[Sentence], predicted: Sequence[Sentence]
) -> UnknownWordScores:
    """Scores the model's tags, and the guesses from affixes, on the words that the training treebank lacks."""
    guess = Guesser(training)
    matched = (word for pair in zip(gold, predicted, strict=True) for word in _matched_words(*pair))
    unknown = [word for word in matched if word.form not in guess.vocabulary]
    correct_by_model = sum(word.gold_tag == word.predicted_tag for word in unknown)
    correct_by_affixes = sum(word.gold_tag == guess(word.form) for word in unknown)
    return {
        "words": len(unknown),
        "model": percent(correct_by_model, len(unknown)),
        "affixes": percent(correct_by_affixes, len(unknown)),
    }
