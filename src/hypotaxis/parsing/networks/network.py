"""A whole network, student or teacher, and its folder: config.json and weights.safetensors."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.language import Language
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.graphs import CONFIG, GPU_BATCH_SIZE, MODEL_FORMAT, WEIGHTS, read_config
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.networks.device import DEVICE, USE_BFLOAT16, mixed_precision
from hypotaxis.parsing.networks.layers import ArcScorer, Labeller, NetworkConfig, Segmenter
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder

MAX_FLOAT_WEIGHTS = 8_192  # in one tensor; larger ones are stored as int8
_BATCH_SIZE = GPU_BATCH_SIZE if DEVICE == "cuda" else 1_000


def round_rows(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Returns int8 rows, and a scale for each."""
    scale = weight.abs().amax(-1, keepdim=True).clamp(min=1e-8) / torch.iinfo(torch.int8).max
    return (weight / scale).round().to(torch.int8), scale


def stored_tensors(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Returns weights as a file holds them: the large ones in int8, with a scale for each row."""
    tensors = {}
    for name, weight in weights.items():
        tensors[name] = weight.detach().float().cpu()
        if weight.numel() > MAX_FLOAT_WEIGHTS:
            tensors[name], tensors[f"{name}.scale"] = round_rows(tensors[name])
    return tensors


def restore_weights(weights: Mapping[str, Tensor], tensors: Mapping[str, Tensor]) -> None:
    """Fills the weights from `stored_tensors`. Rows that were not stored become 0."""
    for name, weight in weights.items():
        stored_rows = len(tensors[name])
        weight.data[:stored_rows] = tensors[name] * tensors.get(f"{name}.scale", 1)
        weight.data[stored_rows:] = 0


@torch.no_grad()
def call(module: nn.Module, inputs: dict[str, Array], half: bool = DEVICE == "cuda") -> list[Array]:
    """Runs a module as its ONNX graph would be run. The inputs stand in the order of its parameters."""
    with mixed_precision(half):
        outputs = module(*(torch.from_numpy(array).to(DEVICE) for array in inputs.values()))
    return [output.float().cpu().numpy() for output in outputs]


def as_encoder(pretrained: PretrainedEncoder) -> Encoder:
    return Encoder(pretrained.tokenizer, lambda pieces: call(pretrained, {"pieces": pieces}, USE_BFLOAT16)[0])


class ParsingNetwork(nn.Module):
    """A student or, on top of a pretrained encoder, a teacher."""

    def __init__(
        self, config: NetworkConfig, labels: Labels, dictionary: Array, encoder: EncoderConfig | None = None
    ) -> None:
        super().__init__()
        self.config = config
        self.labels = labels
        self.dictionary = dictionary
        self.encoder_config = encoder
        self.segmenter = Segmenter(config)
        self.parser = ArcScorer(config, labels)
        self.english_parser = ArcScorer(config, labels, self.parser.words) if config.scorer_per_language else None
        self.labeller = Labeller(labels)
        self.encoder = PretrainedEncoder(encoder, config.atom_width) if encoder else None
        self.to(DEVICE)

    def scorer(self, language: Language) -> ArcScorer:
        return self.english_parser if language == "en" and self.english_parser else self.parser

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def engine(self) -> Engine:
        """Returns an engine that parses with the weights as they are, in torch."""
        return Engine(
            self.labels,
            self.dictionary,
            lambda graph, inputs: call(self.get_submodule(graph), inputs),
            as_encoder(self.encoder) if self.encoder else None,
            _BATCH_SIZE,
            scorer_per_language=self.config.scorer_per_language,
        )

    def save(self, folder: Path) -> None:
        """Writes all but the pretrained encoder's frozen weights."""
        tensors = {"dictionary": torch.from_numpy(self.dictionary), **stored_tensors(self.trained())}
        config = {
            "format": MODEL_FORMAT,
            "shape": asdict(self.config),
            "encoder": asdict(self.encoder_config) if self.encoder_config else None,
            "labels": asdict(self.labels),
        }
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(folder / CONFIG) as config_file, atomic_file(folder / WEIGHTS) as weights_file:
            weights_file.write_bytes(save(tensors))
            config_file.write_text(json.dumps(config, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path, further_labels: Labels | None = None) -> "ParsingNetwork":
        """Reads a folder. Those of `further_labels` that the network lacks are added, untrained."""
        config = read_config(folder)
        tensors = load_file(folder / WEIGHTS)
        labels = Labels(**config["labels"])
        if further_labels:
            labels |= further_labels
        encoder = EncoderConfig(**config["encoder"]) if config["encoder"] else None
        network = cls(NetworkConfig(**config["shape"]), labels, np.array(tensors["dictionary"].numpy()), encoder)
        restore_weights(network.trained(), tensors)
        return network.eval()
