"""The classic readability formulas of English."""

from functools import lru_cache

import numpy as np
import regex

from hypotaxis.core.arrays import lengths
from hypotaxis.metrics.indices.family import Family, Formula
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts

_VOWELS = regex.compile(r"(?<=[^cglnstaeiou])i(?=[aou])|[aeiouy]+")
_SILENT = regex.compile(
    r"(?<=[aeiouy].*)(?:(?<![^aeiouy]l|[aeiou])e|(?<![tdaeiou])ed|(?<![^aeiouy]l|[cghsxzaeiou])es)$"
)


@lru_cache(1 << 15)
def syllables(word: str) -> int:
    """An estimate from the spelling."""
    return max(len(_VOWELS.findall(_SILENT.sub("", word))), 1)


def count_readability(trees: Trees) -> Counts:
    whole, total = ~trees.spelt("n't 's 'm 're 've 'll 'd '".split()), trees.words.total
    sizes = np.fromiter(map(syllables, trees.forms), int) * whole
    found = {"syllables": sizes, "long": sizes > 2, "letters": lengths(trees.forms), "words": whole}
    return {f"spelt_{name}": total(own) for name, own in (found | {"sentences": trees.opening}).items()}


def _formula(key: str, title: str, part: str, a: float, b: float, c: float) -> Formula:
    meaning = f"{a} × words ÷ sentences + {b} × {part} ÷ words + {c}".replace("+ -", "− ").replace("-", "−")
    counts = f"spelt_{part}", "spelt_words", "spelt_sentences"
    return Formula(key, title, meaning, counts, lambda own, words, ends: a * words / ends + b * own / words + c, 2)


READABILITY = Family(
    "readability",
    "Readability formulas",
    "Syllables are estimated from spelling. A contraction is one word.",
    "en",
    [
        _formula("flesch", "Flesch reading ease", "syllables", -1.015, -84.6, 206.835),
        _formula("flesch_kincaid", "Flesch-Kincaid grade", "syllables", 0.39, 11.8, -15.59),
        _formula("ari", "Automated readability index", "letters", 0.5, 4.71, -21.43),
        Formula(
            "smog",
            "SMOG",
            "1.043 × √(30 × words of three syllables or more ÷ sentences) + 3.1291",
            ("spelt_long", "spelt_sentences"),
            lambda long, sentences: 1.043 * (30 * long / sentences) ** 0.5 + 3.1291,
        ),
    ],
    count_readability,
)
