"""Networks that are converted on the user's machine, once, and kept in the Hugging Face cache.

A network needs that if it stands on a pretrained encoder, which is fetched, or if it is to run without int8.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from hypotaxis.core.atomic import atomic_folder
from hypotaxis.core.errors import requiring_extra
from hypotaxis.core.hashing import DIGEST_LENGTH
from hypotaxis.core.version import __version__
from hypotaxis.parsing.graphs import CONFIG, WEIGHTS

_EXACT_MARK = "gpu"  # in the key of a conversion without int8


def digest_files(paths: Iterable[Path], salt: str = "") -> str:
    """Returns a short hash of a string and of the files' contents."""
    combined = hashlib.sha256(salt.encode())
    for path in paths:
        with path.open("rb") as file:
            combined.update(hashlib.file_digest(file, "sha256").digest())
    return combined.hexdigest()[:DIGEST_LENGTH]


def cached(key: str, fill: Callable[[Path], None]) -> Path:
    """Returns a folder in the cache. If it is not there yet, `fill` writes its files into a draft."""
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    folder = cached_assets_path("hypotaxis", __version__) / key
    if not folder.exists():
        with FileLock(folder.with_suffix(".lock")):  # of several workers, one fills it
            if not folder.exists():
                with atomic_folder(folder) as draft:
                    fill(draft)
    return folder


def _converted_folder(folder: Path, exact: bool, fill: Callable[[Path], None]) -> Path:
    key = digest_files([folder / CONFIG, folder / WEIGHTS], _EXACT_MARK if exact else "")
    with requiring_extra("accurate"):
        return cached(key, fill)


def converted_network(folder: Path, exact: bool) -> Path:
    """Returns a folder with the ONNX graphs of a parsing network: in int8, unless they are to be `exact`."""

    def fill(draft: Path) -> None:
        from hypotaxis.parsing.networks import convert

        convert.network(folder, draft, exact)

    return _converted_folder(folder, exact, fill)


def converted_adapter(folder: Path, exact: bool) -> Path:
    """Returns a folder with the ONNX graph of a pretrained encoder, into which the folder's adapter is merged."""

    def fill(draft: Path) -> None:
        from hypotaxis.parsing.networks import convert

        convert.adapted_encoder(folder, draft, exact)

    return _converted_folder(folder, exact, fill)


def converted_encoder(config: Mapping[str, Any], exact: bool) -> Path:
    """Returns a folder with the ONNX graph of a pretrained encoder: in int8, unless it is to be `exact`."""

    def fill(draft: Path) -> None:
        from hypotaxis.parsing.networks import convert

        convert.encoder(dict(config), draft, exact)

    key = digest_files([], json.dumps(config) + (_EXACT_MARK if exact else ""))
    with requiring_extra("accurate"):
        return cached(key, fill)
