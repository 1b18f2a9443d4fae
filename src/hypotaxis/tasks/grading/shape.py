"""The family of indices that only graders use: a text's length, its punctuation and the shape of its trees."""

import numpy as np

from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indicators.complexity import COMPLEXITY, count_complexity
from hypotaxis.metrics.indices.family import Family, Formula, ratio
from hypotaxis.metrics.indices.lexical import frequencies, vocabulary
from hypotaxis.metrics.measure import Counts

_ZIPF_LIMITS = 3, 4, 5, 9  # every word is under the last
_ZIPF_CEILING = 8  # rarity is counted down from this
_HUNDREDTHS = 100  # counts are integers, so rarity is stored in these
_MARKS = {"commas": ",，、", "semicolons": ";；:：", "dashes": "–—(（", "questions": "?？!！", "quotes": '"“「'}


def _count_shape(trees: Trees) -> Counts:
    words = trees.words
    zipf = frequencies(trees)
    in_vocabulary = vocabulary(trees)
    counts = count_complexity(words)

    _, form_ids = np.unique(trees.forms, return_inverse=True)
    _, firsts = np.unique((words.side * len(form_ids) + form_ids)[in_vocabulary], return_index=True)
    first_uses = np.flatnonzero(in_vocabulary)[firsts]  # of each form on each side
    for limit in _ZIPF_LIMITS:
        counts[f"types_{limit}"] = 1 + words.total(zipf[first_uses] < limit, first_uses)

    texts = [words.sentences[sentence].text for sentence in words.sentence[words.firsts]]
    for name, marks in _MARKS.items():
        counts[name] = words.total(np.array([sum(map(text.count, marks)) for text in texts]), words.firsts)

    top_rarity = np.zeros(len(words.counts))
    np.maximum.at(top_rarity, words.side, (_ZIPF_CEILING - zipf) * in_vocabulary)
    counts["rarest"] = (_HUNDREDTHS * top_rarity).astype(np.int64)
    return counts


def _logarithm(key: str, meaning: str, count: str) -> Formula:
    return Formula(key, key, f"logarithm of {meaning}", (count,), np.log)


SHAPE = Family(
    "shape",
    "Length, marks and shape of trees",
    "",
    None,
    [
        _logarithm("log_words", "the number of words", "words"),
        _logarithm("log_sentences", "the number of sentences", "sentences"),
        *(
            _logarithm(f"log_types_{limit}", f"1 + distinct words under {limit} on the Zipf scale", f"types_{limit}")
            for limit in _ZIPF_LIMITS
        ),
        Formula(
            "rarest_word",
            "rarest_word",
            "the rarest word's Zipf value",
            ("rarest",),
            lambda rarity: _ZIPF_CEILING - rarity / _HUNDREDTHS,
        ),
        *(ratio(name, f"the marks {marks} ÷ words", name, "words") for name, marks in _MARKS.items()),
        *COMPLEXITY,
    ],
    _count_shape,
)
