"""Fits the model of where people split sentences: python scripts/cuts.py DATA"""

import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from cutting import GoldSplit, chinese, english
from data import Data

from hypotaxis.core.arrays import row_offsets
from hypotaxis.core.words import Words
from hypotaxis.recognition.units.cut_model import HASH_BITS, WEIGHTS, hashed_features, scored_positions
from hypotaxis.recognition.units.cuts import Cuts

CHINESE = "wmt17", "wmt18", "wmt19-zhen"
PENALTY = 50


def fitted(splits: list[GoldSplit], penalty: float = PENALTY) -> np.ndarray:
    """An English cut may be a word off, as where a conjunction is dropped: it goes to the nearest place."""
    cuts = Cuts(words := Words.of([side for side, _ in splits]))
    at, right = scored_positions(cuts), np.zeros(len(words) + 2, bool)
    allowed = np.isin(np.arange(len(right)), at)
    for start, (_, places) in zip(row_offsets(words.counts), splits, strict=False):
        for place in start + np.array(places, int):
            right[next((own for own in (place, place - 1, place + 1) if allowed[own]), -1)] = True
    slots = hashed_features(cuts, at)
    rows = csr_array(
        (np.ones(slots.size), slots.ravel(), np.arange(len(at) + 1) * slots.shape[1]), (len(at), 1 << HASH_BITS)
    )
    return LogisticRegression(C=1 / penalty, fit_intercept=False, max_iter=300).fit(rows, right[at]).coef_[0]


if __name__ == "__main__":
    data = Data(Path(sys.argv[1]))
    splits = [*english(data, "wikisplit-dev"), *(own for name in CHINESE for own in chinese(data, f"test/{name}"))]
    WEIGHTS.write_bytes(save({"weights": fitted(splits).astype(np.float16)}))
    print(f"{len(splits):,} sentences")
