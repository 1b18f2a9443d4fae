"""The Transformer as Marian shapes it, for training. On a CPU, CTranslate2 decodes with it."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.training.translator.layers import Dropout
from hypotaxis.training.translator.network import Network, Shape

POSITIONS = 512
_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"relu": F.relu, "swish": F.silu, "silu": F.silu, "gelu": F.gelu}
_CONFIG_KEYS = {
    "width": "d_model",
    "heads": "encoder_attention_heads",
    "encoder_layers": "encoder_layers",
    "decoder_layers": "decoder_layers",
    "encoder_inner": "encoder_ffn_dim",
    "decoder_inner": "decoder_ffn_dim",
    "activation": "activation_function",
    "scaled": "scale_embedding",
}


class Source(NamedTuple):
    """What the decoder has of the source, a row a sentence."""

    seen: Tensor  # [sentences, layers, 2, heads, pieces, width of a head]: keys and values
    hidden: Tensor  # added to the scores of padding


class Past(NamedTuple):
    seen: Tensor  # the same, of the pieces that were written


class _Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (nn.Linear(shape.width, shape.width) for _ in range(4))

    def _split(self, x: Tensor) -> Tensor:
        return x.unflatten(2, (self.heads, -1)).transpose(1, 2)

    def read(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Keys and values."""
        return self._split(self.k_proj(x)), self._split(self.v_proj(x))

    def forward(self, x: Tensor, seen: Sequence[Tensor], hidden: Tensor | float) -> Tensor:
        query, (key, value) = self._split(self.q_proj(x)), seen
        with torch.autocast(x.device.type, enabled=False):  # a CPU is slow to start on each new shape in bfloat16
            weights = query.float() @ key.float().transpose(2, 3) * query.shape[-1] ** -0.5 + hidden
            found = weights.softmax(-1) @ value.float()
        return self.out_proj(found.transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    """Its parts have the names that they have in a Marian folder."""

    def __init__(self, shape: Shape, inner: int, drop: Dropout, decoding: bool) -> None:
        super().__init__()
        self.self_attn, self.self_attn_layer_norm = _Attention(shape), nn.LayerNorm(shape.width)
        if decoding:
            self.encoder_attn, self.encoder_attn_layer_norm = _Attention(shape), nn.LayerNorm(shape.width)
        self.fc1, self.fc2 = nn.Linear(shape.width, inner), nn.Linear(inner, shape.width)
        self.final_layer_norm, self.drop, self.activation = nn.LayerNorm(shape.width), drop, shape.activation

    def forward(
        self,
        x: Tensor,
        hidden: Tensor | float,
        source: tuple[Sequence[Tensor], Tensor] | None = None,
        past: Sequence[Tensor] = (),
    ) -> Tensor:
        x = self.self_attn_layer_norm(x + self.drop(self.self_attn(x, past or self.self_attn.read(x), hidden)))
        if source:
            x = self.encoder_attn_layer_norm(x + self.drop(self.encoder_attn(x, *source)))
        return self.final_layer_norm(x + self.drop(self.fc2(_ACTIVATIONS[self.activation](self.fc1(x)))))


class Transformer(Network):
    places: Tensor

    def __init__(self, shape: Shape, pieces: int) -> None:
        super().__init__(shape, pieces)
        encoder = (_Layer(shape, shape.encoder_inner, self.drop, False) for _ in range(shape.encoder_layers))
        decoder = (_Layer(shape, shape.decoder_inner, self.drop, True) for _ in range(shape.decoder_layers))
        self.encoder, self.decoder = nn.ModuleList(encoder), nn.ModuleList(decoder)
        angles = torch.arange(POSITIONS)[:, None] / 10_000 ** (torch.arange(0, shape.width, 2) / shape.width)
        self.register_buffer("places", torch.cat([angles.sin(), angles.cos()], 1), persistent=False)

    def _placed(self, vectors: Tensor, start: int = 0) -> Tensor:
        return self.drop(vectors + self.places[start : start + vectors.shape[1]])

    def _read(self, batch: Batch) -> tuple[list[tuple[Tensor, Tensor]], Tensor]:
        """The source's keys and values for each layer of the decoder, and what hides its padding."""
        source, padding = self._placed(self.embed(batch["source"])), ~batch["source_mask"][:, None, None] * -1e9
        for layer in self.encoder:
            source = layer(source, padding)
        return [layer.encoder_attn.read(source) for layer in self._decoding], padding

    @property
    def _decoding(self) -> list[_Layer]:
        return [layer for layer in self.decoder if isinstance(layer, _Layer)]

    def forward(self, batch: Batch) -> Tensor:
        (seen, padding), target = self._read(batch), self._placed(self.embed_before(batch["target"]))
        later = torch.full((target.shape[1],) * 2, -1e9, device=target.device).triu(1)
        for layer, own in zip(self.decoder, seen, strict=True):
            target = layer(target, later, (own, padding))
        return target

    def encode(self, batch: Batch) -> tuple[Source, Past]:
        seen, padding = self._read(batch)
        stacked = torch.stack([torch.stack(own, 1) for own in seen], 1)
        return Source(stacked, padding), Past(stacked[..., :0, :])

    def decode(self, before: Tensor, source: Source, past: Past) -> tuple[Tensor, Past]:
        """From the vector of the piece before: the state to write from, and the past with that piece."""
        x, seen = self._placed(before, past.seen.shape[-2]), F.pad(past.seen, (0, 0, 0, 1))
        for at, layer in enumerate(self._decoding):
            seen[:, at, ..., -1:, :] = torch.stack(layer.self_attn.read(x), 1)
            x = layer(x, 0.0, (source.seen[:, at].unbind(1), source.hidden), seen[:, at].unbind(1))
        return x, Past(seen)

    def _marian_names(self) -> dict[str, str]:
        layers = (name for name in self.trained() if "." in name)
        return {name: "model.{}.layers.{}".format(*name.split(".", 1)) for name in layers}

    def save(self, folder: Path) -> None:
        """As Transformers would. The padding piece comes last: it starts the decoder, and is never written."""
        weights, pad = self.stored(), len(self.table)
        stored = {theirs: weights[ours] for ours, theirs in self._marian_names().items()}
        stored["model.shared.weight"] = F.pad(weights["table"], (0, 0, 0, 1))
        stored["final_logits_bias"] = F.pad(weights["bias"], (0, 1), value=-1e4)[None]
        save_file(stored, folder / "model.safetensors", {"format": "pt"})
        config = {theirs: getattr(self.shape, ours) for ours, theirs in _CONFIG_KEYS.items()}
        config |= {"model_type": "marian", "architectures": ["MarianMTModel"], "is_encoder_decoder": True}
        config |= {"decoder_attention_heads": self.shape.heads, "max_position_embeddings": POSITIONS}
        config |= {"vocab_size": pad + 1, "pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
        (folder / "config.json").write_text(json.dumps(config, indent=2))

    @classmethod
    def load(cls, folder: Path) -> "Transformer":
        config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        shape = Shape("transformer", **{ours: config[theirs] for ours, theirs in _CONFIG_KEYS.items()})
        if (folder / "model.safetensors").exists():
            stored = load_file(folder / "model.safetensors")
        else:
            stored = torch.load(folder / "pytorch_model.bin", "cpu", weights_only=True)
        network = cls(shape, config["vocab_size"] - 1)
        weights = {ours: stored[theirs] for ours, theirs in network._marian_names().items()}
        shared = {"table": stored["model.shared.weight"][:-1], "bias": stored["final_logits_bias"][0, :-1]}
        network.load_state_dict(weights | shared)
        return network
