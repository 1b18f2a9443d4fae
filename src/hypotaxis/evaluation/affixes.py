"""Guesses an unknown word's part of speech from its prefix or its suffix, whichever has the lower entropy.

The network guesses better, so this serves only as the measure of that.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from hypotaxis.core.language import HAN
from hypotaxis.core.sentence import Sentence

LEAST_WORDS = 2  # that have an affix; one word alone would have no entropy


def _affixes(word: str) -> list[str]:
    """One Han character, or three letters and the case."""
    size, case = 1 if HAN.search(word) else 3, "A" * word[0].isupper()
    return [f"{word[:size]}-", f"{case}-{word[-size:]}"]


def entropy(tags: Counter[str]) -> float:
    return -sum(count / tags.total() * math.log2(count / tags.total()) for count in tags.values())


class Guesser:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        tagged = dict.fromkeys(pair for own in sentences for pair in zip(own.words, own.upos, strict=True))
        self.known, self.usual = {word for word, _ in tagged}, Counter(tag for _, tag in tagged)
        self.tags: dict[str, Counter[str]] = defaultdict(Counter)
        for word, tag in tagged:
            for affix in _affixes(word):
                self.tags[affix][tag] += 1

    def __call__(self, word: str) -> str:
        seen = [own for affix in _affixes(word) if (own := self.tags[affix]).total() >= LEAST_WORDS]
        return min(seen, key=entropy, default=self.usual).most_common(1)[0][0]


def _shared(gold: Sentence, found: Sentence) -> Iterator[tuple[str, str, str]]:
    """Each word that both have, with both tags."""
    tags = dict(zip(zip(found.starts, found.ends, strict=True), found.upos, strict=True))
    for word, span, tag in zip(gold.words, zip(gold.starts, gold.ends, strict=True), gold.upos, strict=True):
        if span in tags:
            yield word, tag, tags[span]


def unknown_words(training: Sequence[Sentence], gold: Sequence[Sentence], found: Sequence[Sentence]) -> dict[str, Any]:
    guess = Guesser(training)
    rows = [row for pair in zip(gold, found, strict=True) for row in _shared(*pair) if row[0] not in guess.known]
    right = {
        "model": sum(tag == own for _, tag, own in rows),
        "affixes": sum(tag == guess(word) for word, tag, _ in rows),
    }
    return {"words": len(rows)} | {key: 100 * count / len(rows) if rows else None for key, count in right.items()}
