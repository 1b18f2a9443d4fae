"""Fits the model of where people split sentences."""

import logging
from collections.abc import Sequence

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_array, hstack, vstack
from sklearn.linear_model import LogisticRegression

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.core.words import Words
from hypotaxis.evaluation.gold_splits import (
    GoldSplit,
    splits_from_rewrites,
    splits_from_translations,
    splits_from_units,
)
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.recognition.units.cut_model import HASH_BITS, hashed_features, scored_positions
from hypotaxis.recognition.units.cuts import Cuts
from scripts.models import sources
from scripts.models.chinese_trees import segmented_documents
from scripts.models.data import Pair
from scripts.models.job import Job
from scripts.models.parsed_pairs import parsed_pairs

log = logging.getLogger(__name__)

L2_PENALTY = 50
INTERCEPT_SCALE = 10.0  # so that the penalty hardly holds an intercept back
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


def _design(examples: Sequence[GoldSplit]) -> tuple[csr_array, Array]:
    """Returns the features of each candidate, and whether it is cut."""
    words = Words.of([example.side for example in examples])
    cuts = Cuts(words)
    candidates = scored_positions(cuts)
    columns = hashed_features(cuts, candidates)  # [candidates, features]
    row_starts = np.arange(len(candidates) + 1) * columns.shape[1]
    shape = len(candidates), 1 << HASH_BITS
    features = csr_array((np.ones(columns.size), columns.ravel(), row_starts), shape)
    return features, _targets(examples, words, candidates)


def _fit(main: Sequence[GoldSplit], auxiliary: Sequence[Sequence[GoldSplit]]) -> Array:
    """Each auxiliary set is cut at a rate of its own, so it gets an intercept, which is not shipped."""
    features, targets = zip(*map(_design, [main, *filter(None, auxiliary)]), strict=True)
    set_of_row = row_indices(lengths(targets))
    intercepts = INTERCEPT_SCALE * (set_of_row[:, None] == np.arange(1, len(targets)))
    regression = LogisticRegression(C=1 / L2_PENALTY, fit_intercept=False, max_iter=MAX_ITERATIONS)
    regression.fit(hstack([vstack(features), csr_array(intercepts)], "csr"), np.concatenate(targets))
    return regression.coef_[0][: 1 << HASH_BITS]


def _is_split(pair: Pair) -> bool:
    chinese, english = pair
    return len(sentence_spans(english)) > 1 and len(sentence_spans(chinese)) == 1


def _log(name: str, examples: Sequence[GoldSplit]) -> None:
    cut_count = sum(len(example.cuts) for example in examples)
    log.info("%s: %s sentences, with %s cuts", name, f"{len(examples):,}", f"{cut_count:,}")


def build(job: Job) -> None:
    model = job.model("fast")
    main: list[GoldSplit] = []
    auxiliary: dict[str, list[GoldSplit]] = {"clause units": []}
    for name, count in sources.ENGLISH_SPLITS.items():
        main += splits_from_rewrites(model.parser, job.data.lines(name)[: job.sample_size(count)])
    for name, count in sources.CHINESE_CUT_PAIRS.items():
        examples = splits_from_translations(model.aligner, *parsed_pairs(job, model, name, count))
        main += [example for example in examples if not example.cuts]
    for name, count in sources.CHINESE_SPLIT_PAIRS.items():
        group = main if name in sources.CHINESE_CUT_PAIRS else auxiliary.setdefault(name, [])
        group += splits_from_translations(model.aligner, *parsed_pairs(job, model, name, count, _is_split))
    documents = segmented_documents(job.data)
    for document in documents[: job.scaled(len(documents))]:
        auxiliary["clause units"] += splits_from_units(model.parser, document["sentences"], document["units"])
    for name, group in {"Wikipedia and news": main, **auxiliary}.items():
        _log(name, group)
    save_file({"weights": _fit(main, list(auxiliary.values())).astype(np.float16)}, job.target)
