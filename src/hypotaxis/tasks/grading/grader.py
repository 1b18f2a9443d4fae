"""A linear model of difficulty, so that what it says can be traced to what it saw.

For each step between two levels, a ridge regression tells whether a text is above it. A logistic layer, fitted to
cross-validated outputs, turns those into chances, and the score is the level that the chances make one expect.
"""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from hypotaxis.core.arrays import Array, row_indices
from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.language import Language
from hypotaxis.parsing.graphs import MODEL_FORMAT, WEIGHTS, read_config
from hypotaxis.tasks.grading.profile import BAGS, SLOTS, Profiles, keys_of
from hypotaxis.tasks.grading.ridge import ridge
from hypotaxis.tasks.grading.scale import Scale

MANIFEST = "grader.json"
COVERED, FOLDS = 0.9, 5
_SETTINGS = (0.03, 0.08), (0.3, 0.25), (1.0, 0.5), (1.0, 1.2)  # the penalty, and the indices' share beside the words
_MANY = 2_000  # texts; with more, the first setting is slow and never the best


def standard(values: Array, centre: Array, spread: Array) -> Array:
    """An index that is undefined counts as average, and none as more than 4 deviations from it."""
    return np.nan_to_num((values - centre) / spread).clip(-4, 4)


def moments(values: Array) -> tuple[Array, Array]:
    known = np.ma.masked_invalid(values)
    spread = known.std(0).filled(0)
    return known.mean(0).filled(0), np.where(spread > 1e-9, spread, np.inf)


