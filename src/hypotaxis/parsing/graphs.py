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
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.labels import Labels

MODEL_FORMAT = 1
CONFIG, WEIGHTS, TOKENIZER = "config.json", "weights.safetensors", "tokenizer.json"
GRAPHS = "segmenter", "parser", "labeller"
GPU, GPU_BATCH = "CUDAExecutionProvider", 50_000
onnxruntime.disable_telemetry_events()  # on Windows, and where the user's program loaded it before us


def read_config(folder: Path, name: str = CONFIG, maker: str = "train parser") -> dict[str, Any]:
    try:
        config: dict[str, Any] = json.loads((folder / name).read_bytes())
        newer = config["format"] > MODEL_FORMAT
    except (OSError, ValueError, KeyError, TypeError):
        shipped = "fast, accurate, or " * (maker == "train parser")
        raise InputError(f"{folder} is not a model. Use {shipped}a folder that `hypotaxis {maker}` wrote.") from None
    if newer:
        raise InputError(f"The model in {folder} was made by a later release. Upgrade hypotaxis.")
    return config


def check_gpu() -> None:
    if GPU not in onnxruntime.get_available_providers():
        raise InputError(
            "--gpu needs onnxruntime-gpu in place of onnxruntime. "
            "Run: pip uninstall onnxruntime && pip install 'onnxruntime-gpu[cuda,cudnn]'"
        )


def open_graph(path: Path, threads: int = 1, gpu: bool = False) -> onnxruntime.InferenceSession:
    """onnxruntime would fall back to the CPU in silence."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it keeps a plan for every shape of input, and ours vary without end
    if not gpu:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    with redirect_stdout(sys.stderr):  # it prints its troubles where our results go
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(path, options, providers=[GPU, "CPUExecutionProvider"])
    session.disable_fallback()
    if GPU not in session.get_providers():
        raise InputError("onnxruntime could not use a GPU. Check its driver, CUDA and cuDNN, or leave out --gpu.")
    return session


def load_encoder(folder: Path, gpu: bool = False) -> Encoder:
    """In int8, its activations are scaled anew in each run, so each text has a run to itself. A GPU's is not int8."""
    from tokenizers import Tokenizer

    session = open_graph(folder / "encoder.onnx", available_cores(), gpu)

    def run(texts: Array) -> Array:
        return np.concatenate([session.run(None, {"pieces": own})[0] for own in ([texts] if gpu else texts[:, None])])

    return Encoder(Tokenizer.from_file(str(folder / TOKENIZER)), run)


def load_engine(folder: Path, gpu: bool = False) -> Engine:
    """The graphs take their hashed tables from the weights file, which thus serves training too and is stored once."""
    config = read_config(folder)
    sessions = {graph: open_graph(folder / f"{graph}.onnx", gpu=gpu) for graph in GRAPHS}
    with safe_open(folder / WEIGHTS, "numpy") as weights:
        dictionary, stored = weights.get_tensor("dictionary"), set(weights.keys())
        tables = {
            graph: {
                given.name: weights.get_tensor(given.name) for given in session.get_inputs() if given.name in stored
            }
            for graph, session in sessions.items()
        }

    def run(graph: str, inputs: dict[str, Array]) -> list[Array]:
        return sessions[graph].run(None, inputs | tables[graph])

    encoder = load_encoder(folder, gpu) if config["encoder"] else None
    return Engine(Labels(**config["labels"]), dictionary, run, encoder, GPU_BATCH if gpu else Engine.batch)
