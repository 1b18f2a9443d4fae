"""The JSON file that describes the folder of a grader, a classifier or a term extractor."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.errors import InputError
from hypotaxis.parsing.graphs import read_config

Manifest = TypeVar("Manifest")
PARSER_FOLDER = "model"  # the copy of its parser that a grader's or a classifier's folder holds


def read_manifest(path: Path, schema: type[Manifest], command: str) -> Manifest:
    """Reads and validates a manifest. An error names the `command` that writes such folders."""
    stored = read_config(path.parent, path.name, command)
    try:
        return msgspec.convert(stored, schema)
    except msgspec.ValidationError as error:
        raise InputError(f"Cannot load the model in {path.parent}: {error}") from error


def write_manifest(path: Path, manifest: Mapping[str, object], indent: int | None = 1) -> None:
    """Writes it whole or not at all. It comes last, since a folder that has one counts as finished."""
    with atomic_file(path) as draft:
        draft.write_text(json.dumps(manifest, indent=indent))
