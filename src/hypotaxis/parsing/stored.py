"""A network's folder, and the engine that runs its ONNX graphs."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from hypotaxis.cores import cores
from hypotaxis.errors import InputError
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.labels import Labels
from hypotaxis.text.arrays import Array

FORMAT = 1
CONFIG, WEIGHTS, TOKENIZER = "config.json", "weights.safetensors", "tokenizer.json"
GRAPHS = "segmenter", "parser", "labeller"


def read_config(folder: Path, name: str = CONFIG, maker: str = "train parser") -> dict[str, Any]:
    try:
        config: dict[str, Any] = json.loads((folder / name).read_bytes())
        newer = config["format"] > FORMAT
    except (OSError, ValueError, KeyError, TypeError):
        shipped = "fast, accurate, or " * (maker == "train parser")
        raise InputError(f"{folder} is not a model. Use {shipped}a folder that `hypotaxis {maker}` wrote.") from None
    if newer:
        raise InputError(f"The model in {folder} was made by a later release. Upgrade hypotaxis.")
    return config


def open_graph(path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it keeps a plan for every shape of input, and ours vary without end
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def load_encoder(folder: Path) -> Encoder:
    """Its activations are scaled anew in each run, so each text has a run to itself."""
    from tokenizers import Tokenizer

    session = open_graph(folder / "encoder.onnx", cores())
    return Encoder(
        Tokenizer.from_file(str(folder / TOKENIZER)),
        lambda texts: np.concatenate([session.run(None, {"pieces": text[None]})[0] for text in texts]),
    )


def load_engine(folder: Path) -> Engine:
    """The graphs take their hashed tables from the weights file, which thus serves training too and is stored once."""
    config = read_config(folder)
    sessions = {graph: open_graph(folder / f"{graph}.onnx") for graph in GRAPHS}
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

    return Engine(Labels(**config["labels"]), dictionary, run, load_encoder(folder) if config["encoder"] else None)
