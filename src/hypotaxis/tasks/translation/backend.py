"""What every translator offers, be it a Marian model, an LSTM or a server."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from hypotaxis.core.language import Language
from hypotaxis.tasks.translation.context import Context

MAX_PIECES = 500  # that a model reads, writes or learns from at once; Marian has 512 positions
NO_REPEAT_NGRAM_SIZE = 4  # pieces in a row that a retry may not write twice
_MIN_RETRY_PIECES = 3

# The limit on an output is twice the source's length, rounded up to a step, plus a margin.
_LENGTH_STEP = 24
_LENGTH_MARGIN = 16


@dataclass(frozen=True)
class Search:
    """How to decode. A `retry` follows a try that came out empty or in a loop."""

    beam: int = 4
    retry: bool = False
    context_of: Callable[[str], Context] | None = None  # a text's neighbours and examples, for a server

    @property
    def min_pieces(self) -> int:
        """The number of pieces before which a translation may not end."""
        return _MIN_RETRY_PIECES if self.retry else 1


class Backend(Protocol):
    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """Returns the translations of each sentence, the best first, and none for a sentence that is refused."""


def max_output_pieces(source_pieces: int) -> int:
    """Returns the limit on a translation's length.

    It grows in steps, so that sentences can share a batch and still have the limit that they have alone.
    """
    rounded_up = _LENGTH_STEP * (source_pieces // _LENGTH_STEP + 1)
    return min(2 * rounded_up + _LENGTH_MARGIN, MAX_PIECES)
