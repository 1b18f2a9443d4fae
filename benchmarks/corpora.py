"""The model-labelled news that recognisers learn from and are tested on."""

from pathlib import Path

from data import Data

import hypotaxis

NEWS = "wmt19-zhen", "wmt20-zhen", "wmt19-enzh", "wmt17", "wmt18", "wmt20-enzh"
TESTS = "wmt21-zhen", "wmt22-zhen", "wmt21-enzh", "wmt22-enzh"


def sides(data: Data, name: str, step: int) -> list[list[str]]:
    """Every so many pairs, in their original direction."""
    columns = [[text.strip() for text in own[::step]] for own in data.columns(name)]
    return columns[:: -1 if name.endswith("enzh") else 1]


def label(data: Data, name: str, step: int, output: Path, **options: object) -> Path:
    if not output.exists():
        hypotaxis.label(*sides(data, name, step), output=output, **options)
    return output


def news(data: Data, work: Path, name: str, step: int = 1) -> Path:
    """Of a test set, a quarter as many pairs are taken."""
    if name in TESTS:
        return label(data, f"test/{name}", 4 * step, work / f"held-{name}.jsonl", split="test", model="accurate")
    return label(data, f"test/{name}", step, work / f"{name}.jsonl", both=True, model="accurate")
