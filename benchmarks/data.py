"""The benchmarks' data folder. docs/benchmarks.md says where each set comes from."""

import argparse
import lzma
import sys
from dataclasses import dataclass
from pathlib import Path

from hypotaxis.core.sentence import Sentence
from hypotaxis.io.gold import read_treebank

COMMAND = [sys.executable, "-m", "hypotaxis"]


@dataclass(frozen=True)
class Data:
    folder: Path

    def lines(self, name: str) -> list[str]:
        return lzma.decompress((self.folder / f"{name}.xz").read_bytes()).decode().removesuffix("\n").split("\n")

    def columns(self, name: str) -> list[list[str]]:
        """Returns the Chinese column and the English one."""
        rows = [line.split("\t") for line in self.lines(f"{name}.tsv")]
        return [[row[column] for row in rows] for column in (0, 1)]

    def conllu(self, name: str) -> list[str]:
        return self.lines(f"treebanks/{name}.conllu")

    def trees(self, name: str) -> list[Sentence]:
        return read_treebank(self.conllu(name))


def arguments(description: str | None, *parts: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=lambda path: Data(Path(path)), help="the data folder")
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    return parser


def row(*cells: object) -> None:
    """Prints a row of a Markdown table."""
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
