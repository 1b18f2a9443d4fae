"""What is compared, and at what budget."""

from dataclasses import dataclass, replace
from pathlib import Path

from data import Data

from hypotaxis.recognition.designs import ARCHITECTURES, PARTS, TrainingPlan

SEEDS = 1, 2, 3
RATES = 0.003, 0.007, 0.016, 0.035  # each architecture tries these for a third of the budget, with seed 0
BEAMS = 1, 3
LEAN = "without attention and auxiliary"  # the BiLSTM with only the parts that the rivals have
VARIANTS = {name: (name, ()) for name in ARCHITECTURES}
VARIANTS |= {f"without {part}": ("optimized", (part,)) for part in PARTS}
VARIANTS[LEAN] = "optimized", ("attention", "auxiliary")


@dataclass(frozen=True)
class Preset:
    step: int  # every so many pairs of the training news
    test_step: int  # and of the test quarter
    epochs: float
    trees: int  # gold sentences a language for the parsing head
    tested_trees: int  # pairs of PUD


PRESETS = {"quick": Preset(16, 6, 2, 150, 100), "full": Preset(1, 1, 2, 1_500, 1_000)}


@dataclass(frozen=True)
class Study:
    data: Data
    folder: Path
    preset: Preset
    translator: str | None

    def plan(self, name: str, rate: float, seed: int, share: float = 1) -> TrainingPlan:
        """No clock stops it, so the budget is the same on any machine."""
        architecture, without = VARIANTS[name]
        plan = TrainingPlan.of(architecture, without=without, seed=seed, minutes=1e9)
        return replace(plan, preset=replace(plan.preset, rate=rate, epochs=share * self.preset.epochs))

    def place(self, kind: str, *names: object) -> Path:
        folder = self.folder / kind / "-".join(map(str, names)).replace(" ", "-")
        folder.mkdir(parents=True, exist_ok=True)
        return folder
