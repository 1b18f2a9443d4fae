"""Pools what happened to each source sentence over all of its rated translations."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, chunks
from hypotaxis.core.words import Words
from hypotaxis.evaluation.ratings import LinkedCampaign, RatedPair, by_source
from hypotaxis.recognition.corpus import Labelled
from hypotaxis.recognition.spans import SHIFT_LAYER
from hypotaxis.tasks.labelling import label_sides

# Raters differ in severity, so each campaign's penalties are scaled to this mean for a source word.
PENALTY_PER_WORD = 0.15
FULL_WEIGHT_RATINGS = 8  # a sentence with fewer ratings counts for less
_CHUNK_PAIRS = 1_000


class PooledSentence(NamedTuple):
    """The two arrays have a value for each character, so that any parser's words fit them."""

    row: Labelled  # with the shifts of the most typical translation
    translations: int
    shifted: Array  # the share of them that shift it
    weight: float
    penalty: float  # the mean of the machine translations
    has_marks: bool
    hardness: Array  # the mean penalty of the errors that were carried to it


def _shift_mask(row: Labelled) -> Array:
    mask = np.zeros(len(row["text"]))
    for span in row["spans"]:
        if span["layer"] == SHIFT_LAYER:
            mask[span["start"] : span["end"]] = 1
    return mask


def _pool_source(
    campaign: LinkedCampaign, pairs: Sequence[RatedPair], labelled: Sequence[list[Labelled]]
) -> Iterator[PooledSentence]:
    """The segment's penalty is shared among its sentences, half by their errors and half by their lengths."""
    machines = [pair for pair in pairs if not pair.is_human]
    if not machines:
        return
    penalty = float(np.mean([pair.penalty for pair in machines]))
    hardness = np.mean([campaign.source_penalties(pair) for pair in machines], 0)
    shares = hardness + (hardness.mean() or 1)
    end = 0
    for rows in zip(*labelled, strict=True):
        start = pairs[0].source.index(rows[0]["text"], end)
        end = start + len(rows[0]["text"])
        masks = np.array([_shift_mask(row) for row in rows])
        yield PooledSentence(
            row=rows[abs(masks - masks.mean(0)).sum(1).argmin()],
            translations=len(rows),
            shifted=masks.mean(0),
            weight=min(sum(pair.raters for pair in machines) / FULL_WEIGHT_RATINGS, 1),
            penalty=penalty * shares[start:end].sum() / shares.sum(),
            has_marks=pairs[0].errors is not None,
            hardness=hardness[start:end],
        )


def pool_campaign(campaign: LinkedCampaign) -> list[PooledSentence]:
    pooled: list[PooledSentence] = []
    word_count = 0
    for groups in chunks(by_source(campaign.pairs), len, _CHUNK_PAIRS):
        sources, translations, links = campaign.columns(list(chain.from_iterable(groups)))
        labelled = iter(label_sides(sources, translations, Words.of(sources), Words.of(translations), links))
        for group in groups:
            pooled += _pool_source(campaign, group, list(islice(labelled, len(group))))
        word_count += len(Words.of([campaign.sides[group[0].source] for group in groups]))
    penalty_scale = PENALTY_PER_WORD * word_count / (sum(sentence.penalty for sentence in pooled) or 1)
    hardness_scale = PENALTY_PER_WORD * word_count / (sum(sentence.hardness.sum() for sentence in pooled) or 1)
    return [
        sentence._replace(penalty=sentence.penalty * penalty_scale, hardness=sentence.hardness * hardness_scale)
        for sentence in pooled
    ]
