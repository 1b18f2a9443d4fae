"""The record of what a weight file stands on, which each format holds where no loader reads it.

A JSON file, compressed or not, has it under a key, safetensors and ONNX have it in their metadata,
and a folder has it in its JSON file.
"""

import json
import lzma
import struct
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import onnx

KEY = "provenance"

# A safetensors file begins with the length of its header, which is JSON, padded with spaces.
_HEADER_LENGTH = struct.Struct("<Q")
_HEADER_ALIGNMENT = 8
_METADATA = "__metadata__"


class Provenance(TypedDict):
    models: dict[str, str]  # the hash of each part that it stands on
    data: dict[str, str]  # the hash of each file that it learned from
    settings: dict[str, Any]  # the seed, the budget and the sizes of samples
    start: NotRequired[str]  # the hash of the network that it went on from


def _record_holder(path: Path) -> Path:
    if path.is_dir():
        (path,) = path.glob("*.json")
    return path


def _split_safetensors(path: Path) -> tuple[dict[str, Any], bytes]:
    content = path.read_bytes()
    (length,) = _HEADER_LENGTH.unpack_from(content)
    header_end = _HEADER_LENGTH.size + length
    return json.loads(content[_HEADER_LENGTH.size : header_end]), content[header_end:]


def _add_safetensors_metadata(path: Path, record: str) -> None:
    """The library would write the metadata in a random order, and equal weights must have equal hashes."""
    header, tensors = _split_safetensors(path)
    header.setdefault(_METADATA, {})[KEY] = record
    encoded = json.dumps(header, ensure_ascii=False).encode()
    encoded += b" " * (-len(encoded) % _HEADER_ALIGNMENT)
    path.write_bytes(_HEADER_LENGTH.pack(len(encoded)) + encoded + tensors)


def write_provenance(path: Path, provenance: Provenance) -> None:
    """Adds the record to a part. That changes its hash, so nothing may stand on it yet."""
    path = _record_holder(path)
    if path.suffix == ".json":
        content = json.loads(path.read_bytes()) | {KEY: provenance}
        path.write_text(json.dumps(content, ensure_ascii=False) + "\n", "utf-8")
    elif path.suffix == ".xz":
        content = json.loads(lzma.decompress(path.read_bytes())) | {KEY: provenance}
        path.write_bytes(lzma.compress(json.dumps(content, ensure_ascii=False).encode()))
    elif path.suffix == ".onnx":
        graph = onnx.load(path)
        onnx.helper.set_model_props(graph, {KEY: json.dumps(provenance)})
        onnx.save(graph, path)
    else:
        _add_safetensors_metadata(path, json.dumps(provenance))


def read_provenance(path: Path) -> Provenance | None:
    """Returns a part's record, or None if it was made in another way and has none."""
    path = _record_holder(path)
    if path.suffix == ".json":
        return json.loads(path.read_bytes()).get(KEY)
    if path.suffix == ".xz":
        return json.loads(lzma.decompress(path.read_bytes())).get(KEY)
    if path.suffix == ".onnx":
        metadata = {entry.key: entry.value for entry in onnx.load(path).metadata_props}
    else:
        header, _ = _split_safetensors(path)
        metadata = header.get(_METADATA, {})
    return json.loads(metadata[KEY]) if KEY in metadata else None
