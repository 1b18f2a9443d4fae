"""Trains graders on four sets, and tries the shipped ones."""

import json
import time
from itertools import combinations, groupby
from pathlib import Path

import numpy as np
from data import Data, arguments, row
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score

import hypotaxis

LABELS = {
    "onestop_english": ["level"],
    "clear": ["easiness"],
    "ctrdg": ["level"],
    "cefr_sp": ["level_a", "level_b"],
}


def rows_of(data: Data, name: str, split: str) -> list[dict]:
    return [own for own in map(json.loads, data.lines(f"complexity/{name}.jsonl")) if own["split"] == split]


def trained(data: Data, work: Path, split: str, name: str) -> None:
    """A text with two raters is there twice."""
    train, test = (rows_of(data, name, own) for own in ("train", split))
    pairs = [[(own["text"], own[key]) for own in rows for key in LABELS[name]] for rows in (train, test)]
    began = time.process_time()
    folder = hypotaxis.train_grader(pairs[0], test=pairs[1], output=work / f"{name}-{split}")
    row(name, f"{time.process_time() - began:.0f} s")
    for own in json.loads((folder / "grader.json").read_text())["comparison"]:
        row(own["name"], *("" if own[key] is None else f"{own[key]:.3f}" for key in ("accuracy", "kappa", "r")))
    if name in ("ctrdg", "cefr_sp"):
        found = np.array([int(own["level"]) for own in hypotaxis.grade([own["text"] for own in test], grader=folder)])
        levels, seen = np.array([[own[key] for own in test] for key in LABELS[name]]), {own["text"] for own in train}
        unseen = np.array([own["text"] not in seen for own in test])
        row("texts not in train", unseen.sum(), f"{(found == levels)[:, unseen].mean():.3f}")
        nearer = np.take_along_axis(levels, abs(levels - found).argmin(0)[None], 0)[0]
        pairs = (found, nearer), (found, levels.max(0)), (levels[0], levels[-1])
        row("nearer, higher, raters", *(f"{cohen_kappa_score(*own, weights='quadratic'):.3f}" for own in pairs))
        row("kappa by rater", *(f"{cohen_kappa_score(found, own, weights='quadratic'):.3f}" for own in levels))


def shipped(data: Data, work: Path, split: str) -> None:
    def scores(texts: list[str]) -> np.ndarray:
        return np.array([own["score"] for own in hypotaxis.grade(texts)])

    rows = sorted(rows_of(data, "onestop_english", split), key=lambda own: (own["article"], own["level_number"]))
    texts = []
    for _, versions in groupby(rows, lambda own: own["article"]):
        words = [own["text"].split(" ") for own in versions]
        texts += [" ".join(own[: min(map(len, words))]) for own in words]
    found = scores(texts).reshape(-1, 3)
    right = [found[:, a] < found[:, b] for a, b in combinations(range(3), 2)]
    row("OneStop pairs in order", f"{np.sum(right)} of {np.size(right)}", np.sum(right, 1), found.mean(0).round(2))
    for name, key in ("cefr_sp", "level_a"), ("cefr_sp", "level_b"), ("ctrdg", "level"):
        rows = rows_of(data, name, split)
        found, levels = scores([own["text"] for own in rows]), np.array([own[key] for own in rows])
        row(
            name,
            key,
            f"rho {spearmanr(found, levels)[0]:.3f}",
            f"within a level {(abs(found - levels) <= 1).mean():.3f}",
        )
        if name == "ctrdg":
            row("mean score by level", *(float(found[levels == own].mean()) for own in range(1, 7)))


if __name__ == "__main__":
    parser = arguments(__doc__, *LABELS, "shipped")
    parser.add_argument("work", type=Path, help="an empty folder")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    given = parser.parse_args()
    for part in given.only:
        shipped(given.data, given.work, given.split) if part == "shipped" else trained(
            given.data, given.work, given.split, part
        )
