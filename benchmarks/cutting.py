"""Sentences with the places at which people split them, as numbers of words without punctuation."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np
import regex
from data import Data

from hypotaxis.core.arrays import chunks
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.pipeline.loading import load_model

Split = tuple[Side, list[int]]
PURE = 0.85  # of the links must respect a cut


def untokenized(text: str) -> str:
    text = regex.sub(r"''\s*(.*?)\s*''", r'"\1"', text.replace("``", "''"))
    return regex.sub(r" (?=[,.;:!?%)\]]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[(\[$]) ", "", text)


def _forms(side: Side) -> list[str]:
    return [word.lower() for word in Words.of([side]).forms]


def english(data: Data, name: str) -> Iterator[Split]:
    """The cut is where most words that the two halves share with the source fall on their own sides. Words between
    those, which the editor dropped, go to the second half. A pair that was reworded or reordered has no cut.
    """
    for chunk in chunks((line.split("\t") for line in data.lines(f"splitting/{name}.tsv")), lambda _: 1, 300):
        sides = load_model().parser.sides([untokenized(source) for source, _ in chunk], split=False)
        for side, (_, split) in zip(sides, chunk, strict=True):
            halves = [regex.findall(r"\w+", own.lower()) for own in regex.split("<::::>|<SEP>", split)]
            pieces = [(at, own) for at, word in enumerate(_forms(side)) for own in regex.findall(r"\w+", word)]
            blocks = SequenceMatcher(None, [own for _, own in pieces], sum(halves, []), False).get_matching_blocks()  # noqa: RUF017
            pairs = [(pieces[a + at][0], b + at >= len(halves[0])) for a, b, size in blocks for at in range(size)]
            before = [at for at, second in pairs if not second]
            if len(halves) == 2 and min(len(before), len(pairs) - len(before)) >= 3 and len(pairs) >= 0.6 * len(pieces):
                yield side, [before[-1] + 1]


def chinese(data: Data, name: str) -> Iterator[Split]:
    """Model-labelled: each end of a reference's sentence goes to the mark that its word links respect best."""
    model = load_model()
    for chunk in chunks(zip(*data.columns(name), strict=True), lambda _: 1, 300):
        ours, theirs = (model.parser.sides(own, vectors=True) for own in zip(*chunk, strict=True))
        for source, translation, links in zip(ours, theirs, model.aligner.links(ours, theirs), strict=True):
            marks = np.array([at for at, word in enumerate(source.words[:-1]) if word in "，；：,;:"])
            if len(source.sentences) == 1 and len(marks) and len(links) > 5:
                ends = np.cumsum(list(map(len, translation.sentences)))[:-1]
                pure = [((links[:, 0] > marks[:, None]) == (links[:, 1] >= end)).mean(1) for end in ends]
                if all(own.max() >= PURE for own in pure):
                    index = Words.of([source]).index
                    yield source, sorted({int(index[: marks[own.argmax()]].max(initial=0)) + 1 for own in pure})
