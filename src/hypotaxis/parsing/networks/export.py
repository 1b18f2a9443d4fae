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
from hypotaxis.parsing.graphs import GRAPHS, TOKENIZER
from hypotaxis.parsing.networks.int8 import Evened, Int8Linear, Int8Table
from hypotaxis.parsing.networks.layers import HashedEmbedding
from hypotaxis.parsing.networks.network import ROUNDED, ParsingNetwork
from hypotaxis.parsing.networks.pretrained import PretrainedEncoder

Inputs = dict[str, Array]
_AXES = {key: {0: "atoms"} for key in ("atoms", "context", "states")}
_AXES |= {"planes": {1: "rows", 2: "columns"}, "chinese": {0: "rows"}, "english": {0: "columns"}}
_PROBES = (
    "The committee, which met on 4 May, said that prices would rise if the new pumps weren't delivered.",
    "委员会于5月4日开会，认为如果新的水泵不能按时交付，价格就会上涨。",
    "Could you tell me where Dr. Chen left her keys?",
    "他站在窗前看了很久，终于说：“我们回家吧！”",
)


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


def export_plain(module: nn.Module, sample: Inputs, path: Path) -> None:
    with _quietly() as scratch, atomic_file(path) as draft:
        draft.write_bytes(_trace(module, sample, scratch / "exact.onnx").SerializeToString())


def export_encoder(encoder: PretrainedEncoder, folder: Path, exact: bool = False) -> None:
    """Uses the encoder up. An `exact` one stays in float32, since a GPU lacks the int8 operations."""
    encoder.cpu().eval().merge()
    with atomic_file(folder / TOKENIZER) as draft:
        encoder.tokenizer.save(str(draft))
    if exact:
        export_plain(
            encoder, {"pieces": np.array([encoder.tokenizer.encode(_PROBES[0]).ids] * 2)}, folder / "encoder.onnx"
        )
        return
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
            setattr(parent, key, Evened(linear, None if narrows else peaks[linear]))
        encoder.embeddings.word_embeddings = Int8Table(encoder.embeddings.word_embeddings)
        graph = _trace(encoder, {"pieces": pieces.numpy()}, scratch / "exact.onnx").graph
        with atomic_file(folder / "encoder.onnx") as draft:
            chosen = {"op_types_to_quantize": ["MatMul"], "nodes_to_quantize": _weighted_products(graph)}
            quantize_dynamic(scratch / "exact.onnx", draft, per_channel=True, reduce_range=True, **chosen)


def export(folder: Path, texts: Sequence[str] = (), exact: bool = False) -> None:
    """Writes the graphs beside the weights. Unless `exact`, a student's are int8, with scales taken from the texts."""
    model, samples = ParsingNetwork.load(folder), {}
    ranges: dict[nn.Module, tuple[float, float]] = defaultdict(lambda: (0, 0))
    engine = model.engine()

    def record(graph: str, inputs: Inputs) -> list[Array]:
        samples[graph] = inputs
        return engine.run(graph, inputs)

    def widen(linear: nn.Module, given: tuple[Tensor]) -> None:
        ranges[linear] = min(ranges[linear][0], float(given[0].min())), max(ranges[linear][1], float(given[0].max()))

    for module in model.modules():
        if isinstance(module, nn.Linear) and not model.encoder:
            module.register_forward_pre_hook(widen)
    replace(engine, run=record).parse([*_PROBES, *texts])
    for name, module in list(model.cpu().named_modules()) * (not exact):
        if isinstance(module, HashedEmbedding) and module.weight.numel() > ROUNDED:
            model.set_submodule(name, Int8Table(module))
        elif isinstance(module, nn.Linear) and module in ranges:
            model.set_submodule(name, Int8Linear(module, *ranges[module]))
    for name in GRAPHS:
        with _quietly() as scratch, atomic_file(folder / f"{name}.onnx") as draft:
            graph = _trace(model.get_submodule(name), samples[name], scratch / "exact.onnx")
            draft.write_bytes(_take_out_tables(graph, name).SerializeToString())
    if model.encoder:
        export_encoder(model.encoder, folder, exact)
