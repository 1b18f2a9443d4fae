"""What every reader gives: rows that hold a source and its translations."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Cell

_CODES: dict[str, Language] = dict.fromkeys(["zh", "zho", "chi", "cmn", "cn", "chinese"], "zh")
_CODES |= dict.fromkeys(["en", "eng", "english"], "en")


class Row(NamedTuple):
    line: int  # or the number of the row, cue or paragraph, in a file that has no lines
    cells: list[Cell]
    id: str = ""
    document: str = ""
    settled: tuple[str, str] | None = None  # why no draft may replace its translation, and that text
    label: str = ""  # an automatic number, which is shown before the text but is no part of it

    def labelled(self, text: str) -> str:
        return f"{self.label} {text}" if self.label else text


@dataclass(frozen=True)
class Reader:
    """`rows` can be read more than once. With one name, there is only a source."""

    names: list[str]
    rows: Iterable[Row]
    unit: str = "row"  # for messages
    references: frozenset[str] = field(default_factory=frozenset)  # names of translations that the file calls so
    tagged: bool = False  # the file may hold more than its text
    copy: Callable[[BinaryIO, Callable[[int], str | None]], None] | None = None  # the units whose line gets a reason
    copy_suffixes: tuple[str, ...] = ()  # of the outputs that `copy` can write

    def can_copy_to(self, path: Path) -> bool:
        """Whether the output is in the input's format, and `copy` can write units there whole, with tags and notes."""
        return path.suffix.lower() in self.copy_suffixes

    def source_alone(self, name: str = "") -> "Reader":
        return Reader([name or self.names[0]], self.only([0]).rows, self.unit)

    def only(self, columns: list[int]) -> "Reader":
        rows = Reiterable(lambda: (row._replace(cells=[row.cells[at] for at in columns]) for row in self.rows))
        return Reader([self.names[at] for at in columns], rows, self.unit, self.references, self.tagged)


class Reiterable:
    """The rows of a generator function, afresh each time."""

    def __init__(self, rows: Callable[[], Iterator[Row]]) -> None:
        self._rows = rows

    def __iter__(self) -> Iterator[Row]:
        return self._rows()


def language_of(code: str) -> Language | None:
    """From a code such as `zh-CN`, `zh_Hans` or `EN`."""
    return _CODES.get(code.strip().lower().replace("_", "-").partition("-")[0])


def other_languages(name: str, codes: Iterable[str]) -> InputError:
    return InputError(f"{name} holds the languages {', '.join(codes)}. Give a file of Chinese with English.")
