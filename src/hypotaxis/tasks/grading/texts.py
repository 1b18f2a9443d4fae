"""Parses whole texts for a grader, and leaves out the sentences that it cannot judge."""

from collections.abc import Iterator, Sequence
from itertools import chain

from hypotaxis.core.arrays import chunks
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.io.labelled_texts import Item
from hypotaxis.io.layout.wrapped import join_wrapped
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import Progress, SideParser, parse_texts
from hypotaxis.pipeline.workers import IN_PROCESS, Workers

BATCH_TOKENS = 20_000  # that are measured at once
_TOKENS_PER_TEXT = 4  # counted on top, so that a batch of empty texts fills up too


def parse_in_batches(
    texts: Sequence[Item], model: Model, workers: Workers = IN_PROCESS, progress: Progress | None = None
) -> Iterator[list[Side]]:
    """Yields the texts some at a time, each as one side. Lines that were wrapped are joined."""
    parses = parse_texts(map(_paragraphs, texts), len(texts), SideParser(model), workers, progress, _sentences)
    sides = (Side("", list(chain.from_iterable(paragraphs))) for paragraphs in parses)
    return chunks(sides, lambda side: len(side) + _TOKENS_PER_TEXT, BATCH_TOKENS)


def _paragraphs(text: Item) -> list[str]:
    lines = "\n".join(text.lines).splitlines()
    return [paragraph.text for paragraph in join_wrapped(lines, drop_page_numbers=False)] or [""]


def _sentences(paragraph: Side) -> list[Sentence]:
    return paragraph.sentences


def has_letter(sentence: Sentence) -> bool:
    return any(map(str.isalpha, sentence.text))


def keep_gradable(sides: Sequence[Side]) -> list[Side]:
    """Returns each side with only the sentences that have a word and are in its language."""
    word_counts = iter(Words.of(sides).sizes.tolist())
    gradable = []
    for side in sides:
        with_words = [sentence for sentence in side.sentences if next(word_counts)]
        language = side.language if any(map(has_letter, side.sentences)) else None
        gradable.append(Side(side.text, [sentence for sentence in with_words if sentence.language == language]))
    return gradable
