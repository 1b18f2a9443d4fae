"""Tells omitted, added and misaligned content from a free translation, by what is left without links.

A network of a few hundred weights judges. scripts/flags.py fits it to translations with seeded faults.
"""

import json
from functools import cache

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.metrics.indicators.groups import Grouped

KINDS = "omitted", "added", "misaligned"
WEIGHTS = SHIPPED / "flags.json"


def _longest_gap(side: Grouped) -> Array:
    """For each segment, the stretch in which unlinked words most outweigh linked ones, and by how much."""
    words = side.words
    steps = np.where(side.group < 0, 4 + 6 * words.content, -7 - 13 * words.content)
    sums = steps.cumsum() - (words.side << 32)  # so that no stretch reaches back into another segment
    longest = np.zeros(len(words.counts), np.int64)
    np.maximum.at(longest, words.side, sums - np.minimum.accumulate(sums - steps))
    return longest / 10


def _side(side: Grouped) -> list[Array]:
    words, linked = side.words, side.group >= 0
    content, nouns = words.total(words.content), words.tagged("NOUN", "PROPN", "NUM")
    return [
        (content - side.linked_content()) / (content + 3),
        words.total(nouns & ~linked) / (words.total(nouns) + 3),
        words.total(~linked & ~words.content) / (words.counts + 4),
        _longest_gap(side) / (content + 3),
        np.log(words.counts + 3) / 4,
        np.log(words.total((words.ends - words.starts) * (1 + 2 * words.chinese)) + 12) / 4,
        np.log(words.total(np.diff(words.commas, prepend=0) * (np.diff(words.side, prepend=-1) == 0)) + 2) / 2,
        np.log(words.total(words.heads < 0) + 1),
    ]


def evidence(ours: Grouped, theirs: Grouped) -> Array:
    """A row a segment."""
    source, translation, words = _side(ours), _side(theirs), ours.words
    groups = words.total(np.ones(len(ours.tops)), ours.tops)
    both = [ours.kept_arcs(theirs) / (groups + 3), words.total(words.chinese) / words.counts.clip(1)]
    return np.column_stack([*source, *translation, *(4 * (translation[at] - source[at]) for at in (4, 5)), *both])


@cache
def _weights() -> dict[str, Array]:
    return {name: np.array(rows) for name, rows in json.loads(WEIGHTS.read_bytes()).items()}


def chances(rows: Array, weights: dict[str, Array]) -> Array:
    """[segments, KINDS]; what is left of 1 is the chance of no fault."""
    hidden = np.tanh(np.einsum("si,ih->sh", rows, weights["inner"]) + weights["inner_bias"])
    odds = np.exp(np.einsum("sh,hk->sk", hidden, weights["outer"]) + weights["outer_bias"])
    return odds[:, 1:] / odds.sum(1, keepdims=True)


def content_faults(ours: Grouped, theirs: Grouped) -> list[str | None]:
    found = chances(evidence(ours, theirs), _weights())
    return [
        KINDS[kind] if sure else None
        for kind, sure in zip(found.argmax(1), found.sum(1) > _weights()["threshold"], strict=True)
    ]
