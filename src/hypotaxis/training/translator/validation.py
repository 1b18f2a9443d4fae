"""Scores a translator on the development set."""

from collections.abc import Sequence
from statistics import fmean

import torch

from hypotaxis.core.language import Language, join_lines
from hypotaxis.metrics.faults.text_checks import is_looping
from hypotaxis.metrics.quality.scores import pooled_scores
from hypotaxis.parsing.networks.device import mixed_precision
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.chunking import unit_texts
from hypotaxis.tasks.translation.networks.base import Network
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, Pair, batches_by_size, short_enough
from hypotaxis.training.translator.loss import batch_loss

BATCH_PIECES = 1_500


@torch.no_grad()
def mean_loss(network: Network, pairs: EncodedPairs) -> float:
    """Returns the cross-entropy of a target piece, over the pairs that are short enough."""
    usable = short_enough(pairs.sizes)
    if not len(usable):
        return 0.0
    batches = batches_by_size(pairs.sizes, usable, BATCH_PIECES)
    with mixed_precision():
        total = sum(batch_loss(network, pairs.batch(indices), smoothing=0).item() for indices in batches)
    return total / int(pairs.sizes[usable, 1].sum())


def greedy_bleu(backend: Backend, pairs: Sequence[Pair]) -> float:
    """Returns BLEU by greedy search: the mean over the directions, if there are two."""
    scores = []
    for to in sorted({pair.to for pair in pairs}):
        sources, references, _ = zip(*(pair for pair in pairs if pair.to == to), strict=True)
        scores.append(pooled_scores(_translate_greedily(backend, sources, to), references, to)["bleu"])
    return fmean(scores)


def _translate_greedily(backend: Backend, sources: Sequence[str], to: Language) -> list[str]:
    """Works in `translate`'s units and retries as it does, since a few loops would sway BLEU more than learning."""
    units_by_source = [unit_texts(source) for source in sources]
    pending = list(dict.fromkeys(unit for units in units_by_source for unit in units))
    translations: dict[str, str] = {}
    for retry in False, True:
        if pending:
            beams = backend.candidates(pending, to, Search(beam=1, retry=retry))
            translations |= {unit: beam[0] for unit, beam in zip(pending, beams, strict=True)}
        pending = [unit for unit in pending if is_looping(unit, translations[unit])]
    return [join_lines(translations[unit] for unit in units) for units in units_by_source]
