"""A source and its translation as one input of a pretrained encoder, and what it says of each piece."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# The outputs for each piece or word, all logits. The softplus of the first is its share of the MQM penalty.
PENALTY, ERROR, MAJOR, OMITTED = range(4)
OUTPUTS = 4


class PairPieces(NamedTuple):
    """The marks that open, divide and close the input belong to neither side."""

    ids: Array
    starts: Array  # in the text of the piece's side
    ends: Array
    in_source: Array
    in_translation: Array

    @classmethod
    def of(cls, tokenizer: "Tokenizer", source: str, translation: str) -> "PairPieces":
        encoding = tokenizer.encode(source, translation)
        starts, ends = np.array(encoding.offsets).T
        sides = np.array(encoding.sequence_ids)
        return cls(np.array(encoding.ids), starts, ends, sides == 0, sides == 1)
