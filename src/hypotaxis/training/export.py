"""Turns a network into the ONNX graphs that the engine runs."""

import logging
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_dynamic, quantize_static
from torch import Tensor, nn

from hypotaxis.alignment.evidence import PLANES
from hypotaxis.formats.atomic import replacing
from hypotaxis.parsing.stored import GRAPHS, TOKENIZER
from hypotaxis.text.arrays import Array
from hypotaxis.training.linker import Linker
from hypotaxis.training.model import ROUNDED, Model, round_rows
from hypotaxis.training.network import Hashed
from hypotaxis.training.pretrained import Pretrained

Inputs = dict[str, Array]
# Seven-bit weights, because full-range products overflow on processors without VNNI.
_WEIGHTS = {"per_channel": True, "reduce_range": True, "op_types_to_quantize": ["MatMul"]}
_AXES = {key: {0: "atoms"} for key in ("atoms", "context", "states")}
_AXES |= {"planes": {1: "rows", 2: "columns"}, "chinese": {0: "rows"}, "english": {0: "columns"}}
_PROBES = (
    "The committee, which met on 4 May, said that prices would rise if the new pumps weren't delivered.",
    "委员会于5月4日开会，认为如果新的水泵不能按时交付，价格就会上涨。",
    "Could you tell me where Dr. Chen left her keys?",
    "他站在窗前看了很久，终于说：“我们回家吧！”",
)


class _Samples(CalibrationDataReader):
    def __init__(self, samples: Sequence[Inputs]) -> None:
        self.left = iter(samples)

    def get_next(self) -> Inputs | None:
        return next(self.left, None)


class _Int8Table(nn.Module):
    """A table that stays int8 until a row is looked up. Its tensors are named as in the weights file."""

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.rows, self.scale = (nn.Parameter(x, False) for x in round_rows(table.weight.detach()))

    def forward(self, keys: Tensor) -> Tensor:
        at = keys % len(self.rows)
        return self.rows[at].float() * self.scale[at]


class _Evened(nn.Module):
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


@contextmanager
def _quietly() -> Iterator[Path]:
    """A scratch folder, and silence from the exporters' advice to their programmers."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"), TemporaryDirectory() as scratch, torch.no_grad():
            yield Path(scratch)
    finally:
        logging.disable(logging.NOTSET)


def _trace(module: nn.Module, sample: Inputs, path: Path) -> onnx.ModelProto:
    axes = {key: _AXES.get(key, {0: "sentences", 1: "words"}) for key in sample}
    given = tuple(map(torch.from_numpy, sample.values()))
    torch.onnx.export(module, given, path, input_names=list(sample), dynamic_axes=axes, dynamo=False, opset_version=20)
    model = onnx.load(path)
    for node in model.graph.node:
        node.doc_string = ""  # a traceback, with this machine's paths
    return model


def _weighted_products(graph: onnx.GraphProto) -> list[str]:
    stored = {tensor.name for tensor in graph.initializer}
    return [node.name for node in graph.node if node.op_type == "MatMul" and node.input[1] in stored]


def _take_out_tables(model: onnx.ModelProto, graph_name: str) -> onnx.ModelProto:
    """Makes the tables inputs of the graph."""
    graph, names = model.graph, {}
    for tensor in [tensor for tensor in graph.initializer if tensor.name.endswith((".rows", ".scale"))]:
        table, _, part = tensor.name.rpartition(".")
        names[tensor.name] = f"{graph_name}.{table}.weight" + ".scale" * (part == "scale")
        graph.input.append(onnx.helper.make_tensor_value_info(names[tensor.name], tensor.data_type, tensor.dims))
        graph.initializer.remove(tensor)
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
    return model


def export_linker(linker: Linker, path: Path) -> None:
    sample = {"planes": np.zeros((PLANES, 4, 5), np.float32)}
    sample |= {"chinese": np.zeros((4, 3), np.int64), "english": np.zeros((5, 3), np.int64)}
    with _quietly() as scratch, replacing(path) as draft:
        draft.write_bytes(_trace(linker, sample, scratch / "exact.onnx").SerializeToString())


def export_encoder(encoder: Pretrained, folder: Path) -> None:
    """Uses the encoder up: its adapter is merged and its layers are replaced."""
    encoder.cpu().eval().merge()
    peaks: dict[nn.Module, Tensor] = defaultdict(lambda: torch.zeros(()))
    linears = encoder.linears()
    with _quietly() as scratch:
        for _, _, linear in linears:
            linear.register_forward_pre_hook(
                lambda own, given: peaks.update({own: peaks[own].maximum(given[0].abs().amax((0, 1)))})
            )
        for text in _PROBES:
            encoder(pieces := torch.tensor([encoder.tokenizer.encode(text).ids]))
        for parent, key, linear in linears:
            narrows = linear.in_features > linear.out_features
            setattr(parent, key, _Evened(linear, None if narrows else peaks[linear]))
        encoder.embeddings.word_embeddings = _Int8Table(encoder.embeddings.word_embeddings)
        graph = _trace(encoder, {"pieces": pieces.numpy()}, scratch / "exact.onnx").graph
        with replacing(folder / "encoder.onnx") as draft:
            products = _weighted_products(graph)
            quantize_dynamic(scratch / "exact.onnx", draft, nodes_to_quantize=products, **_WEIGHTS)
    with replacing(folder / TOKENIZER) as draft:
        encoder.tokenizer.save(str(draft))


def export(folder: Path, texts: Sequence[str] = ()) -> None:
    """Writes the graphs beside the weights. A student's are int8, with fixed scales taken from the texts."""
    model, samples = Model.load(folder), defaultdict(list)
    engine = model.engine()

    def record(graph: str, inputs: Inputs) -> list[Array]:
        samples[graph].append(inputs)
        return engine.run(graph, inputs)

    replace(engine, run=record).parse([*_PROBES, *texts])
    model.cpu()
    for name, table in list(model.named_modules()):
        if isinstance(table, Hashed) and table.weight.numel() > ROUNDED:
            model.set_submodule(name, _Int8Table(table))
    for name in GRAPHS:
        with _quietly() as scratch, replacing(folder / f"{name}.onnx") as draft:
            graph = _trace(model.get_submodule(name), samples[name][-1], scratch / "exact.onnx")
            if not model.encoder:
                quantize_static(
                    scratch / "exact.onnx",
                    scratch / "int8.onnx",
                    _Samples(samples[name]),
                    quant_format=QuantFormat.QDQ,
                    activation_type=QuantType.QUInt8,
                    nodes_to_quantize=_weighted_products(graph.graph),
                    extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
                    **_WEIGHTS,
                )
                graph = onnx.load(scratch / "int8.onnx")
            draft.write_bytes(_take_out_tables(graph, name).SerializeToString())
    if model.encoder:
        export_encoder(model.encoder, folder)
