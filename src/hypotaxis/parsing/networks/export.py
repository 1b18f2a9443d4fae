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
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.parsing.engine import ENGLISH_PARSER
from hypotaxis.parsing.graphs import ENCODER, TOKENIZER
from hypotaxis.parsing.networks.int8 import Int8Linear, Int8Table, Int8WindowLinear, SmoothedLinear
from hypotaxis.parsing.networks.layers import HashedEmbedding
from hypotaxis.parsing.networks.network import MAX_FLOAT_WEIGHTS, ParsingNetwork
from hypotaxis.parsing.networks.packing import WindowLinear
from hypotaxis.parsing.networks.pretrained import PretrainedEncoder

Inputs = dict[str, Array]
Ranges = dict[nn.Module, tuple[float, float]]  # the lowest and the highest input of each linear layer

_OPSET = 20
_WORD_AXES = {0: "sentences", 1: "words"}  # of every input that is not named below
_DYNAMIC_AXES = {
    "atoms": {0: "atoms"},
    "context": {0: "atoms"},
    "states": {0: "atoms"},
    "nodes": {0: "words"},
    "neighbours": {0: "words"},
    "planes": {1: "rows", 2: "columns"},
    "chinese": {0: "rows"},
    "english": {0: "columns"},
}
# Texts on which graphs are traced, and scales are set.
_PROBES = (
    "The committee, which met on 4 May, said that prices would rise if the new pumps weren't delivered.",
    "委员会于5月4日开会，认为如果新的水泵不能按时交付，价格就会上涨。",
    "Could you tell me where Dr. Chen left her keys?",
    "他站在窗前看了很久，终于说：“我们回家吧！”",
)


@contextmanager
def _exporting() -> Iterator[Path]:
    """Yields a scratch file, and silences the exporters' advice to their programmers."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"), TemporaryDirectory() as scratch, torch.no_grad():
            yield Path(scratch) / "traced.onnx"
    finally:
        logging.disable(logging.NOTSET)


def _trace(module: nn.Module, sample: Inputs, path: Path) -> onnx.ModelProto:
    axes = {name: _DYNAMIC_AXES.get(name, _WORD_AXES) for name in sample}
    arguments = tuple(map(torch.from_numpy, sample.values()))
    torch.onnx.export(
        module, arguments, path, input_names=list(sample), dynamic_axes=axes, dynamo=False, opset_version=_OPSET
    )
    model = onnx.load(path)
    for node in model.graph.node:
        node.doc_string = ""  # a traceback, with this machine's paths
    return model


def _make_tables_inputs(graph: onnx.GraphProto, graph_name: str) -> None:
    """Turns the int8 tables into inputs of the graph, under the names that they have in the weights file."""
    input_names = {}
    for tensor in list(graph.initializer):
        table, _, part = tensor.name.rpartition(".")
        if part not in ("rows", "scale"):
            continue
        name = f"{graph_name}.{table}.weight" if part == "rows" else f"{graph_name}.{table}.weight.scale"
        input_names[tensor.name] = name
        graph.input.append(onnx.helper.make_tensor_value_info(name, tensor.data_type, tensor.dims))
        graph.initializer.remove(tensor)
    for node in graph.node:
        node.input[:] = [input_names.get(name, name) for name in node.input]


def export_plain(module: nn.Module, sample: Inputs, path: Path) -> None:
    """Writes the module's graph as it is, in float32."""
    with _exporting() as scratch, atomic_file(path) as draft:
        draft.write_bytes(_trace(module, sample, scratch).SerializeToString())


@torch.no_grad()
def _smooth(encoder: PretrainedEncoder) -> None:
    """Evens out the inputs of the encoder's linear layers."""
    peaks: dict[nn.Module, Tensor] = defaultdict(lambda: torch.zeros(()))

    def record_peaks(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[linear] = peaks[linear].maximum(inputs[0].abs().amax((0, 1)))

    linears = encoder.linears()
    for _, _, linear in linears:
        linear.register_forward_pre_hook(record_peaks)
    for text in _PROBES:
        encoder(torch.tensor([encoder.tokenizer.encode(text).ids]))
    for parent, name, linear in linears:
        follows_gelu = linear.in_features > linear.out_features
        setattr(parent, name, SmoothedLinear(linear, None if follows_gelu else peaks[linear]))


def export_encoder(encoder: PretrainedEncoder, folder: Path, exact: bool = False) -> None:
    """Writes the encoder, and uses it up. An `exact` one stays in float32, since a GPU lacks the int8 operations."""
    encoder.cpu().eval().merge()
    with atomic_file(folder / TOKENIZER) as draft:
        encoder.tokenizer.save(str(draft))
    pieces = encoder.tokenizer.encode(_PROBES[0]).ids
    if exact:
        export_plain(encoder, {"pieces": np.array([pieces, pieces])}, folder / ENCODER)
        return
    _smooth(encoder)
    encoder.embeddings.word_embeddings = Int8Table(encoder.embeddings.word_embeddings)
    with _exporting() as scratch, atomic_file(folder / ENCODER) as draft:
        graph = _trace(encoder, {"pieces": np.array([pieces])}, scratch).graph
        weights = {tensor.name for tensor in graph.initializer}
        products = [node.name for node in graph.node if node.op_type == "MatMul" and node.input[1] in weights]
        quantize_dynamic(
            scratch,
            draft,
            per_channel=True,
            reduce_range=True,
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=products,
        )


def _calibrate(network: ParsingNetwork, texts: Sequence[str]) -> tuple[dict[str, Inputs], Ranges]:
    """Parses the texts. Returns a sample of each graph's inputs, and a student's ranges."""
    samples = {}
    ranges: Ranges = {}
    engine = network.engine()

    def record_sample(graph: str, inputs: Inputs) -> list[Array]:
        samples[graph] = inputs
        return engine.run(graph, inputs)

    def record_range(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        lowest, highest = ranges.get(linear, (0, 0))
        ranges[linear] = min(lowest, float(inputs[0].min())), max(highest, float(inputs[0].max()))

    for module in network.modules():
        if isinstance(module, nn.Linear) and not network.encoder:
            module.register_forward_pre_hook(record_range)
    replace(engine, run=record_sample).parse(texts)
    return samples, ranges


def _quantize(network: ParsingNetwork, ranges: Ranges) -> None:
    for name, module in list(network.named_modules(remove_duplicate=False)):
        if isinstance(module, HashedEmbedding) and module.weight.numel() > MAX_FLOAT_WEIGHTS:
            network.set_submodule(name, Int8Table(module))
        elif isinstance(module, WindowLinear) and module in ranges:
            network.set_submodule(name, Int8WindowLinear(module, *ranges[module]))
        elif isinstance(module, nn.Linear) and module in ranges:
            network.set_submodule(name, Int8Linear(module, *ranges[module]))


def export(folder: Path, texts: Sequence[str] = (), exact: bool = False) -> None:
    """Writes the graphs beside the weights. Unless `exact`, a student's are int8, with scales set on the texts."""
    network = ParsingNetwork.load(folder)
    samples, ranges = _calibrate(network, [*_PROBES, *texts])
    network.cpu()
    if not exact:
        _quantize(network, ranges)
    for name, sample in samples.items():
        with _exporting() as scratch, atomic_file(folder / f"{name}.onnx") as draft:
            model = _trace(network.get_submodule(name), sample, scratch)
            _make_tables_inputs(model.graph, "parser" if name == ENGLISH_PARSER else name)  # they share one
            draft.write_bytes(model.SerializeToString())
    if network.encoder:
        export_encoder(network.encoder, folder, exact)
