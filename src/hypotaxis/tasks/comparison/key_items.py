"""The words, n-grams and tag sequences that are commoner in a group than in the others together.

They are ranked by log-likelihood (Rayson and Garside 2000) and sized by log ratio (Hardie 2014). Log-likelihood takes
every token for independent, so the name of one story's hero is highly key by it. Hence an item must be spread over
its group, and its p comes from the same test over documents as that of a measure.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.results.system_words import UNSEEN_COUNT, log_likelihood
from hypotaxis.tasks.comparison.group import Group
from hypotaxis.tasks.comparison.statistics import contrast, estimate
from hypotaxis.tasks.comparison.summary import KeyItem
from hypotaxis.tasks.comparison.vocabulary import KIND_TITLES, Kind, Vocabulary

MAX_KEY_ITEMS = 50  # of each kind, for each group
MIN_COUNT = 3  # in its group
MAX_PART_SHARE = 0.5  # of an item's occurrences, in any one part of its group
MIN_LOG_LIKELIHOOD = 3.84  # the customary threshold: chi-squared at 5%
MILLION = 1_000_000


class _Text(NamedTuple):
    """The items of one kind in some parts."""

    kind: Kind
    parts: Sequence[Vocabulary]

    @property
    def size(self) -> int:
        return sum(part.sizes[self.kind] for part in self.parts)

    def totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for part in self.parts:
            totals.update(part.counts[self.kind])
        return totals

    def rows(self, item: str) -> Array:
        """Returns the item's count in each part, beside the part's size."""
        return np.array([(part.counts[self.kind].get(item, 0), part.sizes[self.kind]) for part in self.parts], float)


def _rate(rows: Array) -> Array:
    return rows[:, 0] / rows[:, 1]


def _p_over_parts(rows: Array, other_rows: Array) -> float | None:
    inside = estimate(_rate, rows, np.arange(len(rows)))
    outside = estimate(_rate, other_rows, len(rows) + np.arange(len(other_rows)))
    return contrast(inside, outside).p if inside and outside else None


def _key_items(name: str, text: _Text, others: _Text, all_totals: Counter[str], tests: int) -> Iterator[KeyItem]:
    size = text.size
    other_size = others.size
    if not (size and other_size):
        return
    totals = text.totals()
    items = sorted(item for item, count in totals.items() if count >= MIN_COUNT)
    counts = np.array([totals[item] for item in items], float)
    other_counts = np.array([all_totals[item] for item in items], float) - counts
    scores = log_likelihood(counts, size, other_counts, other_size) * (counts / size > other_counts / other_size)

    listed = 0
    for position in np.argsort(-scores, kind="stable"):
        if scores[position] < MIN_LOG_LIKELIHOOD or listed == MAX_KEY_ITEMS:
            return
        item = items[position]
        count = int(counts[position])
        other_count = int(other_counts[position])
        rows = text.rows(item)
        if rows[:, 0].max() > MAX_PART_SHARE * count:
            continue
        p = _p_over_parts(rows, others.rows(item))
        listed += 1
        yield KeyItem(
            group=name,
            kind=text.kind,
            item=item,
            count=count,
            count_elsewhere=other_count,
            per_million=MILLION * count / size,
            per_million_elsewhere=MILLION * other_count / other_size,
            log_likelihood=float(scores[position]),
            log_ratio=math.log2(count / size / ((other_count or UNSEEN_COUNT) / other_size)),
            spread=float((rows[:, 0] > 0).mean()),
            adjusted_p=None if p is None else min(p * tests, 1.0),
        )


def key_items(groups: Sequence[Group]) -> list[KeyItem]:
    """Sets each group against the others in its language or, for tag sequences, against all others.

    Bonferroni's correction counts every item that is frequent enough to be listed.
    """
    found: list[KeyItem] = []
    for kind in KIND_TITLES:
        pools: dict[str | None, list[Group]] = {}
        for group in groups:
            pools.setdefault(None if kind == "tags" else group.language, []).append(group)
        for pool in (pool for pool in pools.values() if len(pool) > 1):
            totals = _Text(kind, [part for group in pool for part in group.parts]).totals()
            contrasts = 1 if len(pool) == 2 else len(pool)  # two groups' tests mirror each other
            tests = contrasts * sum(count >= MIN_COUNT for count in totals.values())
            for group in pool:
                others = _Text(kind, [part for other in pool if other is not group for part in other.parts])
                found += _key_items(group.name, _Text(kind, group.parts), others, totals, tests)
    return found
