"""The folds on which a grader is cross-validated."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import normalize

from hypotaxis.core.arrays import Array, row_indices
from hypotaxis.tasks.grading.profile import BAG_SIZE, PHRASE_BAG, Profiles

FOLDS = 5
MAX_RARE_COUNT = 8  # texts that have a phrase which is still rare
VERSION_COSINE = 0.4  # of two texts' rare phrases; above this they are versions of one text


def grouped_folds(profiles: Profiles) -> list[tuple[Array, Array]]:
    """Returns each fold's training rows and held-out rows.

    Texts that share many of their rare phrases, as versions of one article do, stay in one fold, unless they would
    overfill it.
    """
    _, columns, counts = np.unique(profiles.hashed_features, return_inverse=True, return_counts=True)
    rows = row_indices(profiles.feature_counts)
    rare = (counts[columns] <= MAX_RARE_COUNT) & (profiles.hashed_features // BAG_SIZE == PHRASE_BAG)
    phrases = normalize(csr_array((np.ones(rare.sum()), (rows[rare], columns[rare])), (len(profiles), len(counts))))
    _, groups = connected_components(phrases @ phrases.T > VERSION_COSINE)
    if np.bincount(groups).max() > len(groups) / FOLDS:
        groups = np.arange(len(groups))
    return list(GroupKFold(FOLDS, shuffle=True, random_state=0).split(groups, groups=groups))
