"""A stretch of source text with its translations."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence

Cell = str | list[Sentence]  # one side of a segment as a file gives it: raw, or already parsed


@dataclass(frozen=True, slots=True)
class Side:
    """The source or one translation: no sentence, one or several. Links count its words through all of them."""

    text: str
    sentences: list[Sentence]

    def __len__(self) -> int:
        return sum(map(len, self.sentences))

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    @property
    def spans(self) -> tuple[Array, Array]:
        """Where in the text its words start and end."""
        starts, ends = (
            [np.empty(0, np.int64), *(getattr(own, key) + own.offset for own in self.sentences)]
            for key in ("starts", "ends")
        )
        return np.concatenate(starts), np.concatenate(ends)

    @property
    def language(self) -> Language | None:
        """That of most of its words."""
        if not self.sentences:
            return None
        return "zh" if 2 * sum(len(s) for s in self.sentences if s.language == "zh") >= len(self) else "en"


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else " ".join(sentence.text for sentence in cell)
