"""The recognisers that can be trained."""

from collections.abc import Iterable
from dataclasses import dataclass

from hypotaxis.core.errors import InputError

PARTS = "vectors", "features", "attention", "guidance", "window", "auxiliary", "constraints"
_SHARED = "vectors", "features", "constraints"
ARCHITECTURES: dict[str, tuple[str, ...]] = {  # and their parts
    "optimized": PARTS,
    "bilstm-crf": (),
    "syntax-transformer": _SHARED,
    "syntax-gnn": _SHARED,
    "han-syntax": _SHARED,
    "syntax-bert": _SHARED,
    "dual-syntax-encoder": _SHARED,
}
DEFAULT_ARCHITECTURE = "optimized"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Preset:
    width: int
    units: int
    dropout: float
    rate: float
    decay: float
    epochs: float
    batch: int  # sentences of one length in a pass
    passes: int  # in a step


PRESETS = {
    "fast": Preset(48, 48, 0.1, 5e-3, 0.03, 6, 24, 2),
    "paper": Preset(768, 256, 0.3, 2e-4, 1e-5, 20, 16, 4),
}


@dataclass(frozen=True)
class TrainingPlan:
    architecture: str
    preset: Preset
    without: frozenset[str]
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
        """From a user's words."""
        architecture, given = architecture.lower(), [without] if isinstance(without, str) else without
        parts = {part.strip() for own in given for part in own.split(",")}
        if architecture not in ARCHITECTURES:
            raise InputError(f"There is no architecture {architecture!r}. Use {', '.join(ARCHITECTURES)}.")
        if preset not in PRESETS or not 0 < minutes < float("inf") or not 0 <= seed < 1 << 32:
            raise InputError("Give a --preset of fast or paper, --minutes above 0, and a --seed from 0 to 4294967295.")
        pretrained = architecture == "syntax-bert"
        removable = [own for own in ARCHITECTURES[architecture] if not (pretrained and own == "vectors")]
        if lacking := parts - set(removable):
            remedy = f"Use {', '.join(removable)}." if removable else "Leave out --without."
            raise InputError(f"{architecture} has no part {min(lacking)!r} to leave out. {remedy}")
        if encoder and not pretrained:
            raise InputError(f"{architecture} has no pretrained encoder. Give --architecture syntax-bert.")
        parts |= set(PARTS) - set(ARCHITECTURES[architecture])
        encoder = encoder or (ENCODER if pretrained else None)
        return cls(architecture, PRESETS[preset], frozenset(parts), encoder, seed, minutes)
