"""BLEU and chrF by sacreBLEU, as counts that add up over segments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.metrics.measure import Counts

TOKENIZERS = {"zh": "zh", "en": "13a"}


@cache
def _metric(key: str, language: Language = "en", sentence: bool = False) -> Any:
    import sacrebleu

    if key == "chrf":
        return sacrebleu.CHRF()
    return sacrebleu.BLEU(tokenize=TOKENIZERS[language], force=True, effective_order=sentence)


@dataclass(frozen=True)
class Score:
    """Like a `Measure`, with sacreBLEU's counts in sacreBLEU's order."""

    key: str
    title: str
    meaning: str
    counts: tuple[str, ...]

    def value(self, counts: Mapping[str, int], sentence: bool = False) -> float | None:
        """None where there is no reference. For one segment, BLEU uses only the orders of n-grams that it has."""
        own = [counts[name] for name in self.counts]
        return _metric(self.key, sentence=sentence)._compute_score_from_stats(own).score if own[1] else None

    def of(self, rows: Array) -> Array:
        return np.array([self.value(dict(zip(self.counts, row, strict=True))) for row in rows.tolist()], float)


_BLEU = "length", "reference_length", *(f"{kind}_{order}" for kind in ("matched", "grams") for order in range(1, 5))
_CHRF = (f"{kind}_{order}" for order in range(1, 7) for kind in ("grams", "reference_grams", "matched"))
SCORES = (
    Score(
        "bleu", "BLEU", "word n-grams shared with the references, from 0 to 100", tuple(f"bleu_{own}" for own in _BLEU)
    ),
    Score(
        "chrf",
        "chrF",
        "character n-grams shared with the references, from 0 to 100",
        tuple(f"chrf_{own}" for own in _CHRF),
    ),
)


def count_scores(
    outputs: Sequence[Sequence[str]], references: Sequence[Sequence[str]], language: Language
) -> list[Counts]:
    """For each output. sacreBLEU offers its counts only through private methods; a test holds them to its scores."""
    found: list[Counts] = [{} for _ in outputs]
    for score in SCORES:
        metric = _metric(score.key, language)
        prepared = metric._cache_references(references)
        for counts, output in zip(found, outputs, strict=True):
            rows = map(metric._compute_segment_statistics, map(metric._preprocess_segment, output), prepared)
            counts |= dict(zip(score.counts, np.array(list(rows), np.int64).T, strict=True))
    return found


def pooled_scores(outputs: Sequence[str], references: Sequence[str], language: Language) -> dict[str, float]:
    (counts,) = count_scores([outputs], [references], language)
    return {own.key: own.value({name: int(counts[name].sum()) for name in own.counts}) or 0 for own in SCORES}


def scores_signature(references: int, language: Language) -> str:
    import sacrebleu

    return f"nrefs={references},tok={TOKENIZERS[language]},smooth=exp,chrF2,sacreBLEU={sacrebleu.__version__}"
