"""Finds a translator's folder, on this machine or on the Hugging Face hub, and reads what it is."""

import json
import os
from pathlib import Path

import msgspec
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.hashing import digest
from hypotaxis.core.language import OTHER_LANGUAGE, Language, language_of_code
from hypotaxis.parsing.graphs import MODEL_FORMAT, read_config
from hypotaxis.tasks.translation.manifest import MANIFEST_FILE, Manifest

DEFAULT_TRANSLATOR = "opus-mt"

MARIAN_CONFIG = "config.json"
MARIAN_SAFETENSORS = "model.safetensors"
MARIAN_TORCH_WEIGHTS = "pytorch_model.bin"
VOCABULARY_FILES = "source.spm", "target.spm", "vocab.json"
CTRANSLATE2_FOLDER = "ctranslate2"
_TOKENIZER_CONFIG = "tokenizer_config.json"
_REQUIRED_FILES = MARIAN_CONFIG, *VOCABULARY_FILES

_HUB_NAME = regex.compile(r"\w[\w.-]*/\w[\w.-]*")


def _has_marian_files(folder: Path) -> bool:
    has_weights = (folder / MARIAN_SAFETENSORS).exists() or (folder / MARIAN_TORCH_WEIGHTS).exists()
    return has_weights and all((folder / name).exists() for name in _REQUIRED_FILES)


def _fetch_from_hub(name: str) -> Path:
    """Returns a model's folder in the hub's cache. The network is asked only if it is not there."""
    from huggingface_hub import snapshot_download

    attempts = [
        (True, [MARIAN_SAFETENSORS, MARIAN_TORCH_WEIGHTS]),
        (False, [MARIAN_SAFETENSORS]),
        (False, [MARIAN_TORCH_WEIGHTS]),
    ]
    reason = "it is no Marian model"
    for offline, weight_files in attempts:
        patterns = [*_REQUIRED_FILES, _TOKENIZER_CONFIG, *weight_files]
        try:
            folder = Path(snapshot_download(name, allow_patterns=patterns, local_files_only=offline))
            if _has_marian_files(folder):
                return folder
        except Exception as error:  # the hub's errors and its HTTP library's have no narrower base
            if not offline:
                reason = type(error).__name__
                break
    raise InputError(
        f"Cannot fetch {name} from huggingface.co ({reason}). On a machine that can, run "
        f"`hf download {name} --local-dir DIR`, and give that folder instead."
    )


def find_folder(name: str | os.PathLike[str], to: Language) -> Path:
    """Returns the folder for `opus-mt`, a path, or a name on the hub. A missing path is never sent to the hub."""
    if name == DEFAULT_TRANSLATOR:
        return _fetch_from_hub(f"Helsinki-NLP/opus-mt-{OTHER_LANGUAGE[to]}-{to}")
    folder = Path(name)
    if isinstance(name, str) and _HUB_NAME.fullmatch(name) and not folder.parent.exists():
        return _fetch_from_hub(name)
    read_manifest(folder)  # which refuses a folder that is no translator
    return folder


def read_manifest(folder: Path) -> Manifest:
    """Returns the manifest that training wrote, or makes one for a Marian folder from elsewhere."""
    if not (folder / MANIFEST_FILE).exists():
        return _describe_marian_folder(folder)
    try:
        return msgspec.convert(read_config(folder, MANIFEST_FILE, "train translator"), Manifest)
    except msgspec.ValidationError as error:
        raise InputError(f"Cannot load the translator in {folder}: {error}") from error


def _describe_marian_folder(folder: Path) -> Manifest:
    tokenizer_path = folder / _TOKENIZER_CONFIG
    try:
        config = json.loads((folder / MARIAN_CONFIG).read_bytes())
        tokenizer_config = json.loads(tokenizer_path.read_bytes()) if tokenizer_path.exists() else {}
        is_marian = _has_marian_files(folder) and config["model_type"] == "marian"
    except (OSError, ValueError, LookupError, TypeError):
        is_marian = False
    if not is_marian:
        raise InputError(
            f"{folder} is no translator. Give {DEFAULT_TRANSLATOR}, a Marian folder, "
            "a folder that `hypotaxis train translator` finished, or a URL."
        )
    if not config.get("share_encoder_decoder_embeddings", True):
        raise InputError(
            f"{folder} has a vocabulary for each side, which CTranslate2 cannot convert. Give a model with one."
        )
    target = language_of_code(tokenizer_config.get("target_lang") or "")
    return Manifest(MODEL_FORMAT, "transformer", [target] if target else [])


def folder_stamp(folder: Path) -> str:
    """Returns a digest that changes when a file of the folder does."""
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    return digest([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
