"""Finds a translator's folder, on this machine or on the Hugging Face hub, and reads what it is."""

import json
import logging
import os
from pathlib import Path

import msgspec
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.hashing import digest
from hypotaxis.core.hub import PINNED_REVISIONS, logged_progress, warn_of_other_revision
from hypotaxis.core.language import OTHER_LANGUAGE, Language, language_of_code
from hypotaxis.core.network import HUB_MIRROR_ADVICE, naming_socks_version
from hypotaxis.parsing.graphs import MODEL_FORMAT, read_config
from hypotaxis.tasks.translation.manifest import MANIFEST_FILE, Manifest

log = logging.getLogger(__name__)

DEFAULT_TRANSLATOR = "opus-mt"

MARIAN_CONFIG = "config.json"
MARIAN_SAFETENSORS = "model.safetensors"
MARIAN_TORCH_WEIGHTS = "pytorch_model.bin"
VOCABULARY_FILES = "source.spm", "target.spm", "vocab.json"
CTRANSLATE2_FOLDER = "ctranslate2"
_TOKENIZER_CONFIG = "tokenizer_config.json"
_REQUIRED_FILES = MARIAN_CONFIG, *VOCABULARY_FILES

_HUB_NAME = regex.compile(r"\w[\w.-]*/\w[\w.-]*(?:@\w[\w./-]*)?")  # OWNER/NAME or OWNER/NAME@REVISION
_SNAPSHOT_PATH = regex.compile(r"/models--(?P<owner>[^/]+?)--(?P<name>[^/]+)/snapshots/(?P<commit>[0-9a-f]{40})$")


def _has_marian_files(folder: Path) -> bool:
    has_weights = (folder / MARIAN_SAFETENSORS).exists() or (folder / MARIAN_TORCH_WEIGHTS).exists()
    return has_weights and all((folder / name).exists() for name in _REQUIRED_FILES)


def _snapshot(name: str, offline: bool) -> Path | None:
    """Returns the folder of a Marian model in the hub's cache, with weights of one format, or None."""
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    for weights in MARIAN_SAFETENSORS, MARIAN_TORCH_WEIGHTS:
        patterns = [*_REQUIRED_FILES, _TOKENIZER_CONFIG, weights]
        try:
            with naming_socks_version():
                folder = snapshot_download(
                    repository,
                    revision=revision or None,
                    allow_patterns=patterns,
                    local_files_only=offline,
                    tqdm_class=logged_progress(repository),
                )
        except Exception as error:  # the hub's errors and its HTTP library's have no narrower base
            if offline:
                continue
            raise _fetch_error(name, error) from None
        if _has_marian_files(Path(folder)):
            return Path(folder)
    return None


def _fetch_error(name: str, error: Exception) -> InputError:
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    repository, _, revision = name.partition("@")
    download = f"hf download {repository} {f'--revision {revision} ' if revision else ''}--local-dir DIR"
    is_unknown = isinstance(error, RepositoryNotFoundError | RevisionNotFoundError)
    advice = "Check the name, and any mirror in HF_ENDPOINT." if is_unknown else HUB_MIRROR_ADVICE
    return InputError(
        f"Cannot fetch {name} from the Hugging Face hub ({type(error.__cause__ or error).__name__}). {advice} "
        f"Or run `{download}` on a machine that can, and give that folder instead."
    )


def _fetch_from_hub(name: str) -> Path:
    """The network is asked only if the cache lacks the model, so its revision never changes unasked."""
    pinned_name = f"{name}@{PINNED_REVISIONS[name]}" if name in PINNED_REVISIONS else name
    try:
        folder = _snapshot(pinned_name, offline=True) or _snapshot(pinned_name, offline=False)
    except InputError:
        folder = _snapshot(name, offline=True)
        if folder is None:
            raise
        warn_of_other_revision(name, folder.name)
    if folder is None:
        raise InputError(f"{name} is no Marian model. Give one such as Helsinki-NLP/opus-mt-zh-en.")
    log.info("The translator is %s.", hub_origin(folder) or name)
    return folder


def hub_origin(folder: Path) -> str | None:
    """Returns `OWNER/NAME@COMMIT` of the hub's model that a folder is, or that it was trained from."""
    if snapshot := _SNAPSHOT_PATH.search(folder.as_posix()):
        return "{owner}/{name}@{commit}".format_map(snapshot.groupdict())
    return read_manifest(folder).origin


def find_folder(name: str | os.PathLike[str], to: Language) -> Path:
    """Returns the folder for `opus-mt`, a path, or a name on the hub. A missing path is never sent to the hub."""
    if name == DEFAULT_TRANSLATOR:
        return _fetch_from_hub(f"Helsinki-NLP/opus-mt-{OTHER_LANGUAGE[to]}-{to}")
    folder = Path(name)
    if isinstance(name, str) and _HUB_NAME.fullmatch(name) and not Path(folder.parts[0]).exists():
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
