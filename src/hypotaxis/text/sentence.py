"""A parsed sentence."""

from dataclasses import dataclass, field

from hypotaxis.text.arrays import Array, slices
from hypotaxis.text.language import Language


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    """Untouched text, and a column for each property of its words. Word i is `text[starts[i]:ends[i]]`.

    `heads` is one tree, counted from 0; the root has -1.
    `line` counts from 1, and `offset` is where in it the sentence starts.
    """

    text: str
    language: Language
    starts: Array = field(repr=False)
    ends: Array = field(repr=False)
    lemmas: Array = field(repr=False)
    upos: Array = field(repr=False)
    xpos: Array = field(repr=False)
    features: Array = field(repr=False)
    heads: Array = field(repr=False)
    relations: Array = field(repr=False)
    vectors: Array | None = field(default=None, repr=False)
    offset: int = 0
    line: int = 1

    def __len__(self) -> int:
        return len(self.heads)

    @property
    def words(self) -> list[str]:
        return list(slices(self.text, self.starts, self.ends))
