"""The model-labelled news that recognisers learn from and are tested on."""

from pathlib import Path

from data import Data

import hypotaxis

NEWS = "wmt19-zhen", "wmt20-zhen", "wmt19-enzh", "wmt17", "wmt18", "wmt20-enzh"
TESTS = "wmt21-zhen", "wmt22-zhen", "wmt21-enzh", "wmt22-enzh"
TEST_THINNING = 4  # a test set gives so many times fewer pairs than a training set


def sides(data: Data, name: str, step: int) -> list[list[str]]:
    """Returns the sources and the translations of one pair in `step`, in their original direction."""
    chinese, english = ([text.strip() for text in column[::step]] for column in data.columns(name))
    return [english, chinese] if name.endswith("enzh") else [chinese, english]


def label(data: Data, name: str, step: int, output: Path, **options: object) -> Path:
    if not output.exists():
        hypotaxis.label(*sides(data, name, step), output=output, **options)
    return output


def news(data: Data, work: Path, name: str, step: int = 1) -> Path:
    """Labels a WMT set with the `accurate` model, unless `work` has it already, and returns the corpus's path."""
    if name in TESTS:
        output = work / f"held-{name}.jsonl"
        return label(data, f"test/{name}", TEST_THINNING * step, output, split="test", model="accurate")
    return label(data, f"test/{name}", step, work / f"{name}.jsonl", both=True, model="accurate")
