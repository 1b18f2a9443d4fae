"""A grade for each text: plain data, as a line of JSON Lines holds it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.core.arrays import chunks, lengths, row_offsets
from hypotaxis.core.display import format_number, printable, terminal_table
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.reasons import hardest_words, reasons

Grade = dict[str, Any]
MOST_SENTENCES = 3
UNGRADED: Grade = {"level": None, "score": None, "low": None, "high": None, "words": 0, "doubtful": False}
UNGRADED |= {"reasons": [], "hardest_sentences": [], "hardest_words": []}


def gradable(sides: Sequence[Side]) -> list[Side]:
    """With only the sentences that have a word and are in the side's language."""
    sizes, found = iter(Words.of(sides).sizes.tolist()), []
    for side in sides:
        language = side.language if any(char.isalpha() for own in side.sentences for char in own.text) else None
        found.append(Side(side.text, [own for own in side.sentences if next(sizes) and own.language == language]))
    return found


def graded(grader: Grader, sides: Sequence[Side]) -> Iterator[Grade]:
    """Of `gradable` sides that have a sentence, in the grader's language."""
    words, scale = Words.of(sides), grader.scale
    singles = (Side("", [own]) for own in words.sentences)
    profiles = Profiles.joined(Profiles.of(own, grader.language) for own in chunks(singles, len, 20_000))
    outputs, edges = grader.outputs(profiles), row_offsets(lengths(side.sentences for side in sides))
    hardness, whole = outputs @ grader.steps, Profiles.of(sides, grader.language)
    values = whole.columns(grader.keys)
    if grader.by_sentence:
        dense, outputs, scores = (
            (np.add.reduceat(own.T * words.sizes, edges[:-1], -1) / words.counts).T
            for own in (grader.dense(profiles), outputs, grader.scores(outputs))
        )
    else:
        dense, outputs = grader.dense(whole), grader.outputs(whole)
        scores = grader.scores(outputs)
    shares = whole.columns(["zipf_under_3", "cefr_beyond" if grader.language == "en" else "hsk_beyond"])
    strange = ((shares > [0.6, 0.5]).any(1) & (words.counts > 2)).tolist()
    ends = (scale.places[0], scale.places[-1]) if scale.levels else (-np.inf, np.inf)
    ranges = (scores[:, None] + [0, -grader.error, grader.error]).clip(*ends).round(3).tolist()
    hardest = hardest_words(Trees(words, np.arange(len(sides))), grader.language)
    for at, (start, end) in enumerate(pairwise(edges.tolist())):
        order = start + np.argsort(-hardness[start:end], kind="stable")
        yield {
            "level": scale.levels[scale.nearest(scores[at : at + 1])[0]] if scale.levels else None,
            **dict(zip(("score", "low", "high"), ranges[at], strict=True)),
            "words": int(words.counts[at]),
            "doubtful": strange[at],
            "reasons": reasons(grader, dense[at], outputs[at], values[at]),
            "hardest_sentences": list(dict.fromkeys(words.sentences[own].text for own in order))[:MOST_SENTENCES],
            "hardest_words": hardest[at],
        }


def as_cells(grade: Grade) -> Grade:
    """For a table."""
    said = (
        f"{own['feature']} {own['effect']:+.2f}" + f" ({own['detail']})" * bool(own["detail"])
        for own in grade["reasons"]
    )
    return grade | {"reasons": list(said), "hardest_words": [own["word"] for own in grade["hardest_words"]]}


def name_of(grade: Grade) -> str:
    return (
        ", ".join(filter(None, [grade["file"], grade["id"] or (grade["line"] and f"line {grade['line']}")])) or "Text"
    )


def show_grades(grades: Sequence[Grade]) -> RenderableType:
    """A few texts are shown with their reasons."""
    rows = (
        [name_of(own), own["level"] or "–", *(format_number(own[key], 2) for key in ("score", "low", "high"))]
        for own in grades
    )
    lines = []
    for own in map(as_cells, grades if len(grades) <= 3 else []):
        lines += [f"{name_of(own)}:", *(f"  {reason}" for reason in own["reasons"])]
        lines += [f"  Hardest words: {', '.join(own['hardest_words'])}"] * bool(own["hardest_words"])
        lines += [f"  Hardest sentence: {text}" for text in own["hardest_sentences"][:1]]
    return Group(terminal_table(["", "Level", "Score", "From", "To"], rows), *(Text(printable(own)) for own in lines))
