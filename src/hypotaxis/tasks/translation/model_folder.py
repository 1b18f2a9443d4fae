"""Finds a translator's folder, on this machine or on the Hugging Face hub, and reads what it is."""

import json
import os
from pathlib import Path
from typing import Any

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.hashing import digest
from hypotaxis.io.reader import language_of
from hypotaxis.parsing.graphs import read_config
from hypotaxis.tasks.translation.backend import MANIFEST

DEFAULT = "opus-mt"
_FILES = "config.json", "source.spm", "target.spm", "vocab.json"
_WEIGHTS = "model.safetensors", "pytorch_model.bin"


def _is_whole(folder: Path) -> bool:
    return all((folder / name).exists() for name in _FILES) and any((folder / name).exists() for name in _WEIGHTS)


def _fetched(name: str) -> Path:
    """From the cache if it is there, so that the network is asked only once."""
    from huggingface_hub import snapshot_download

    trouble = "it is no Marian model"
    for offline, weights in (True, _WEIGHTS), (False, _WEIGHTS[:1]), (False, _WEIGHTS[1:]):
        try:
            patterns = [*_FILES, "tokenizer_config.json", *weights]
            if _is_whole(folder := Path(snapshot_download(name, allow_patterns=patterns, local_files_only=offline))):
                return folder
        except Exception as error:  # the hub's errors and its HTTP library's have no narrower base
            if not offline:
                trouble = type(error).__name__
                break
    raise InputError(
        f"Cannot fetch {name} from huggingface.co ({trouble}). On a machine that can, run "
        f"`hf download {name} --local-dir DIR`, and give that folder instead."
    )


def find_folder(name: str | os.PathLike[str], to: Language) -> Path:
    """`opus-mt`, a folder, or a name on the hub. A path that is missing is never sent to the hub."""
    if name == DEFAULT:
        return _fetched(f"Helsinki-NLP/opus-mt-{OTHER_LANGUAGE[to]}-{to}")
    path = Path(name)
    if isinstance(name, str) and regex.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) and not path.parent.exists():
        return _fetched(name)
    read_manifest(path)
    return path


def read_manifest(folder: Path) -> dict[str, Any]:
    """Ours, or the like of it for a Marian folder. `targets` is empty where the folder does not say."""
    if (folder / MANIFEST).exists():
        return read_config(folder, MANIFEST, "train translator")
    try:
        config, optional = json.loads((folder / "config.json").read_bytes()), folder / "tokenizer_config.json"
        words = json.loads(optional.read_bytes()) if optional.exists() else {}
        is_marian = _is_whole(folder) and config["model_type"] == "marian"
    except (OSError, ValueError, LookupError, TypeError):
        is_marian = False
    if not is_marian:
        raise InputError(
            f"{folder} is no translator. Give {DEFAULT}, a Marian folder, "
            "a folder that `hypotaxis train translator` finished, or a URL."
        )
    if not config.get("share_encoder_decoder_embeddings", True):
        raise InputError(
            f"{folder} has a vocabulary for each side, which CTranslate2 cannot convert. Give a model with one."
        )
    return {"architecture": "transformer", "targets": [*filter(None, [language_of(words.get("target_lang") or "")])]}


def stamp(folder: Path) -> str:
    """Changes when a file of the folder does."""
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    return digest([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
