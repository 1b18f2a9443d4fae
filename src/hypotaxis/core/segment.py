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
        no_words = np.empty(0, np.int64)
        starts = [sentence.starts + sentence.offset for sentence in self.sentences]
        ends = [sentence.ends + sentence.offset for sentence in self.sentences]
        return np.concatenate([no_words, *starts]), np.concatenate([no_words, *ends])

    @property
    def language(self) -> Language | None:
        """The language of most of its words, or None if it has none."""
        if not self.sentences:
            return None
        chinese_words = sum(len(sentence) for sentence in self.sentences if sentence.language == "zh")
        return "zh" if 2 * chinese_words >= len(self) else "en"


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else " ".join(sentence.text for sentence in cell)
