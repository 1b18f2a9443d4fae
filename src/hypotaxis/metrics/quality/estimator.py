"""Estimates a translation's MQM score without a reference, and which of its words are wrong, added or omitted.

A small graph network reads the trees and links. Where a model has a fine-tuned encoder too, the two are averaged.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hypotaxis.alignment.aligner import Alignment
from hypotaxis.core.arrays import Array, sigmoid
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.column import Column
from hypotaxis.metrics.familiarity import Ngrams
from hypotaxis.metrics.indicators.groups import Grouped
from hypotaxis.metrics.measure import Measure
from hypotaxis.metrics.quality.pair_graph import PairGraph, pair_graph
from hypotaxis.metrics.quality.pair_pieces import ERROR, MAJOR, OMITTED, OUTPUTS, PENALTY, PairPieces

if TYPE_CHECKING:
    from tokenizers import Tokenizer

WORST_PENALTY = 25  # MQM's, for a translation that is none
HUNDREDTHS = 100  # estimates are added up in whole ones
MAX_PIECES = 512  # that the encoder reads. A longer pair has the small network's estimate alone.
NODES_AT_ONCE = 600  # whose states fit in the CPU's cache. A whole chunk takes twice as long a node.
ENCODER_WEIGHT = 0.6  # beside the small network; chosen on the development halves of WMT21 and TED

ESTIMATE = Measure(
    "estimate",
    "Estimated MQM score",
    "the score that a professional rater is expected to give a segment: 0 less 5 for each major error and 1 for each "
    "minor one",
    "estimate_sum",
    "estimate_divisor",
    digits=2,
)


class Estimate(NamedTuple):
    """What is expected of one pair. The arrays hold a probability for each token, which is 0 for punctuation."""

    penalty: float
    omitted: Array  # of the source's tokens
    added: Array  # of the translation's, as are the next two
    wrong: Array
    badly_wrong: Array


def _softplus(logits: Array) -> Array:
    return np.logaddexp(0, logits)


def _by_token(words: Words, by_word: Array) -> list[Array]:
    """Returns the rows of each side's tokens, with zeros for punctuation."""
    by_token = np.concatenate([by_word, np.zeros((1, OUTPUTS))])[words.index]
    return [by_token[start:end] for start, end in pairwise([*words.origins.tolist(), len(by_token)])]


@dataclass(frozen=True)
class PairEncoder:
    tokenizer: "Tokenizer"
    run: Callable[[Array], Array]  # from pieces [1, pieces] to logits [1, pieces, OUTPUTS]

    def averaged_with(self, estimate: Estimate, source: Side, translation: Side) -> Estimate:
        """Penalties are averaged as logarithms, as they were learned."""
        pieces = PairPieces.of(self.tokenizer, source.text, translation.text)
        if len(pieces.ids) > MAX_PIECES or not pieces.in_translation.any():
            return estimate
        [logits] = self.run(pieces.ids[None])
        log_penalties = np.log1p([_softplus(logits[:, PENALTY]).sum(), estimate.penalty])
        starts, _ = translation.spans
        first_pieces = pieces.ends[pieces.in_translation].searchsorted(starts, "right")
        probabilities = sigmoid(logits[pieces.in_translation]).take(first_pieces, 0, mode="clip")
        weights = ENCODER_WEIGHT * (estimate.wrong > 0)
        return estimate._replace(
            penalty=float(np.expm1(log_penalties @ [ENCODER_WEIGHT, 1 - ENCODER_WEIGHT])),
            wrong=weights * probabilities[:, ERROR] + (1 - weights) * estimate.wrong,
            badly_wrong=weights * probabilities[:, MAJOR] + (1 - weights) * estimate.badly_wrong,
        )


@dataclass(frozen=True)
class Estimator:
    run: Callable[[dict[str, Array]], Array]  # from a graph's nodes and neighbours to logits [words, OUTPUTS]
    ngrams: Ngrams
    encoder: PairEncoder | None = None

    def __call__(
        self,
        source: Column,
        translation: Column,
        alignments: Sequence[Alignment],
        groups: tuple[Grouped, Grouped] | None = None,
    ) -> list[Estimate | None]:
        """Returns an estimate for each pair that has words on both sides."""
        if not len(source.words) or not len(translation.words):
            return [None] * len(alignments)
        familiarities = source.familiarity(self.ngrams), translation.familiarity(self.ngrams)
        graph = pair_graph(source.words, translation.words, alignments, familiarities, groups)
        return list(self._estimates(graph, source, translation))

    def _estimates(self, graph: PairGraph, source: Column, translation: Column) -> Iterator[Estimate | None]:
        logits = np.empty((len(graph.nodes), OUTPUTS), np.float32)
        for nodes, neighbours in graph.parts(NODES_AT_ONCE):
            logits[nodes] = self.run({"nodes": graph.nodes[nodes], "neighbours": neighbours})
        penalties = np.bincount(graph.pairs, _softplus(logits[:, PENALTY]), len(source.sides)).tolist()
        source_rows = _by_token(source.words, sigmoid(logits[: graph.source_size]))
        target_rows = _by_token(translation.words, sigmoid(logits[graph.source_size :]))
        has_words = ((source.words.counts > 0) & (translation.words.counts > 0)).tolist()
        for pair, penalty in enumerate(penalties):
            if not has_words[pair]:
                yield None
                continue
            target = target_rows[pair].T
            estimate = Estimate(penalty, source_rows[pair][:, OMITTED], target[OMITTED], target[ERROR], target[MAJOR])
            if self.encoder:
                estimate = self.encoder.averaged_with(estimate, source.sides[pair], translation.sides[pair])
            yield estimate


def count_estimate(estimate: Estimate | None, source: Side, is_void: bool) -> dict[str, int]:
    """Returns the counts of one segment. Each sentence has the worst penalty at most, and has it if `is_void`."""
    worst = WORST_PENALTY * max(len(source.sentences), 1)
    if not estimate and not is_void:
        return dict.fromkeys(ESTIMATE.counts, 0)
    penalty = min(estimate.penalty, worst) if estimate and not is_void else worst
    return {ESTIMATE.numerator: -round(HUNDREDTHS * penalty), ESTIMATE.denominator: HUNDREDTHS}
