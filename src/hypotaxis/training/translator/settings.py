"""The sizes of translators with the settings that train them, and what a user chooses for one run."""

import math
from dataclasses import dataclass, replace
from typing import Self

from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.tasks.translation.manifest import ModelConfig


@dataclass(frozen=True)
class Preset:
    transformer: ModelConfig
    max_vocabulary: int
    pass_pieces: int  # on each side, in one forward and backward pass
    passes: int  # whose gradients add up to a step
    learning_rate: float
    steps: int

    @property
    def step_pieces(self) -> int:
        return self.passes * self.pass_pieces

    def model_config(self, architecture: str) -> ModelConfig:
        return replace(self.transformer, architecture=architecture)

    def with_step_pieces(self, pieces: int) -> Self:
        """A GPU takes a step's pieces in one pass. A CPU is faster in passes that fit its cache."""
        passes = 1 if DEVICE == "cuda" else math.ceil(pieces / self.pass_pieces)
        return replace(self, pass_pieces=pieces // passes, passes=passes)


def _transformer(width: int, heads: int, layers: tuple[int, int], inner: int) -> ModelConfig:
    return ModelConfig("transformer", width, heads, *layers, encoder_inner=inner, decoder_inner=inner)


PRESETS = {
    "tiny": Preset(
        _transformer(width=128, heads=4, layers=(2, 1), inner=256),
        max_vocabulary=8_000,
        pass_pieces=600,
        passes=1,
        learning_rate=5e-3,
        steps=300,
    ),
    "small": Preset(
        _transformer(width=256, heads=4, layers=(4, 2), inner=1_024),
        max_vocabulary=12_000,
        pass_pieces=1_500,
        passes=2,
        learning_rate=2e-3,
        steps=4_000,
    ),
    "base": Preset(
        _transformer(width=512, heads=8, layers=(6, 6), inner=2_048),
        max_vocabulary=32_000,
        pass_pieces=3_000,
        passes=4,
        learning_rate=7e-4,
        steps=30_000,
    ),
}


@dataclass(frozen=True)
class TrainingSettings:
    """The arguments of `train_translator`, with their defaults filled in."""

    architecture: str  # of a network that has no parent
    preset: Preset
    steps: int  # of each stage
    step_pieces: int | None  # if not the preset's
    both: bool
    new_vocabulary: bool
    cbow: bool
    denoise: bool
    rounds: int  # of back-translation, at most
    seed: int
