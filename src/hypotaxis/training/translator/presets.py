"""The sizes of translators, each with the settings that train it."""

from dataclasses import dataclass, replace

from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.training.translator.network import Shape


@dataclass(frozen=True)
class Preset:
    transformer: Shape
    pieces: int  # in the vocabulary, at most
    batch: int  # pieces a side in one pass
    passes: int  # in a step
    rate: float
    steps: int

    def shape(self, architecture: str) -> Shape:
        return replace(self.transformer, architecture=architecture)

    def with_step(self, pieces: int) -> "Preset":
        """A GPU takes a step's pieces in one pass. A CPU is faster in passes that fit its cache."""
        passes = 1 if DEVICE == "cuda" else -(-pieces // self.batch)
        return replace(self, batch=pieces // passes, passes=passes)


PRESETS = {
    "tiny": Preset(Shape("", 128, 4, 2, 1, 256, 256), 8_000, 600, 1, 5e-3, 300),
    "small": Preset(Shape("", 256, 4, 4, 2, 1_024, 1_024), 12_000, 1_500, 2, 2e-3, 4_000),
    "base": Preset(Shape("", 512, 8, 6, 6, 2_048, 2_048), 32_000, 3_000, 4, 7e-4, 30_000),
}
