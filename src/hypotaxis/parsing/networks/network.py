"""A whole network, student or teacher, and its folder: config.json and weights.safetensors."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.graphs import CONFIG, MODEL_FORMAT, WEIGHTS, read_config
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.networks.device import DEVICE, USE_BFLOAT16, mixed_precision
from hypotaxis.parsing.networks.layers import ArcScorer, Labeller, NetworkConfig, Segmenter
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder

ROUNDED = 8_192  # larger tensors are stored as int8


def round_rows(weight: Tensor) -> tuple[Tensor, Tensor]:
    """int8 rows, and a scale for each."""
    scale = weight.abs().amax(-1, keepdim=True).clamp(min=1e-8) / 127
    return (weight / scale).round().to(torch.int8), scale


@torch.no_grad()
def call(module: nn.Module, inputs: dict[str, Array], half: bool = DEVICE == "cuda") -> list[Array]:
    with mixed_precision(half):
        outputs = module(**{key: torch.from_numpy(value).to(DEVICE) for key, value in inputs.items()})
    return [output.float().cpu().numpy() for output in outputs]


def as_encoder(pretrained: PretrainedEncoder) -> Encoder:
    return Encoder(pretrained.tokenizer, lambda pieces: call(pretrained, {"pieces": pieces}, USE_BFLOAT16)[0])


class ParsingNetwork(nn.Module):
    """A teacher is the student's design on top of a pretrained encoder."""

    def __init__(
        self, shape: NetworkConfig, labels: Labels, dictionary: Array, encoder: EncoderConfig | None = None
    ) -> None:
        super().__init__()
        self.shape, self.labels, self.dictionary, self.encoder_shape = shape, labels, dictionary, encoder
        self.segmenter, self.parser, self.labeller = Segmenter(shape), ArcScorer(shape, labels), Labeller(labels)
        self.encoder = PretrainedEncoder(encoder, shape.atom_width) if encoder else None
        self.to(DEVICE)

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def engine(self) -> Engine:
        """Parses with the weights as they are, in torch."""
        return Engine(
            self.labels,
            self.dictionary,
            lambda graph, inputs: call(self.get_submodule(graph), inputs),
            as_encoder(self.encoder) if self.encoder else None,
            batch=50_000 if DEVICE == "cuda" else 1_000,
        )

    def save(self, folder: Path) -> None:
        """The pretrained encoder's own weights are left out."""
        stored = {"dictionary": torch.from_numpy(self.dictionary)}
        for name, weight in self.trained().items():
            stored[name] = weight.detach().float().cpu()
            if weight.numel() > ROUNDED:
                stored[name], stored[f"{name}.scale"] = round_rows(stored[name])
        encoder = asdict(self.encoder_shape) if self.encoder_shape else None
        config = {
            "format": MODEL_FORMAT,
            "shape": asdict(self.shape),
            "encoder": encoder,
            "labels": asdict(self.labels),
        }
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(folder / CONFIG) as config_file, atomic_file(folder / WEIGHTS) as weights_file:
            weights_file.write_bytes(save(stored))
            config_file.write_text(json.dumps(config, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path, more: Labels | None = None) -> "ParsingNetwork":
        """Labels in `more` that the model lacks are added, untrained."""
        config, stored = read_config(folder), load_file(folder / WEIGHTS)
        labels = Labels(**config["labels"]) | (more or Labels([], [], []))
        encoder = EncoderConfig(**config["encoder"]) if config["encoder"] else None
        model = cls(NetworkConfig(**config["shape"]), labels, np.array(stored["dictionary"].numpy()), encoder)
        for name, weight in model.trained().items():
            known = len(stored[name])
            weight.data[:known] = stored[name] * stored.get(f"{name}.scale", 1)
            weight.data[known:] = 0
        return model.eval()
