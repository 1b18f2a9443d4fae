"""The Transformer as Marian shapes it, for training. On a CPU, CTranslate2 decodes with it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.tasks.translation.manifest import ModelConfig
from hypotaxis.tasks.translation.networks.base import Dropout, Network

MAX_POSITIONS = 512
_SINUSOID_BASE = 10_000
_MASKED_SCORE = -1e9
_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"relu": F.relu, "swish": F.silu, "silu": F.silu, "gelu": F.gelu}

KeysAndValues = Sequence[Tensor]  # two of [sentences, heads, pieces, head width]


class Memory(NamedTuple):
    """What the decoder has of the sources."""

    keys_and_values: Tensor  # [sentences, layers, 2, heads, pieces, head width]
    padding_bias: Tensor  # [sentences, 1, 1, pieces], added to the attention scores


class State(NamedTuple):
    keys_and_values: Tensor  # as in Memory, of the pieces that have been written


class _Attention(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.q_proj = nn.Linear(config.width, config.width)
        self.k_proj = nn.Linear(config.width, config.width)
        self.v_proj = nn.Linear(config.width, config.width)
        self.out_proj = nn.Linear(config.width, config.width)

    def _split_heads(self, x: Tensor) -> Tensor:
        return x.unflatten(2, (self.heads, -1)).transpose(1, 2)

    def keys_and_values(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self._split_heads(self.k_proj(x)), self._split_heads(self.v_proj(x))

    def forward(self, x: Tensor, keys_and_values: KeysAndValues, bias: Tensor | float) -> Tensor:
        queries = self._split_heads(self.q_proj(x))
        keys, values = keys_and_values
        with torch.autocast(x.device.type, enabled=False):  # a CPU is slow to start on each new shape in bfloat16
            scores = queries.float() @ keys.float().transpose(2, 3) * queries.shape[-1] ** -0.5 + bias
            context = scores.softmax(-1) @ values.float()
        return self.out_proj(context.transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    """A post-norm layer of the encoder or the decoder. Its parts have the names that they have in a Marian folder."""

    def __init__(self, config: ModelConfig, dropout: Dropout, is_decoder: bool) -> None:
        super().__init__()
        inner_width = config.decoder_inner if is_decoder else config.encoder_inner
        self.self_attn = _Attention(config)
        self.self_attn_layer_norm = nn.LayerNorm(config.width)
        if is_decoder:
            self.encoder_attn = _Attention(config)
            self.encoder_attn_layer_norm = nn.LayerNorm(config.width)
        self.fc1 = nn.Linear(config.width, inner_width)
        self.fc2 = nn.Linear(inner_width, config.width)
        self.final_layer_norm = nn.LayerNorm(config.width)
        self.dropout = dropout
        self.activation = config.activation

    def forward(
        self,
        x: Tensor,
        bias: Tensor | float,
        source: tuple[KeysAndValues, Tensor] | None = None,
        cached: KeysAndValues = (),
    ) -> Tensor:
        """`bias` is added to the scores of self-attention, whose keys and values may be `cached`.

        `source` holds the keys and values of cross-attention, and its bias.
        """
        keys_and_values = cached or self.self_attn.keys_and_values(x)
        x = self.self_attn_layer_norm(x + self.dropout(self.self_attn(x, keys_and_values, bias)))
        if source:
            x = self.encoder_attn_layer_norm(x + self.dropout(self.encoder_attn(x, *source)))
        inner = _ACTIVATIONS[self.activation](self.fc1(x))
        return self.final_layer_norm(x + self.dropout(self.fc2(inner)))


class Transformer(Network):
    position_encodings: Tensor

    def __init__(self, config: ModelConfig, vocabulary_size: int) -> None:
        super().__init__(config, vocabulary_size)
        self.encoder = nn.ModuleList(_Layer(config, self.dropout, False) for _ in range(config.encoder_layers))
        self.decoder = nn.ModuleList(_Layer(config, self.dropout, True) for _ in range(config.decoder_layers))
        wavelengths = _SINUSOID_BASE ** (torch.arange(0, config.width, 2) / config.width)
        angles = torch.arange(MAX_POSITIONS)[:, None] / wavelengths
        self.register_buffer("position_encodings", torch.cat([angles.sin(), angles.cos()], 1), persistent=False)

    @property
    def _decoder_layers(self) -> list[_Layer]:
        return cast(list[_Layer], list(self.decoder))

    def _add_positions(self, embeddings: Tensor, start: int = 0) -> Tensor:
        return self.dropout(embeddings + self.position_encodings[start : start + embeddings.shape[1]])

    def _run_encoder(self, batch: Batch) -> tuple[list[tuple[Tensor, Tensor]], Tensor]:
        """Returns the sources' keys and values for each layer of the decoder, and the bias that hides padding."""
        x = self._add_positions(self.embed(batch["source"]))
        padding_bias = ~batch["source_mask"][:, None, None] * _MASKED_SCORE
        for layer in self.encoder:
            x = layer(x, padding_bias)
        return [layer.encoder_attn.keys_and_values(x) for layer in self._decoder_layers], padding_bias

    def forward(self, batch: Batch) -> Tensor:
        source_by_layer, padding_bias = self._run_encoder(batch)
        x = self._add_positions(self.embed_shifted(batch["target"]))
        length = x.shape[1]
        causal_bias = torch.full((length, length), _MASKED_SCORE, device=x.device).triu(1)
        for layer, keys_and_values in zip(self.decoder, source_by_layer, strict=True):
            x = layer(x, causal_bias, (keys_and_values, padding_bias))
        return x

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        source_by_layer, padding_bias = self._run_encoder(batch)
        stacked = torch.stack([torch.stack(keys_and_values, 1) for keys_and_values in source_by_layer], 1)
        return Memory(stacked, padding_bias), State(stacked[..., :0, :])

    def decode(self, inputs: Tensor, memory: Memory, state: State) -> tuple[Tensor, State]:
        x = self._add_positions(inputs, start=state.keys_and_values.shape[-2])
        cache = F.pad(state.keys_and_values, (0, 0, 0, 1))  # with room for this piece
        for index, layer in enumerate(self._decoder_layers):
            cache[:, index, ..., -1:, :] = torch.stack(layer.self_attn.keys_and_values(x), 1)
            source = memory.keys_and_values[:, index].unbind(1), memory.padding_bias
            x = layer(x, 0.0, source, cache[:, index].unbind(1))
        return x, State(cache)
