"""Stand-ins for a network's layers that export to int8 operations."""

from typing import Any

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.network import round_rows
from hypotaxis.parsing.networks.packing import WindowLinear, windows

_MAX_WEIGHT = 63  # seven bits, because full-range products overflow on processors without VNNI
_MAX_ACTIVATION = 255
_MIN_GELU_PEAK = 0.2  # so that it covers GELU's lowest value, -0.17


def _constant(tensor: Tensor) -> nn.Parameter:
    return nn.Parameter(tensor, requires_grad=False)


class Int8Table(nn.Module):
    """A table that stays int8 until a row is looked up."""

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.rows, self.scale = map(_constant, round_rows(table.weight.detach()))

    def forward(self, keys: Tensor) -> Tensor:
        indices = keys % len(self.rows)
        return self.rows[indices].float() * self.scale[indices]


class SmoothedLinear(nn.Module):
    """The same linear map, on inputs that are evened out so that a few large ones do not use up int8's range.

    Given each channel's peak, it evens the channels (SmoothQuant, Xiao et al. 2023). Otherwise it evens the pieces.
    """

    def __init__(self, linear: nn.Linear, channel_peaks: Tensor | None) -> None:
        super().__init__()
        self.bias = linear.bias
        self.weight = linear.weight
        self.input_scale = None
        if channel_peaks is not None:
            smoothing = (channel_peaks / linear.weight.abs().amax(0)).clamp(min=1e-3).sqrt()
            self.weight = nn.Parameter(linear.weight * smoothing)
            self.input_scale = 1 / smoothing

    def forward(self, x: Tensor) -> Tensor:
        if self.input_scale is not None:
            return nn.functional.linear(x * self.input_scale, self.weight, self.bias)
        peak = x.amax(-1, keepdim=True).clamp(min=_MIN_GELU_PEAK)
        return nn.functional.linear(x / peak, self.weight) * peak + self.bias


class _Quantization(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, x: Tensor, scale: Tensor, zero: Tensor) -> Tensor:
        return ((x / scale).round() + zero).clamp(0, _MAX_ACTIVATION).to(torch.uint8)

    @staticmethod
    def symbolic(graph: Any, x: Any, scale: Any, zero: Any) -> Any:
        return graph.op("QuantizeLinear", x, scale, zero)


class _Int8Product(torch.autograd.Function):
    """One operation of onnxruntime's, with the bias inside. Its quantizer would leave the bias to a second pass."""

    @staticmethod
    def forward(
        _: Any, x: Tensor, x_scale: Tensor, x_zero: Tensor, weight: Tensor, weight_scale: Tensor, bias: Tensor
    ) -> Tensor:
        return (x.float() - x_zero) * x_scale @ (weight * weight_scale) + bias

    @staticmethod
    def symbolic(graph: Any, x: Any, x_scale: Any, x_zero: Any, weight: Any, weight_scale: Any, bias: Any) -> Any:
        weight_zero = graph.op("Constant", value_t=torch.zeros((), dtype=torch.int8))
        product = graph.op(
            "com.microsoft::MatMulIntegerToFloat", x, weight, x_scale, weight_scale, x_zero, weight_zero, bias
        )
        return product.setType(x.type().with_dtype(torch.float32).with_sizes([None] * x.type().dim()))


class Int8Linear(nn.Module):
    """Its input's scale is fixed from the lowest and the highest value seen, so no result depends on its batch."""

    def __init__(self, linear: nn.Linear, lowest: float, highest: float) -> None:
        super().__init__()
        x_scale = max(highest - lowest, 1e-6) / _MAX_ACTIVATION
        x_zero = torch.tensor(round(-lowest / x_scale), dtype=torch.uint8)
        weight = linear.weight.detach().T
        weight_scale = weight.abs().amax(0).clamp(min=1e-8) / _MAX_WEIGHT
        quantized_weight = (weight / weight_scale).round().to(torch.int8).contiguous()
        operands = torch.tensor(x_scale), x_zero, quantized_weight, weight_scale, linear.bias.detach()
        self.operands = nn.ParameterList(map(_constant, operands))

    def forward(self, x: Tensor) -> Tensor:
        x_scale, x_zero, *_ = self.operands
        return _Int8Product.apply(_Quantization.apply(x, x_scale, x_zero), *self.operands)


class Int8WindowLinear(Int8Linear):
    """Puts its windows together after the rows are quantized, when they are a quarter of the size."""

    def __init__(self, linear: WindowLinear, lowest: float, highest: float) -> None:
        super().__init__(linear, lowest, highest)
        self.part_width = linear.part_width
        self.zero = int(self.operands[1])

    def forward(self, x: Tensor, parts: Tensor) -> Tensor:  # type: ignore[override]
        x_scale, x_zero, *_ = self.operands
        quantized = _Quantization.apply(x, x_scale, x_zero)
        return _Int8Product.apply(windows(quantized, parts, self.part_width, self.zero), *self.operands)
