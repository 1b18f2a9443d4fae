"""What a translator's folder says of itself, in `translator.json`."""

import json
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.language import Language

MANIFEST_FILE = "translator.json"
ARCHITECTURES = "lstm", "attention", "grammar", "transformer"


@dataclass(frozen=True)
class ModelConfig:
    """The size of a network. The recurrent architectures take only the width."""

    architecture: str
    width: int
    heads: int = 4
    encoder_layers: int = 1
    decoder_layers: int = 1
    encoder_inner: int = 0  # the width of the feed-forward layers
    decoder_inner: int = 0
    activation: str = "relu"
    scaled: bool = True  # whether embeddings are multiplied by the square root of the width


@dataclass(frozen=True)
class Round:
    """A round of back-translation. Round 0 is the training on real pairs alone."""

    round: int
    bleu: float  # on the development set
    synthetic: int  # pairs


class Manifest(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    architecture: str
    targets: list[Language]  # the languages that it translates into; empty where a Marian folder does not say
    config: ModelConfig | None = msgspec.field(default=None, name="shape")
    bleu: float | None = None  # on the development set
    rounds: list[Round] | None = None
    origin: str | None = None  # the hub's model that it descends from, as OWNER/NAME@COMMIT

    def save(self, folder: Path) -> None:
        with atomic_file(folder / MANIFEST_FILE) as path:
            path.write_text(json.dumps(msgspec.to_builtins(self), indent=1))
