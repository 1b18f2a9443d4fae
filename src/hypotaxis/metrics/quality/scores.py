"""BLEU and chrF by sacreBLEU (Post 2018), as counts that add up over segments.

sacreBLEU offers its counts only through private methods. A test holds our use of them to its public scores.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.core.records import MeasureValues
from hypotaxis.metrics.measure import REFERENCE, Counts, Declaration

TOKENIZERS = {"zh": "zh", "en": "13a"}
_BLEU_ORDERS = range(1, 5)  # sacreBLEU's default lengths of n-grams
_CHRF_ORDERS = range(1, 7)


@cache
def _metric(key: str, language: Language = "en", sentence: bool = False) -> Any:
    import sacrebleu

    if key == "chrf":
        return sacrebleu.CHRF()
    return sacrebleu.BLEU(tokenize=TOKENIZERS[language], force=True, effective_order=sentence)


@dataclass(frozen=True)
class Score(Declaration):
    """A score against references. `counts` names sacreBLEU's statistics, in sacreBLEU's order."""

    counts: tuple[str, ...]

    def value(self, counts: Mapping[str, int], sentence: bool = False) -> float | None:
        """Returns None where there is no reference. With `sentence`, BLEU uses only the n-gram orders that occur."""
        statistics = [counts[name] for name in self.counts]
        reference_length = statistics[1]
        if not reference_length:
            return None
        return _metric(self.key, sentence=sentence)._compute_score_from_stats(statistics).score

    def of(self, rows: Array) -> Array:
        return np.array([self.value(dict(zip(self.counts, row, strict=True))) for row in rows.tolist()], float)


BLEU = Score(
    "bleu",
    "BLEU",
    "word n-grams shared with the references, from 0 to 100",
    counts=(
        "bleu_length",
        "bleu_reference_length",
        *(f"bleu_matched_{order}" for order in _BLEU_ORDERS),
        *(f"bleu_grams_{order}" for order in _BLEU_ORDERS),
    ),
    digits=1,
    needs=REFERENCE,
)
CHRF = Score(
    "chrf",
    "chrF",
    "character n-grams shared with the references, from 0 to 100",
    counts=tuple(f"chrf_{kind}_{order}" for order in _CHRF_ORDERS for kind in ("grams", "reference_grams", "matched")),
    digits=1,
    needs=REFERENCE,
)
SCORES = BLEU, CHRF


def count_scores(
    outputs: Sequence[Sequence[str]], references: Sequence[Sequence[str]], language: Language
) -> list[Counts]:
    """Returns the counts of all scores for each system's output. Each output or reference has a line a segment."""
    counts_by_output: list[Counts] = [{} for _ in outputs]
    for score in SCORES:
        metric = _metric(score.key, language)
        reference_ngrams = metric._cache_references(references)
        for counts, output in zip(counts_by_output, outputs, strict=True):
            hypotheses = map(metric._preprocess_segment, output)
            statistics = list(map(metric._compute_segment_statistics, hypotheses, reference_ngrams))
            counts.update(zip(score.counts, np.array(statistics, np.int64).T, strict=True))
    return counts_by_output


def sentence_scores(counts: Mapping[str, int]) -> MeasureValues:
    """Returns BLEU and chrF of one segment."""
    return {score.key: score.value(counts, sentence=True) for score in SCORES}


def pooled_scores(outputs: Sequence[str], references: Sequence[str], language: Language) -> dict[str, float]:
    """Returns corpus BLEU and chrF of one system's lines against one reference's."""
    (counts,) = count_scores([outputs], [references], language)
    totals = {name: int(column.sum()) for name, column in counts.items()}
    return {score.key: score.value(totals) or 0 for score in SCORES}


def scores_signature(references: int, language: Language) -> str:
    """Returns the settings that change the scores, for this number of references."""
    import sacrebleu

    return f"nrefs={references},tok={TOKENIZERS[language]},smooth=exp,chrF2,sacreBLEU={sacrebleu.__version__}"
