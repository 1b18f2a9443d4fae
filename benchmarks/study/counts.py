"""The counts that a task leaves in its folder, from which all scores are taken. A key is a path such as test/class."""

from pathlib import Path

import numpy as np

from hypotaxis.core.atomic import atomic_file
from hypotaxis.metrics.measure import Counts

_FILE = "counts.npz"


def has_counts(folder: Path) -> bool:
    return (folder / _FILE).exists()


def save_counts(folder: Path, counts: Counts) -> None:
    with atomic_file(folder / _FILE) as draft, draft.open("wb") as file:
        np.savez(file, **counts)


def load_counts(folder: Path) -> Counts:
    with np.load(folder / _FILE) as stored:
        return dict(stored)


def prefixed(prefix: str, counts: Counts) -> Counts:
    return {f"{prefix}/{key}": values for key, values in counts.items()}


def under(prefix: str, counts: Counts) -> Counts:
    """Undoes `prefixed`, and leaves out all other counts."""
    return {key.removeprefix(f"{prefix}/"): values for key, values in counts.items() if key.startswith(f"{prefix}/")}
