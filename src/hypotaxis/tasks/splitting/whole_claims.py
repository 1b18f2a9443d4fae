"""Makes one claim of the paragraphs, or the sentences, over which it is spread."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
import regex

from hypotaxis.core.limits import MAX_LINE_LENGTH
from hypotaxis.core.segment import Side, cell_text
from hypotaxis.core.sentence import Sentence, joined_heads
from hypotaxis.io.layout.list_marks import CLAIM_NUMBER
from hypotaxis.io.reader import Row
from hypotaxis.recognition.units.claim_marks import CLAIM_LIMITATION, ITEM_LIMITATION, STEP_LABEL, is_claim

T = TypeVar("T")

_FLAGS = regex.IGNORECASE | regex.VERBOSE
_OPENING = regex.compile(
    rf"""{CLAIM_NUMBER} (?: (?: an? | the | one | apparatus | method | process | device | system ) \b
                          | 一种 | \p{{Han}}{{0,3}} 权利要求 )""",
    _FLAGS,
)
_NUMBERED = regex.compile(r"\s*\d+\s*[.、．]")
_FINAL_STOP = regex.compile(r"[.。!?！？][\"”’)）]*\s*$", regex.REVERSE)
_COLON_AT_END = regex.compile(r"[:：]\s*$", regex.REVERSE)
_UNFINISHED = regex.compile(
    r"(?: [:;,：；，、] | \b (?: and | or | wherein | comprising | that ) | 以及 | 包括 | 在于 ) \s* $",
    _FLAGS | regex.REVERSE,
)
_AFTER_CLAIM = regex.compile(r"本(?:发明|实用新型|申请|公开)")  # as an abstract goes on


class _Run(Generic[T]):
    """Paragraphs or sentences that may be one claim, each with its text."""

    def __init__(self) -> None:
        self.items: list[T] = []
        self.texts: list[str] = []
        self.filled_count = 0  # the items, less the blank ones at the end
        self.length = 0
        self.has_list = False

    def add(self, item: T, text: str) -> None:
        self.items.append(item)
        self.texts.append(text)
        self.length += len(text) + 1
        if text.strip():
            self.filled_count = len(self.items)
            self.has_list |= bool(_COLON_AT_END.search(text))

    def goes_on_with(self, text: str, on_same_line: bool) -> bool:
        if self.length + len(text) > MAX_LINE_LENGTH:
            return False
        text = text.strip()
        if not text:
            return True
        last = self.texts[self.filled_count - 1]
        if is_claim(text) and _NUMBERED.match(text):
            return False
        if _UNFINISHED.search(last):
            return True
        if is_claim(text) and _OPENING.match(text):
            return False
        if not _FINAL_STOP.search(last):
            return self.has_list or bool(CLAIM_LIMITATION.match(text) or ITEM_LIMITATION.match(text))
        if on_same_line:  # older Chinese claims have full stops within
            return last.endswith("。") and not _AFTER_CLAIM.match(text)
        return self.has_list and bool(STEP_LABEL.match(text)) and not _NUMBERED.match(text)

    def groups(self) -> Iterator[list[T]]:
        """Yields the claim as one group, if it is one, and every other item alone."""
        claim_size = self.filled_count if is_claim("\n".join(self.texts)) else 1
        yield self.items[:claim_size]
        yield from ([item] for item in self.items[claim_size:])


def _grouped(items: Iterable[tuple[T, str, bool]]) -> Iterator[list[T]]:
    """Groups items, each of which comes with its text, and with whether it is on the line of the one before."""
    run: _Run[T] | None = None
    for item, text, on_same_line in items:
        if run and not run.goes_on_with(text, on_same_line):
            yield from run.groups()
            run = None
        if run is None and _OPENING.match(text):
            run = _Run()
        if run:
            run.add(item, text)
        else:
            yield [item]
    if run:
        yield from run.groups()


def join_claim_paragraphs(rows: Iterable[Row]) -> Iterator[Row]:
    """Yields the rows, with those of one claim joined by line breaks, under the number of the first."""
    for group in _grouped((row, cell_text(row.cells[0]), False) for row in rows):
        yield group[0]._replace(cells=["\n".join(cell_text(row.cells[0]) for row in group)])


def join_claim_sentences(side: Side) -> list[Sentence]:
    """Returns the side's sentences, with those of one claim as one."""
    sentences = side.sentences
    if len(sentences) < 2:
        return sentences
    gaps = [side.text[left.offset + len(left.text) : right.offset] for left, right in pairwise(sentences)]
    items = ((sentence, sentence.text, "\n" not in gap) for sentence, gap in zip(sentences, ["", *gaps], strict=True))
    return [_joined(side.text, group) for group in _grouped(items)]


def _joined(line: str, sentences: Sequence[Sentence]) -> Sentence:
    """Hangs the later roots from the first, as `parataxis`."""
    first = sentences[0]
    last = sentences[-1]
    if first is last:
        return first
    names = "lemmas", "upos", "xpos", "features", "relations"
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(sentence, name) for sentence in sentences]) for name in names
    }
    heads = joined_heads(sentences)
    root, *later_roots = np.flatnonzero(heads < 0)
    heads[later_roots] = root
    columns["relations"][later_roots] = "parataxis"
    starts, ends = Side(line, list(sentences)).spans
    return replace(
        first,
        text=line[first.offset : last.offset + len(last.text)],
        starts=starts - first.offset,
        ends=ends - first.offset,
        heads=heads,
        vectors=None,
        **columns,
    )
