"""Reads WordNet 3.0's files."""

from pathlib import Path

from hypotaxis.core.errors import InputError
from hypotaxis.tasks.classification.hierarchy import find_wordnet


def wordnet_folder() -> Path:
    folder = find_wordnet()
    if not folder:
        raise InputError("This part needs WordNet 3.0. Install wordnet-base, or set WNSEARCHDIR to its folder.")
    return folder


def wordnet_rows(file_name: str) -> list[list[str]]:
    lines = (wordnet_folder() / file_name).read_text().splitlines()
    return [line.split() for line in lines if not line.startswith(" ")]  # the licence is indented
