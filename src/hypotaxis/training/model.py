"""A whole network, student or teacher, and its folder: config.json and weights.safetensors."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from hypotaxis.cores import limited
from hypotaxis.formats.atomic import replacing
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.stored import CONFIG, FORMAT, WEIGHTS, read_config
from hypotaxis.text.arrays import Array
from hypotaxis.training.network import Labeller, Parser, Segmenter, Shape
from hypotaxis.training.pretrained import EncoderShape, Pretrained

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Other CPUs emulate bfloat16, several times slower than they run float32.
HALF = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
ROUNDED = 8_192  # larger tensors are stored as int8


def mixed_precision(half: bool = HALF) -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=half)


@contextmanager
def threads(jobs: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(jobs or before)
    try:
        with limited(jobs):
            yield
    finally:
        torch.set_num_threads(before)


def round_rows(weight: Tensor) -> tuple[Tensor, Tensor]:
    """int8 rows, and a scale for each."""
    scale = weight.abs().amax(-1, keepdim=True).clamp(min=1e-8) / 127
    return (weight / scale).round().to(torch.int8), scale


@torch.no_grad()
def call(module: nn.Module, inputs: dict[str, Array], half: bool = DEVICE == "cuda") -> list[Array]:
    with mixed_precision(half):
        outputs = module(**{key: torch.from_numpy(value).to(DEVICE) for key, value in inputs.items()})
    return [output.float().cpu().numpy() for output in outputs]


def as_encoder(pretrained: Pretrained) -> Encoder:
    return Encoder(pretrained.tokenizer, lambda pieces: call(pretrained, {"pieces": pieces}, HALF)[0])


class Model(nn.Module):
    """A teacher is the student's design on top of a pretrained encoder."""

    def __init__(self, shape: Shape, labels: Labels, dictionary: Array, encoder: EncoderShape | None = None) -> None:
        super().__init__()
        self.shape, self.labels, self.dictionary, self.encoder_shape = shape, labels, dictionary, encoder
        self.segmenter, self.parser, self.labeller = Segmenter(shape), Parser(shape, labels), Labeller(labels)
        self.encoder = Pretrained(encoder, shape.atom_width) if encoder else None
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
        config = {"format": FORMAT, "shape": asdict(self.shape), "encoder": encoder, "labels": asdict(self.labels)}
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / CONFIG) as config_file, replacing(folder / WEIGHTS) as weights_file:
            weights_file.write_bytes(save(stored))
            config_file.write_text(json.dumps(config, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path, more: Labels | None = None) -> "Model":
        """Labels in `more` that the model lacks are added, untrained."""
        config, stored = read_config(folder), load_file(folder / WEIGHTS)
        labels = Labels(**config["labels"]) | (more or Labels([], [], []))
        encoder = EncoderShape(**config["encoder"]) if config["encoder"] else None
        model = cls(Shape(**config["shape"]), labels, np.array(stored["dictionary"].numpy()), encoder)
        for name, weight in model.trained().items():
            known = len(stored[name])
            weight.data[:known] = stored[name] * stored.get(f"{name}.scale", 1)
            weight.data[known:] = 0
        return model.eval()
