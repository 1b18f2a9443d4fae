"""Reads the project's own labels, which stand in labels/ as offsets into the data folder's files."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from hypotaxis.core.arrays import slices, string_array
from hypotaxis.core.errors import InputError
from hypotaxis.core.hashing import digest
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.gold import read_treebank

LABELS = Path(__file__).parents[2] / "labels"
LineReader = Callable[[str], Sequence[str]]  # the lines of a file of the data folder


class Place(TypedDict):
    """Where a text stands. Lines count from 1, and offsets count the characters of the whole line."""

    file: str
    line: int
    start: int
    end: int
    hash: str


def read_labels(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, path.read_text("utf-8").splitlines())


def text_finder(read_lines: LineReader) -> Callable[[Place], str]:
    """Returns a function from a place to its text, which reads each file once."""
    lines_of = cache(read_lines)

    def text_at(place: Place) -> str:
        lines = lines_of(place["file"])
        text = lines[place["line"] - 1][place["start"] : place["end"]] if place["line"] <= len(lines) else ""
        if digest(text) != place["hash"]:
            raise InputError(f"Line {place['line']} of {place['file']} is not the text that was labelled.")
        return text

    return text_at


def _sentence(text: str, tree: dict[str, Any]) -> Sentence:
    starts, ends = np.array(tree["words"]).T
    unspecified = string_array("_" * len(starts))
    return Sentence(
        text,
        "zh",
        starts,
        ends,
        lemmas=string_array(slices(text, starts, ends)),
        upos=string_array(tree["upos"].split()),
        xpos=unspecified,
        features=unspecified,
        heads=np.array(tree["heads"]),
        relations=string_array(tree["relations"].split()),
    )


def labelled_trees(path: Path, read_lines: LineReader) -> list[Sentence]:
    """Reads trees over the data folder's texts or, from CoNLL-U, over texts that were written for this project."""
    if path.suffix == ".conllu":
        return read_treebank(path)
    text_at = text_finder(read_lines)
    return [_sentence(text_at(tree["text"]), tree) for tree in read_labels(path)]
