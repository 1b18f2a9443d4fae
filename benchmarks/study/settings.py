"""What is compared, and at what budget."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from data import Data

from hypotaxis.recognition.designs import ARCHITECTURES, PARTS, TrainingPlan

DEFAULT_SEEDS = 3
RATES = 0.003, 0.007, 0.016, 0.035  # the learning rates that each architecture tries
TUNING_SEED = 0
TUNING_SHARE = 1 / 3  # of the epochs
BEAMS = {"beam 1": 1, "beam 3": 3}
PAPERS_MODEL = "optimized"


class Variant(NamedTuple):
    architecture: str
    without: tuple[str, ...] = ()


ABLATIONS = {
    **{f"without {part}": Variant(PAPERS_MODEL, (part,)) for part in PARTS},
    # The BiLSTM with only the parts that its rivals have.
    "without attention and auxiliary": Variant(PAPERS_MODEL, ("attention", "auxiliary")),
}
VARIANTS = {name: Variant(name) for name in ARCHITECTURES} | ABLATIONS


@dataclass(frozen=True)
class Preset:
    step: int  # every so many pairs of the training news
    test_step: int  # and of the test quarter
    epochs: float
    trees: int  # gold sentences a language for the parsing head
    tested_trees: int  # pairs of PUD


PRESETS = {
    "quick": Preset(step=16, test_step=6, epochs=2, trees=150, tested_trees=100),
    "medium": Preset(step=6, test_step=1, epochs=2, trees=400, tested_trees=400),
    "full": Preset(step=1, test_step=1, epochs=2, trees=1_500, tested_trees=1_000),
}


@dataclass(frozen=True)
class Study:
    data: Data
    folder: Path
    preset: Preset
    translator: str | None
    seeds: range

    def plan(self, variant: str, rate: float, seed: int, share_of_epochs: float = 1) -> TrainingPlan:
        """No clock stops it, so the budget is the same on any machine."""
        architecture, without = VARIANTS[variant]
        plan = TrainingPlan.of(architecture, without=without, seed=seed)
        preset = replace(plan.preset, rate=rate, epochs=share_of_epochs * self.preset.epochs)
        return replace(plan, preset=preset, minutes=math.inf)

    def subfolder(self, kind: str, *names: object) -> Path:
        """Makes and returns a task's folder, such as runs/without-window-1."""
        folder = self.folder / kind / "-".join(map(str, names)).replace(" ", "-")
        folder.mkdir(parents=True, exist_ok=True)
        return folder
