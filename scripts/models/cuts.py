"""Fits the model of where people split sentences."""

import logging
from collections.abc import Sequence

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from hypotaxis.core.arrays import Array, row_offsets
from hypotaxis.core.words import Words
from hypotaxis.evaluation.gold_splits import GoldSplit, splits_from_rewrites, splits_from_translations
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.recognition.units.cut_model import HASH_BITS, hashed_features, scored_positions
from hypotaxis.recognition.units.cuts import Cuts
from scripts.models import sources
from scripts.models.data import Pair
from scripts.models.job import Job
from scripts.models.parsed_pairs import parsed_pairs

log = logging.getLogger(__name__)

L2_PENALTY = 50
MAX_ITERATIONS = 300


def _targets(examples: Sequence[GoldSplit], words: Words, candidates: Array) -> Array:
    """Returns whether each candidate is cut. A cut that is a word off, as where `and` was dropped, is moved."""
    candidate_set = set(candidates.tolist())
    cuts = []
    for first_word, example in zip(row_offsets(words.counts)[:-1].tolist(), examples, strict=True):
        for place in example.cuts:
            cut = first_word + place
            nearby_candidates = [word for word in (cut, cut - 1, cut + 1) if word in candidate_set]
            cuts += nearby_candidates[:1]
    return np.isin(candidates, cuts)


def _fit(examples: Sequence[GoldSplit]) -> Array:
    words = Words.of([example.side for example in examples])
    cuts = Cuts(words)
    candidates = scored_positions(cuts)
    columns = hashed_features(cuts, candidates)  # [candidates, features]
    row_starts = np.arange(len(candidates) + 1) * columns.shape[1]
    shape = len(candidates), 1 << HASH_BITS
    features = csr_array((np.ones(columns.size), columns.ravel(), row_starts), shape)
    regression = LogisticRegression(C=1 / L2_PENALTY, fit_intercept=False, max_iter=MAX_ITERATIONS)
    return regression.fit(features, _targets(examples, words, candidates)).coef_[0]


def _is_split(pair: Pair) -> bool:
    chinese, english = pair
    return len(sentence_spans(english)) > 1 and len(sentence_spans(chinese)) == 1


def build(job: Job) -> None:
    model = job.model("fast")
    english: list[GoldSplit] = []
    for name, count in sources.ENGLISH_SPLITS.items():
        english += splits_from_rewrites(model.parser, job.data.lines(name)[: job.sample_size(count)])
    chinese: list[GoldSplit] = []
    for name, count in sources.CHINESE_CUT_PAIRS.items():
        chinese += splits_from_translations(model.aligner, *parsed_pairs(job, model, name, count))
    for name, count in sources.CHINESE_SPLIT_PAIRS.items():
        chinese += splits_from_translations(model.aligner, *parsed_pairs(job, model, name, count, _is_split))
    for language, examples in ("English", english), ("Chinese", chinese):
        cut_count = sum(len(example.cuts) for example in examples)
        log.info("%s %s sentences, with %s cuts", f"{len(examples):,}", language, f"{cut_count:,}")
    save_file({"weights": _fit([*english, *chinese]).astype(np.float16)}, job.target)
