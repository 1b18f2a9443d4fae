"""The recognisers that can be trained, and a plan for training one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from hypotaxis.core.errors import InputError

PARTS = "vectors", "features", "familiarity", "attention", "guidance", "window", "auxiliary", "constraints"
_SHARED_PARTS = "vectors", "features", "familiarity", "constraints"
ARCHITECTURES: dict[str, tuple[str, ...]] = {  # with the parts that each has
    "optimized": PARTS,
    "bilstm-crf": (),
    "syntax-transformer": _SHARED_PARTS,
    "syntax-gnn": _SHARED_PARTS,
    "han-syntax": _SHARED_PARTS,
    "syntax-bert": _SHARED_PARTS,
    "dual-syntax-encoder": _SHARED_PARTS,
}
DEFAULT_ARCHITECTURE = "optimized"
PRETRAINED_ARCHITECTURE = "syntax-bert"  # the only one with a pretrained encoder
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Preset:
    """The size of a network, and the hyperparameters of its training."""

    width: int
    units: int  # of an LSTM
    dropout: float
    rate: float  # the learning rate
    decay: float  # of the weights
    epochs: float
    batch: int  # sentences of one length in a forward pass
    passes: int  # forward passes in a step of the optimiser


PRESETS = {
    "fast": Preset(width=48, units=48, dropout=0.1, rate=5e-3, decay=0.03, epochs=6, batch=48, passes=1),
    "paper": Preset(width=768, units=256, dropout=0.3, rate=2e-4, decay=1e-5, epochs=20, batch=16, passes=4),
}


def _absent_parts(architecture: str, without: str | Iterable[str]) -> frozenset[str]:
    """Returns the parts that a user leaves out, as names or lists with commas, and those that the design lacks."""
    lists = [without] if isinstance(without, str) else without
    left_out = {part.strip() for names in lists for part in names.split(",")}
    removable = list(ARCHITECTURES[architecture])
    if architecture == PRETRAINED_ARCHITECTURE:
        removable.remove("vectors")
    unknown = left_out - set(removable)
    if unknown:
        remedy = f"Use {', '.join(removable)}." if removable else "Leave out --without."
        raise InputError(f"{architecture} has no part {min(unknown)!r} to leave out. {remedy}")
    return frozenset(left_out | (set(PARTS) - set(ARCHITECTURES[architecture])))


def _encoder(architecture: str, encoder: str | None) -> str | None:
    if architecture == PRETRAINED_ARCHITECTURE:
        return encoder or DEFAULT_ENCODER
    if encoder:
        raise InputError(f"{architecture} has no pretrained encoder. Give --architecture {PRETRAINED_ARCHITECTURE}.")
    return None


@dataclass(frozen=True)
class TrainingPlan:
    """Which recogniser to train, and how."""

    architecture: str
    preset: Preset
    without: frozenset[str]  # all the PARTS that it will not have
    encoder: str | None
    seed: int
    minutes: float

    @classmethod
    def of(
        cls,
        architecture: str = DEFAULT_ARCHITECTURE,
        preset: str = "fast",
        without: str | Iterable[str] = (),
        encoder: str | None = None,
        seed: int = 0,
        minutes: float = 60,
    ) -> "TrainingPlan":
        """Checks a user's options, and makes the plan from them."""
        architecture = architecture.lower()
        if architecture not in ARCHITECTURES:
            raise InputError(f"There is no architecture {architecture!r}. Use {', '.join(ARCHITECTURES)}.")
        if preset not in PRESETS or not 0 < minutes < math.inf or not 0 <= seed <= MAX_SEED:
            raise InputError(f"Give a --preset of fast or paper, --minutes above 0, and a --seed from 0 to {MAX_SEED}.")
        return cls(
            architecture=architecture,
            preset=PRESETS[preset],
            without=_absent_parts(architecture, without),
            encoder=_encoder(architecture, encoder),
            seed=seed,
            minutes=minutes,
        )
