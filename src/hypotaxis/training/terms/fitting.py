"""Learns from a list of the terms in some texts which candidates are terms."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import Stream
from hypotaxis.tasks.terminology.corpus import extractions_by_language
from hypotaxis.tasks.terminology.evidence import Evidence
from hypotaxis.tasks.terminology.extractor import Extractor
from hypotaxis.tasks.terminology.ranking import BIAS, DEFAULT_WEIGHTS, Weights, candidate_kinds
from hypotaxis.training.runs import short_run

log = logging.getLogger(__name__)
MIN_LISTED_CANDIDATES = 20  # in a language, for its weights to be learned
PRIOR_STRENGTH = 5  # the penalty on the squared distance from the default weights


def train_extractor(terms: Sequence[str], streams: Sequence[Stream], model: Model, folder: Path) -> None:
    """Writes a folder with the list, and with weights for each language in which the texts have enough of its terms."""
    with short_run(folder):
        weights: dict[Language, Weights] = {}
        for extraction in extractions_by_language(streams, Extractor()):
            is_term = extraction.spelt_as(terms)
            if is_term.sum() >= MIN_LISTED_CANDIDATES:
                log.info("%s of %s candidates are on the list", f"{is_term.sum():,}", f"{len(is_term):,}")
                weights[extraction.tokens.language] = fit_weights(extraction.evidence, is_term)
        if not weights:
            raise InputError(
                f"The texts have fewer than {MIN_LISTED_CANDIDATES} of the list's terms. "
                "Give the texts that they come from."
            )
        Extractor(weights, terms).save(folder, model.signature())


def fit_weights(evidence: Evidence, is_term: Array) -> Weights:
    """Fits a logistic regression for each kind of candidate.

    It is drawn towards the default weights, so that a short list changes them little. scikit-learn's can be drawn only
    towards 0.
    """
    names = [BIAS, *evidence]
    features = np.column_stack([np.ones(len(is_term)), *evidence.values()])
    kinds = candidate_kinds(evidence)
    weights = {}
    for kind, defaults in DEFAULT_WEIGHTS.items():
        prior = np.array([defaults.get(name, 0.0) for name in names])
        of_kind = kinds == kind
        solution = minimize(_loss, prior, (features[of_kind], is_term[of_kind], prior), jac=True, method="L-BFGS-B")
        weights[kind] = dict(zip(names, solution.x.round(4).tolist(), strict=True))
    return weights


def _loss(weights: Array, features: Array, gold: Array, prior: Array) -> tuple[float, Array]:
    """Returns the penalised cross-entropy and its gradient."""
    logits = features @ weights
    shift = weights - prior
    loss = (np.logaddexp(0, logits) - gold * logits).sum() + PRIOR_STRENGTH * shift @ shift
    gradient = features.T @ (expit(logits) - gold) + 2 * PRIOR_STRENGTH * shift
    return loss, gradient
