"""Scores a parser against a treebank: its trees, and the indicators that are measured on them."""

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from typing import NamedTuple, NotRequired, TypedDict, cast

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.evaluation.affixes import UnknownWordScores
from hypotaxis.evaluation.attachment import AttachmentScores, attachment_scores, spaceless_words
from hypotaxis.evaluation.indicators import IndicatorError, indicator_errors
from hypotaxis.metrics.column import Column
from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.indicators.complexity import COMPLEXITY
from hypotaxis.parsing.atoms import spans_of
from hypotaxis.parsing.standard.gsd import standardize
from hypotaxis.pipeline.describe import describe_source, describe_translation
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers

_QUOTED_CHARACTERS = 60  # of a sentence in a message


class _Signed(TypedDict):
    signature: str | None  # of the model; None for a system's trees


class ParseEvaluation(_Signed, AttachmentScores):
    """What `evaluate_parse` returns."""

    indicators: dict[str, dict[str, IndicatorError]]  # under `source` and, for two treebanks, `translation`, `change`
    unknown_words: NotRequired[UnknownWordScores]


class _Example(NamedTuple):
    gold: Sentence
    gold_translation: Sentence | None
    system: Sentence | None


class _Counts(NamedTuple):
    """The counts of one segment's indicators. A translation's hold those of the change too."""

    source: dict[str, int]
    translation: dict[str, int]


class Prediction(NamedTuple):
    """The tree that was predicted for a gold sentence, and the counts of its segment from either kind of tree."""

    sentence: Sentence
    gold_counts: _Counts
    predicted_counts: _Counts


def check_parallel(gold: Sequence[Sentence], translation: Sequence[Sentence]) -> None:
    """Refuses two treebanks whose sentences do not pair off."""
    if [sentence.line for sentence in gold] != [sentence.line for sentence in translation]:
        raise InputError(
            f"The treebanks' {len(gold):,} and {len(translation):,} sentences do not pair off. "
            "Give parallel ones, with the same number of sentences from each line."
        )


def check_same_text(gold: Sequence[Sentence], system: Sequence[Sentence]) -> None:
    """Refuses a system's sentences unless they spell the gold ones."""
    for number, (gold_sentence, system_sentence) in enumerate(zip(gold, system, strict=False), 1):
        if "".join(spaceless_words(gold_sentence)) != "".join(spaceless_words(system_sentence)):
            gold_text = gold_sentence.text[:_QUOTED_CHARACTERS]
            system_text = system_sentence.text[:_QUOTED_CHARACTERS]
            raise InputError(
                f"Sentence {number} is {gold_text!r} in the gold file and {system_text!r} in the system's. "
                "Both need the same sentences: parse the gold text with a sentence a line."
            )
    if len(gold) != len(system):
        raise InputError(f"The gold file has {len(gold):,} sentences and the system's {len(system):,}. Give both all.")


def _as_column(name: str, sentences: Sequence[Sentence]) -> Column:
    return Column(name, [Side(sentence.text, [standardize(sentence)]) for sentence in sentences])


def _count(model: Model, sources: Sequence[Sentence], translations: Sequence[Sentence] = ()) -> list[_Counts]:
    source = _as_column("source", sources)
    source_counts = [record["counts"] for record in describe_source(source)]
    if not translations:
        return [_Counts(counts, {}) for counts in source_counts]
    translation = _as_column("translation", translations)
    records = describe_translation(source, translation, model.aligner.align(source.sides, translation.sides))
    return [_Counts(counts, record["counts"]) for counts, record in zip(source_counts, records, strict=True)]


def _predict_chunk(model: Model, pretokenized: bool, examples: Sequence[_Example]) -> list[Prediction]:
    parser = model.parser

    def parse(gold: list[Sentence]) -> list[Sentence]:
        return parser.sentences([sentence.text for sentence in gold], spans_of(gold) if pretokenized else None)

    gold = [example.gold for example in examples]
    gold_translations = [example.gold_translation for example in examples if example.gold_translation is not None]
    system = [example.system for example in examples if example.system is not None]
    predicted = system or parse(gold)
    if not gold_translations:
        return list(map(Prediction, predicted, _count(model, gold), _count(model, predicted)))

    # Links need vectors. Predicted trees have them from parsing, unless the model has an aligning encoder.
    predicted_translations = parse(gold_translations)
    if parser.aligning:
        predicted = parser.with_vectors(predicted)
        predicted_translations = parser.with_vectors(predicted_translations)
    gold_counts = _count(model, parser.with_vectors(gold), parser.with_vectors(gold_translations))
    return list(map(Prediction, predicted, gold_counts, _count(model, predicted, predicted_translations)))


def predict(
    model: Model,
    gold: Sequence[Sentence],
    gold_translation: Sequence[Sentence] | None,
    system: Sequence[Sentence] | None,
    pretokenized: bool,
    workers: Workers,
    progress: Progress | None,
) -> list[Prediction]:
    """Parses the text of each gold sentence, or takes the system's tree for it, and counts the indicators."""
    examples = map(_Example, gold, gold_translation or repeat(None), system or repeat(None))
    tasks = chunks(examples, lambda example: len(example.gold.text), model.chunk)
    predictions: list[Prediction] = []
    for chunk_predictions in workers.map(partial(_predict_chunk, model, pretokenized), tasks):
        predictions += chunk_predictions
        if progress:
            progress(len(predictions), len(gold))
    return predictions


def score_predictions(
    gold: Sequence[Sentence], predictions: Sequence[Prediction], signature: str | None
) -> ParseEvaluation:
    """Scores the predicted trees, and the indicators of whichever sides were counted."""
    trees, gold_counts, predicted_counts = zip(*predictions, strict=True)
    gold_sources, gold_translations = zip(*gold_counts, strict=True)
    predicted_sources, predicted_translations = zip(*predicted_counts, strict=True)
    indicators = {"source": indicator_errors(COMPLEXITY, gold_sources, predicted_sources)}
    if any(gold_translations):
        indicators["translation"] = indicator_errors(COMPLEXITY, gold_translations, predicted_translations)
        indicators["change"] = indicator_errors(CHANGE, gold_translations, predicted_translations)
    scores = attachment_scores(zip(gold, trees, strict=True))
    return cast(ParseEvaluation, {"signature": signature, **scores, "indicators": indicators})
