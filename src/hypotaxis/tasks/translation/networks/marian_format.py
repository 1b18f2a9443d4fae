"""Reads and writes a Transformer as the Transformers library stores a Marian model, and converts that."""

import json
import warnings
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file

from hypotaxis.tasks.translation.manifest import ModelConfig
from hypotaxis.tasks.translation.model_folder import MARIAN_CONFIG, MARIAN_SAFETENSORS, MARIAN_TORCH_WEIGHTS
from hypotaxis.tasks.translation.networks.transformer import MAX_POSITIONS, Transformer

_PAD_LOGIT = -1e4
_MARIAN_CONFIG_KEYS = {  # by the fields of ModelConfig
    "width": "d_model",
    "heads": "encoder_attention_heads",
    "encoder_layers": "encoder_layers",
    "decoder_layers": "decoder_layers",
    "encoder_inner": "encoder_ffn_dim",
    "decoder_inner": "decoder_ffn_dim",
    "activation": "activation_function",
    "scaled": "scale_embedding",
}


def _marian_layer_keys(network: Transformer) -> dict[str, str]:
    """Maps the layers' parameters, as `encoder.0.fc1.bias` to `model.encoder.layers.0.fc1.bias`."""
    keys = {}
    for name, _ in network.named_parameters():
        stack, _, rest = name.partition(".")
        if rest:
            keys[name] = f"model.{stack}.layers.{rest}"
    return keys


def save_marian(network: Transformer, folder: Path) -> None:
    """Marian has one piece more, the padding. It comes last, starts the decoder, and is never written."""
    weights = network.cpu_state_dict()
    marian_weights = {key: weights[name] for name, key in _marian_layer_keys(network).items()}
    marian_weights["model.shared.weight"] = F.pad(weights["table"], (0, 0, 0, 1))
    marian_weights["final_logits_bias"] = F.pad(weights["bias"], (0, 1), value=_PAD_LOGIT)[None]
    save_file(marian_weights, folder / MARIAN_SAFETENSORS, {"format": "pt"})

    pad_id = len(network.table)
    marian_config = {key: getattr(network.config, field) for field, key in _MARIAN_CONFIG_KEYS.items()} | {
        "model_type": "marian",
        "architectures": ["MarianMTModel"],
        "is_encoder_decoder": True,
        "decoder_attention_heads": network.config.heads,
        "max_position_embeddings": MAX_POSITIONS,
        "vocab_size": pad_id + 1,
        "pad_token_id": pad_id,
        "decoder_start_token_id": pad_id,
        "eos_token_id": 0,
    }
    (folder / MARIAN_CONFIG).write_text(json.dumps(marian_config, indent=2))


def load_marian(folder: Path) -> Transformer:
    marian_config = json.loads((folder / MARIAN_CONFIG).read_bytes())
    config = ModelConfig("transformer", **{field: marian_config[key] for field, key in _MARIAN_CONFIG_KEYS.items()})
    if (folder / MARIAN_SAFETENSORS).exists():
        marian_weights = load_file(folder / MARIAN_SAFETENSORS)
    else:
        marian_weights = torch.load(folder / MARIAN_TORCH_WEIGHTS, "cpu", weights_only=True)

    network = Transformer(config, marian_config["vocab_size"] - 1)
    weights = {name: marian_weights[key] for name, key in _marian_layer_keys(network).items()}
    weights["table"] = marian_weights["model.shared.weight"][:-1]
    weights["bias"] = marian_weights["final_logits_bias"][0, :-1]
    network.load_state_dict(weights)
    return network


def convert_to_ctranslate2(folder: Path, destination: Path) -> None:
    """Converts a Marian folder to int8, without the libraries' advice to their programmers."""
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with warnings.catch_warnings(action="ignore"):
        TransformersConverter(str(folder)).convert(str(destination), quantization="int8", force=True)
