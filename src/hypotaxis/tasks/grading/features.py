"""Turns profiles into the input of a regression: standardised indices and vectors, and weighted hashed features."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, row_indices
from hypotaxis.tasks.grading.profile import BAG_SIZE, BAGS, Profiles, index_keys

MAX_DEVIATIONS = 4
MIN_FEATURE_COUNT = 2  # training texts that must have a hashed feature


class Standardizer(NamedTuple):
    """Gives z-scores. An undefined index counts as average, and none as more than MAX_DEVIATIONS from that.

    It stands in for scikit-learn's StandardScaler, which grading would have to wait for.
    """

    means: Array
    deviations: Array  # infinite for a constant column, whose z-scores are then 0

    @classmethod
    def fit(cls, table: Array) -> "Standardizer":
        defined = np.ma.masked_invalid(table)
        deviations = defined.std(0).filled(0)
        return cls(defined.mean(0).filled(0), np.where(deviations > 1e-9, deviations, np.inf))

    def apply(self, table: Array) -> Array:
        return np.nan_to_num((table - self.means) / self.deviations).clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)


def standardize(table: Array) -> Array:
    """Returns the z-scores of a table's columns."""
    return Standardizer.fit(table).apply(table)


class Features(NamedTuple):
    dense: Array  # [texts, indices + vector width]
    # The sparse matrix [texts, known hashed features], an entry a row:
    rows: Array
    columns: Array
    entries: Array


@dataclass(frozen=True)
class Featurizer:
    keys: list[str]  # of the indices, which are the first dense columns
    standardizer: Standardizer
    hashed_features: Array  # those that it knows, in ascending order
    idf: Array  # the square root of each one's inverse document frequency

    @classmethod
    def fit(cls, profiles: Profiles) -> "Featurizer":
        features, counts = np.unique(profiles.hashed_features, return_counts=True)
        common = counts >= min(MIN_FEATURE_COUNT, counts.max())
        idf = (np.log(len(profiles) / counts[common]) + 1).astype(np.float16) ** 0.5
        standardizer = Standardizer.fit(np.hstack([profiles.indices, profiles.vectors]))
        return cls(index_keys(profiles.language), standardizer, features[common], idf)

    def apply(self, profiles: Profiles) -> Features:
        """Each of a text's bags is scaled to the same norm, in which unknown features count as the rarest known."""
        dense = self.standardizer.apply(np.hstack([profiles.columns(self.keys), profiles.vectors]))
        rows = row_indices(profiles.feature_counts)
        columns = self.hashed_features.searchsorted(profiles.hashed_features).clip(max=len(self.hashed_features) - 1)
        known = self.hashed_features[columns] == profiles.hashed_features
        idf = np.where(known, self.idf[columns], self.idf.max()).astype(float)
        bags = rows * BAGS + profiles.hashed_features // BAG_SIZE
        entries = idf / (BAGS * np.bincount(bags, idf**2)[bags]) ** 0.5
        return Features(dense, rows[known], columns[known], entries[known])