@dataclass(frozen=True)
class Grader:
    language: Language
    scale: Scale
    keys: list[str]
    by_sentence: bool  # it learned from single sentences, so a text gets the mean of its sentences
    error: float  # that so many of the cross-validated scores were within
    parser: str
    arrays: dict[str, Array]

    def dense(self, profiles: Profiles) -> Array:
        values = np.hstack([profiles.columns(self.keys), profiles.vectors])
        return standard(values, self.arrays["centre"], self.arrays["spread"])

    def sparse(self, profiles: Profiles) -> tuple[Array, Array, Array]:
        """Rows, columns and values. Each bag has the same length, counting what the grader has never seen."""
        slots, rarity, rows = self.arrays["slots"], self.arrays["rarity"], row_indices(profiles.sizes)
        at = slots.searchsorted(profiles.slots).clip(max=len(slots) - 1)
        known, bags = slots[at] == profiles.slots, rows * BAGS + profiles.slots // SLOTS
        values = np.where(known, rarity[at], rarity.max()).astype(float)
        return rows[known], at[known], (values / (BAGS * np.bincount(bags, values**2)[bags]) ** 0.5)[known]

    def outputs(self, profiles: Profiles) -> Array:
        rows, at, values = self.sparse(profiles)
        words = [np.bincount(rows, values * own[at], len(profiles)) for own in self.arrays["words"]]
        return self.dense(profiles) @ self.arrays["weights"].T + np.column_stack(words) + self.arrays["biases"]

    @property
    def steps(self) -> Array:
        return np.diff(self.scale.places) if self.scale.levels else np.ones(1)

    def scores(self, outputs: Array) -> Array:
        if not self.scale.levels:
            return outputs[:, 0]
        chances = (1 + np.tanh((outputs @ self.arrays["slopes"] + self.arrays["offsets"]) / 2)) / 2
        return self.scale.places[0] + chances @ self.steps

    @classmethod
    def fit(cls, profiles: Profiles, values: Array, scale: Scale, parser: str) -> "Grader":
        from scipy.sparse import csr_array
        from sklearn.linear_model import LogisticRegression

        slots, counts = np.unique(profiles.slots, return_counts=True)
        slots, counts = (own[counts >= min(2, counts.max())] for own in (slots, counts))
        centre, spread = moments(np.hstack([profiles.indices, profiles.vectors]))
        arrays = {"centre": centre, "spread": spread, "slots": slots}
        arrays["rarity"] = (np.log(len(values) / counts) + 1).astype(np.float16) ** 0.5
        single = float((profiles.columns(["log_sentences"]) == 0).mean()) >= 0.9
        made = cls(profiles.language, scale, keys_of(profiles.language), single, 0, parser, arrays)
        dense, (rows, at, weights) = made.dense(profiles), made.sparse(profiles)
        words = csr_array((weights, (rows, at)), (len(values), len(slots)))
        arrays["leanings"] = (values - values.mean()) @ dense / len(values) / values.std()
        shares = (shares := abs(arrays["leanings"]) + 0.03) / np.linalg.norm(shares)
        above = ((values[:, None] - scale.places[:-1]) / made.steps).clip(0, 1) if scale.levels else values[:, None]
        folds, tried, arrays["biases"] = [own for _, own in folds_of(profiles)], [], above.mean(0)
        for penalty, share in _SETTINGS[len(values) > _MANY :]:
            features = np.column_stack([dense * shares * share, np.ones(len(values))])
            outputs, found = ridge(features, words, above - arrays["biases"], penalty, folds)
            outputs, (ours, biases, theirs) = (
                outputs + arrays["biases"],
                np.split(found, [len(shares), len(shares) + 1]),
            )
            layer = {"weights": ours.T * shares * share, "biases": arrays["biases"] + biases[0]}
            layer |= {"words": theirs.T.astype(np.float16), "mean": np.array([values.mean()])}
            if scale.levels:
                layers = [LogisticRegression(C=100, max_iter=500).fit(outputs, own >= 0.5) for own in above.T]
                layer["slopes"] = np.vstack([own.coef_ for own in layers]).T
                layer["offsets"] = np.hstack([own.intercept_ for own in layers])
            trial = replace(made, arrays=arrays | layer)
            tried.append((abs(trial.scores(outputs) - values), trial))
        errors, made = min(tried, key=lambda own: (own[0] ** 2).mean())
        least = made.steps.min() / 2 if scale.levels else 0
        return replace(made, error=float(max(np.quantile(errors, COVERED), least)))

    def save(self, folder: Path, **notes: object) -> None:
        (folder / WEIGHTS).write_bytes(save({name: np.ascontiguousarray(own) for name, own in self.arrays.items()}))
        stored = {key: own for key, own in vars(self).items() if key != "arrays"} | {"scale": asdict(self.scale)}
        with atomic_file(folder / MANIFEST) as draft:
            draft.write_text(json.dumps({"format": MODEL_FORMAT, **stored, **notes}, indent=1))

    @classmethod
    def load(cls, folder: Path) -> "Grader":
        stored = read_config(folder, MANIFEST, "train grader")
        plain = {key: stored[key] for key in ("language", "keys", "by_sentence", "error", "parser")}
        return cls(**plain, scale=Scale(**stored["scale"]), arrays=load_file(folder / WEIGHTS))


def folds_of(profiles: Profiles) -> list[tuple[Array, Array]]:
    """Texts that share many of their rare phrases, as versions of one article do, stay in one fold."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components
    from sklearn.model_selection import GroupKFold
    from sklearn.preprocessing import normalize

    _, at, counts = np.unique(profiles.slots, return_inverse=True, return_counts=True)
    rare = (counts[at] <= 8) & (profiles.slots < SLOTS)
    phrases: Any = csr_array(
        (np.ones(rare.sum()), (row_indices(profiles.sizes)[rare], at[rare])), (len(profiles), len(counts))
    )
    groups = connected_components((phrases := normalize(phrases)) @ phrases.T > 0.4)[1]
    groups = groups if np.bincount(groups).max() <= len(groups) / FOLDS else np.arange(len(groups))
    return list(GroupKFold(FOLDS, shuffle=True, random_state=0).split(groups, groups=groups))
