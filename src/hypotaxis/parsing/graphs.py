"""A network's folder, and the engine that runs its ONNX graphs."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from hypotaxis.core.arrays import Array
from hypotaxis.core.cores import available_cores
from hypotaxis.core.errors import InputError
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import ENGLISH_PARSER, Engine
from hypotaxis.parsing.labels import Labels

MODEL_FORMAT = 2
CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.json"
ENCODER = "encoder.onnx"
GRAPHS = "segmenter", "parser", "labeller"
GPU_BATCH_SIZE = 50_000
GPU_PROVIDER = "CUDAExecutionProvider"
_CPU_PROVIDER = "CPUExecutionProvider"

onnxruntime.disable_telemetry_events()  # on Windows, and where the user's program loaded it before us


def read_config(folder: Path, name: str = CONFIG, maker: str = "train parser") -> dict[str, Any]:
    """Reads a JSON file of a model folder that the command `maker` wrote, and checks its format version."""
    try:
        config: dict[str, Any] = json.loads((folder / name).read_bytes())
        is_newer = config["format"] > MODEL_FORMAT
    except (OSError, ValueError, KeyError, TypeError):
        shipped = "fast, accurate, or " if maker == "train parser" else ""
        raise InputError(f"{folder} is not a model. Use {shipped}a folder that `hypotaxis {maker}` wrote.") from None
    if is_newer:
        raise InputError(f"The model in {folder} was made by a later release. Upgrade hypotaxis.")
    return config


def check_gpu() -> None:
    if GPU_PROVIDER not in onnxruntime.get_available_providers():
        raise InputError(
            "--gpu needs onnxruntime-gpu in place of onnxruntime. "
            "Run: pip uninstall onnxruntime && pip install 'onnxruntime-gpu[cuda,cudnn]'"
        )


def open_graph(path: Path, threads: int = 1, gpu: bool = False) -> onnxruntime.InferenceSession:
    """Opens a graph. A GPU that cannot be used is an error, where onnxruntime would take the CPU in silence."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it keeps a plan for every shape of input, and the shapes vary without end
    if not gpu:
        return onnxruntime.InferenceSession(path, options, providers=[_CPU_PROVIDER])
    with redirect_stdout(sys.stderr):  # it prints its troubles where our results go
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(path, options, providers=[GPU_PROVIDER, _CPU_PROVIDER])
    session.disable_fallback()
    if GPU_PROVIDER not in session.get_providers():
        raise InputError("onnxruntime could not use a GPU. Check its driver, CUDA and cuDNN, or leave out --gpu.")
    return session


def load_encoder(folder: Path, gpu: bool = False) -> Encoder:
    from tokenizers import Tokenizer

    session = open_graph(folder / ENCODER, available_cores(), gpu)

    def run(pieces: Array) -> Array:
        # On a CPU the graph is int8, and scales its activations anew in each run. So each text has a run to itself.
        batches = [pieces] if gpu else pieces[:, None]
        return np.concatenate([session.run(None, {"pieces": batch})[0] for batch in batches])

    return Encoder(Tokenizer.from_file(str(folder / TOKENIZER)), run)


class Graph:
    """Takes those of the given inputs that it has."""

    def __init__(self, path: Path, gpu: bool = False) -> None:
        self._session = open_graph(path, gpu=gpu)
        self.input_names = [graph_input.name for graph_input in self._session.get_inputs()]

    def run(self, inputs: dict[str, Array]) -> list[Array]:
        return self._session.run(None, {name: inputs[name] for name in self.input_names})


def load_engine(folder: Path, gpu: bool = False) -> Engine:
    """Opens a network. Its graphs take their hashed tables from the weights file, so that those are stored once."""
    config = read_config(folder)
    scorer_per_language = config["shape"].get("scorer_per_language", False)
    names = [*GRAPHS, ENGLISH_PARSER] if scorer_per_language else GRAPHS
    graphs = {name: Graph(folder / f"{name}.onnx", gpu) for name in names}
    input_names = {name for graph in graphs.values() for name in graph.input_names}
    with safe_open(folder / WEIGHTS, "numpy") as weights:
        dictionary = weights.get_tensor("dictionary")
        tables = {name: weights.get_tensor(name) for name in input_names.intersection(weights.keys())}
    return Engine(
        Labels(**config["labels"]),
        dictionary,
        lambda graph, inputs: graphs[graph].run(inputs | tables),
        load_encoder(folder, gpu) if config["encoder"] else None,
        GPU_BATCH_SIZE if gpu else Engine.batch_size,
        length_step=Engine.length_step if "mask" in input_names else 1,  # a graph of format 1 takes no padding
        scorer_per_language=scorer_per_language,
    )
