"""What the four architectures share: one table of pieces, for reading and for writing."""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.training.translator.layers import Dropout, smoothed_entropy


@dataclass(frozen=True)
class Shape:
    """An LSTM takes only the width."""

    architecture: str
    width: int
    heads: int = 4
    encoder_layers: int = 1
    decoder_layers: int = 1
    encoder_inner: int = 0
    decoder_inner: int = 0
    activation: str = "relu"
    scaled: bool = True  # the pieces' vectors are multiplied by the root of the width


class Network(nn.Module):
    bias: Tensor

    def __init__(self, shape: Shape, pieces: int) -> None:
        super().__init__()
        self.shape, self.drop = shape, Dropout()
        self.table = nn.Parameter(torch.randn(pieces, shape.width) * shape.width**-0.5)
        self.register_buffer("bias", torch.zeros(pieces))  # a parent's; learning it costs a tenth of a step

    def trained(self) -> dict[str, nn.Parameter]:
        return dict(self.named_parameters())

    def stored(self) -> dict[str, Tensor]:
        """The weights to save. On a GPU an LSTM's share one buffer, which safetensors refuses."""
        return {name: weight.cpu() for name, weight in self.state_dict().items()}

    def embed(self, pieces: Tensor) -> Tensor:
        return F.embedding(pieces, self.table) * (self.shape.width**0.5 if self.shape.scaled else 1)

    def embed_before(self, pieces: Tensor) -> Tensor:
        """What the decoder reads to write each piece: the one before, and zeros at the start."""
        return F.pad(self.embed(pieces[:, :-1]), (0, 0, 1, 0))

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.table, self.bias)

    def encode(self, batch: Batch) -> tuple[Any, Any]:
        """What the decoder has of the source, and its first state: named tuples of tensors, a row a sentence."""
        raise NotImplementedError

    def decode(self, before: Tensor, memory: Any, state: Any, /) -> tuple[Any, ...]:
        """Begins with the states to write from, and the next state."""
        raise NotImplementedError

    def loss(self, batch: Batch, smoothing: float) -> Tensor:
        """Summed over the target's pieces. Calling the network gives the state [pairs, pieces, width] for each."""
        mask = batch["target_mask"]
        return smoothed_entropy(self(batch)[mask], self.table, self.bias, batch["target"][mask], smoothing)
