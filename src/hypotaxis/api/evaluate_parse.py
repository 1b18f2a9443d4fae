"""Scores a parser against treebanks."""

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from typing import Any

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.evaluation.affixes import unknown_words
from hypotaxis.evaluation.attachment import attachment_scores, letters
from hypotaxis.evaluation.indicators import indicator_errors
from hypotaxis.io.gold import read_treebank
from hypotaxis.io.lines import Text
from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.indicators.complexity import COMPLEXITY
from hypotaxis.parsing.atoms import spans_of
from hypotaxis.pipeline.describe import add_translation, describe_sources
from hypotaxis.pipeline.loading import Model, ModelName, load_model
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers


def _check_same(gold: Sequence[Sentence], found: Sequence[Sentence]) -> None:
    for number, (one, other) in enumerate(zip(gold, found, strict=False), 1):
        if "".join(letters(one)) != "".join(letters(other)):
            raise InputError(
                f"Sentence {number} is {one.text[:60]!r} in the gold file and {other.text[:60]!r} in the system's. "
                "Both need the same sentences: parse the gold text with a sentence a line."
            )
    if len(gold) != len(found):
        raise InputError(f"The gold file has {len(gold):,} sentences and the system's {len(found):,}. Give both all.")


def _counts(model: Model, columns: Sequence[Sequence[Sentence]]) -> list[list[dict[str, int]]]:
    """For each segment, the counts of its source and of any translation."""
    ours, *theirs = ([Side(sentence.text, [sentence]) for sentence in column] for column in columns)
    records = describe_sources("source", ours, words := Words.of(ours))
    for sides in theirs:
        add_translation(records, words, "translation", sides, Words.of(sides), model.aligner.links(ours, sides))
    return [[side["counts"] for side in (record["source"], *record["translations"])] for record in records]


def _scored(model: Model, pretokenized: bool, rows: Sequence[tuple[Any, ...]]) -> tuple[Any, ...]:
    """A row has the gold trees, and the system's or None. Gives the trees found, and the counts of gold and found."""
    *columns, given = map(list, zip(*rows, strict=True))
    parsed = (
        [given]
        if given[0]
        else [model.parser.sentences([s.text for s in c], spans_of(c) if pretokenized else None) for c in columns]
    )
    if columns[1:]:  # links need vectors, which a model without an aligning encoder gave while parsing
        columns = [model.parser.with_vectors(side) for side in columns]
        parsed = [model.parser.with_vectors(side) for side in parsed] if model.parser.aligning else parsed
    return parsed[0], _counts(model, columns), _counts(model, parsed)


def evaluate_parse(
    gold: Text,
    translation: Text | None = None,
    *,
    system: Text | None = None,
    training: Text | None = None,
    pretokenized: bool = False,
    model: ModelName = "fast",
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Parses a treebank's text, with its sentence ends given, and scores the result; or scores `system`.

    `translation` is a treebank with the same sentences in the other language. It adds the indicators of change.
    `training` is the treebank that the model learned from. It adds the tags of the words that that one lacks.
    """
    workers = Workers(jobs)
    loaded = load_model(model)
    banks = [read_treebank(text, encoding) for text in (gold, translation) if text is not None]
    if system is not None and translation is not None:
        raise InputError("--system scores one treebank. Leave out the translation.")
    if [sentence.line for sentence in banks[0]] != [sentence.line for sentence in banks[-1]]:
        raise InputError(
            f"The treebanks' {len(banks[0]):,} and {len(banks[1]):,} sentences do not pair off. "
            "Give parallel ones, with the same number of sentences from each line."
        )
    given = None if system is None else read_treebank(system, encoding)
    if given:
        _check_same(banks[0], given)
    found: list[Sentence] = []
    counts: tuple[list[list[dict[str, int]]], ...] = [], []
    rows = chunks(zip(*banks, given or repeat(None), strict=False), lambda row: len(row[0].text), loaded.chunk)
    for sentences, *more in workers.map(partial(_scored, loaded, pretokenized), rows):
        for kept, own in zip(counts, more, strict=True):
            kept += own
        found += sentences
        if progress:
            progress(len(found), len(banks[0]))
    errors = {"source": indicator_errors(COMPLEXITY, *([row[0] for row in rows] for rows in counts))}
    if banks[1:]:
        translated = [[row[1] for row in rows] for rows in counts]
        errors |= {
            "translation": indicator_errors(COMPLEXITY, *translated),
            "change": indicator_errors(CHANGE, *translated),
        }
    signature = None if given else loaded.signature(split="pretokenized" if pretokenized else "lines")
    result = {"signature": signature, **attachment_scores(zip(banks[0], found, strict=True)), "indicators": errors}
    if training is not None:
        result["unknown_words"] = unknown_words(read_treebank(training, encoding), banks[0], found)
    return result
