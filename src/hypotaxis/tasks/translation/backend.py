"""What every translator offers, be it a Marian model, an LSTM or a server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from hypotaxis.core.language import Language

MANIFEST = "translator.json"  # in a folder that we trained
LONGEST = 500  # pieces that a model reads, writes or learns from at once; Marian has 512 positions
UNREPEATED = 4  # pieces in a row that a second try may not say twice


@dataclass(frozen=True)
class Search:
    beam: int = 4
    again: bool = False  # the first try came out empty or in a loop


class Backend(Protocol):
    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """For each sentence, its translations, the best first; none if it is refused."""


def longest_output(pieces: int) -> int:
    """In steps of a few sizes, so that sentences can share a batch and still have the limit that they have alone."""
    return min(48 * (pieces // 24 + 1) + 16, LONGEST)
