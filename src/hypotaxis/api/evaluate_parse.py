"""`evaluate_parse`: a parser's scores against a treebank."""

from typing import Unpack

from hypotaxis.core.errors import InputError
from hypotaxis.core.options import LocalOptions
from hypotaxis.evaluation.affixes import unknown_words
from hypotaxis.evaluation.parsing import ParseEvaluation, check_parallel, check_same_text, predict, score_predictions
from hypotaxis.io.gold import read_treebank
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress


def evaluate_parse(
    gold: Text,
    translation: Text | None = None,
    *,
    system: Text | None = None,
    training: Text | None = None,
    pretokenized: bool = False,
    progress: Progress | None = None,
    **options: Unpack[LocalOptions],
) -> ParseEvaluation:
    """Parses a treebank's text, with its sentence ends given, and scores the trees against the gold ones.

    Args:
        gold: A treebank in CoNLL-U, as a string, a list of lines or a `Path`.
        translation: A treebank of the same sentences in the other language. It adds the indicators of change.
        system: Another parser's CoNLL-U for the gold sentences, to score in place of the model's trees.
        training: The treebank that the model learned from. It adds the accuracy of tags on the words that it lacks.
        pretokenized: Give the model the gold words too.
        progress: Called with the number of sentences done and their total.
        **options: See `Options`.

    Returns:
        The Universal Dependencies `scores`, errors in the `shape` of trees, both `by_length`, scores `by_relation`,
        and how far the `indicators` lie from those of the gold trees.
    """
    model, workers, encoding = start_run(evaluate_parse, options)
    gold_trees = read_treebank(gold, encoding)
    translation_trees = None
    if translation is not None:
        translation_trees = read_treebank(translation, encoding)
        if system is not None:
            raise InputError("--system scores one treebank. Leave out the translation.")
        check_parallel(gold_trees, translation_trees)
    system_trees = None
    signature = None
    if system is None:
        signature = model.signature(split="pretokenized" if pretokenized else "lines")
    else:
        system_trees = read_treebank(system, encoding)
        check_same_text(gold_trees, system_trees)

    predictions = predict(model, gold_trees, translation_trees, system_trees, pretokenized, workers, progress)
    evaluation = score_predictions(gold_trees, predictions, signature)
    if training is not None:
        predicted_trees = [prediction.sentence for prediction in predictions]
        evaluation["unknown_words"] = unknown_words(read_treebank(training, encoding), gold_trees, predicted_trees)
    return evaluation
