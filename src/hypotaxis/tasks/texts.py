"""The whole texts that grading and classification work on, and where each one comes from."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from hypotaxis.io.labelled_texts import Item, Labelled, read_items, read_labelled
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.lexical_match import lexical_match


class Origin(TypedDict):
    """Where a text stands in the input."""

    file: str  # empty for a string or a list
    line: int | None  # None where a whole file or string is one text
    id: str


def origin_of(text: Item) -> Origin:
    return Origin(file=text.file, line=text.line, id=text.id)


def read_texts(inputs: Iterable[Text], encoding: str | None, lines: bool) -> list[Item]:
    """Returns the texts of all inputs. With `lines`, each line of a string or a file is a text."""
    return [text for source in inputs for text in read_items(source, encoding, lines, match=lexical_match)]


def paths_of(texts: Iterable[Item]) -> list[Path]:
    """Returns the files that the texts come from, which no output may replace."""
    return list({Path(text.file) for text in texts if text.file})


def read_splits(
    corpus: Labelled, test: Labelled | None, encoding: str | None, column: str | None = None
) -> tuple[list[Item], list[Item]]:
    """Returns the training texts, and the test texts: those of `test`, or else the rows whose `split` is test."""
    texts = read_labelled(corpus, encoding, column, lexical_match)
    training = [text for text in texts if text.split != "test"]
    if test is None:
        return training, [text for text in texts if text.split == "test"]
    return training, read_labelled(test, encoding, column, lexical_match)
