"""Stand-ins for a network's layers that export to int8 operations."""

from typing import Any

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.network import round_rows

MOST_WEIGHT = 63  # seven bits, because full-range products overflow on processors without VNNI


class Int8Table(nn.Module):
    """A table that stays int8 until a row is looked up. Its tensors are named as in the weights file."""

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.rows, self.scale = (nn.Parameter(x, False) for x in round_rows(table.weight.detach()))

    def forward(self, keys: Tensor) -> Tensor:
        at = keys % len(self.rows)
        return self.rows[at].float() * self.scale[at]


class Evened(nn.Module):
    """The same linear map, on inputs evened out across channels (SmoothQuant, Xiao et al. 2023) and across pieces.

    A few channels and pieces of a pretrained encoder are far larger than the rest, and would use up int8's range.
    """

    def __init__(self, linear: nn.Linear, peaks: Tensor | None) -> None:
        super().__init__()
        self.bias, self.weight, self.shrink = linear.bias, linear.weight, None
        if peaks is not None:
            spread = (peaks / linear.weight.abs().amax(0)).clamp(min=1e-3).sqrt()
            self.weight, self.shrink = nn.Parameter(linear.weight * spread), 1 / spread

    def forward(self, x: Tensor) -> Tensor:
        if self.shrink is not None:
            return nn.functional.linear(x * self.shrink, self.weight, self.bias)
        peak = x.amax(-1, keepdim=True).clamp(min=0.2)  # after GELU, nothing is below -0.17
        return nn.functional.linear(x / peak, self.weight) * peak + self.bias


class _Product(torch.autograd.Function):
    """One operation of onnxruntime's, with the bias inside. Its own quantizer leaves the bias a pass of its own."""

    @staticmethod
    def forward(_: Any, x: Tensor, step: Tensor, zero: Tensor, weight: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        return (((x / step).round() + zero).clamp(0, 255) - zero) * step @ (weight * scale) + bias

    @staticmethod
    def symbolic(graph: Any, x: Any, step: Any, zero: Any, weight: Any, scale: Any, bias: Any) -> Any:
        rounded = graph.op("QuantizeLinear", x, step, zero)
        none = graph.op("Constant", value_t=torch.zeros((), dtype=torch.int8))
        product = graph.op("com.microsoft::MatMulIntegerToFloat", rounded, weight, step, scale, zero, none, bias)
        return product.setType(x.type().with_sizes([None] * 3))


class Int8Linear(nn.Module):
    """Its input's scale is fixed from the lowest and highest value seen, so no result depends on its batch."""

    def __init__(self, linear: nn.Linear, low: float, high: float) -> None:
        super().__init__()
        step, weight = max(high - low, 1e-6) / 255, linear.weight.detach().T
        spread = weight.abs().amax(0).clamp(min=1e-8) / MOST_WEIGHT
        parts = torch.tensor(step), torch.tensor(round(-low / step), dtype=torch.uint8)
        rounded = (weight / spread).round().to(torch.int8).contiguous()
        self.parts = nn.ParameterList(nn.Parameter(x, False) for x in (*parts, rounded, spread, linear.bias.detach()))

    def forward(self, x: Tensor) -> Tensor:
        return _Product.apply(x, *self.parts)
