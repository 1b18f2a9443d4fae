"""What the four architectures share: one table of embeddings, for reading and for writing."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.tasks.translation.manifest import ModelConfig

_BYTE_VALUES = 256


class Dropout(nn.Module):
    """Dropout that makes eight choices from each random number, since drawing them is much of a step on a CPU."""

    rate = 0.0

    def forward(self, x: Tensor) -> Tensor:
        threshold = round(_BYTE_VALUES * self.rate)
        if not self.training or not threshold:
            return x
        random_words = torch.empty(x.numel() // 8 + 1, dtype=torch.int64, device=x.device).random_(-(2**63), None)
        random_bytes = random_words.view(torch.uint8)[: x.numel()].view(x.shape)
        keep = random_bytes >= threshold
        return x * keep.to(x.dtype).mul_(_BYTE_VALUES / (_BYTE_VALUES - threshold))


class Network(nn.Module):
    """An encoder-decoder. Calling it on a batch gives the decoder's output [pairs, target pieces, width].

    The names of the parameters, here and in the subclasses, are the keys of stored weights.
    """

    bias: Tensor

    def __init__(self, config: ModelConfig, vocabulary_size: int) -> None:
        super().__init__()
        self.config = config
        self.dropout = Dropout()
        self.table = nn.Parameter(torch.randn(vocabulary_size, config.width) * config.width**-0.5)
        # The output bias comes from a parent and is not learned, which would cost a tenth of a step.
        self.register_buffer("bias", torch.zeros(vocabulary_size))

    def trained(self) -> dict[str, nn.Parameter]:
        """Returns the parameters that the training loop updates."""
        return dict(self.named_parameters())

    def cpu_state_dict(self) -> dict[str, Tensor]:
        """Returns the weights to save. On a GPU an LSTM's share one buffer, which safetensors refuses."""
        return {name: weight.cpu() for name, weight in self.state_dict().items()}

    def embed(self, piece_ids: Tensor) -> Tensor:
        scale = self.config.width**0.5 if self.config.scaled else 1
        return F.embedding(piece_ids, self.table) * scale

    def embed_shifted(self, target_ids: Tensor) -> Tensor:
        """Returns what the decoder reads to write each piece: the piece before it, and zeros at the start."""
        return F.pad(self.embed(target_ids[:, :-1]), (0, 0, 1, 0))

    def logits(self, outputs: Tensor) -> Tensor:
        return F.linear(outputs, self.table, self.bias)

    def encode(self, batch: Batch) -> tuple[Any, Any]:
        """Returns the memory of the sources and the decoder's first state.

        Both are named tuples of tensors with a row for each sentence, so that a search can reorder them.
        """
        raise NotImplementedError

    def decode(self, inputs: Tensor, memory: Any, state: Any) -> tuple[Tensor, Any]:
        """Takes one step from the embeddings [sentences, 1, width], and returns the output and the next state."""
        raise NotImplementedError
