"""`evaluate_recognizer`: the recogniser's scores against a labelled corpus or a treebank."""

import warnings
from itertools import islice
from typing import Unpack

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.options import LocalOptions, Options
from hypotaxis.evaluation.recognition import RecognizerEvaluation, score_against_trees, score_by_language
from hypotaxis.io.formats.conllu import is_conllu
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.recognition.corpus import read_corpus

_SAMPLE_LINES = 500  # that tell a treebank from a corpus


def evaluate_recognizer(gold: Text, *, beam: int = 0, **options: Unpack[LocalOptions]) -> RecognizerEvaluation:
    """Scores a model's recogniser on the test sentences of a labelled corpus, or on a treebank.

    Args:
        gold: What `label` wrote, or a treebank in CoNLL-U, as a string, a list of lines or a `Path`.
        beam: Decode with a beam of so many tags at each word. With 0, Viterbi decodes.
        **options: See `Options`.

    Returns:
        For a corpus, the F1 of classes and spans, word accuracy and the AUC of risk, under `zh` and `en`. For a
        treebank, the F1 of its constructions by the rule (`rule_f1`) and by the network with its bonus for
        agreeing with the rule (`network_f1`).
    """
    model, workers, encoding = start_run(evaluate_recognizer, options)
    lines = open_lines(gold, "corpus", encoding)
    if beam < 0:
        raise InputError("Give a --beam of 0 or more.")
    if model.recognizer is None:
        raise InputError(f"{options.get('model', Options.model)} has no recogniser. See `train recognizer`.")
    recognizer = model.recognizer.set(beam=beam)
    signature = model.signature(beam=str(beam))
    if is_conllu(islice(lines, _SAMPLE_LINES), lines.suffix):
        return score_against_trees(model, recognizer, lines, workers, signature)

    test_rows = [row for row in read_corpus([lines]) if row["split"] == "test"]
    if not test_rows:
        raise InputError(f"{lines.name} has no test sentence. Label more documents, or label with --split test.")
    if any(f"parser:{model.parser_digest}|" in str(row.get("signature")) for row in test_rows):
        warnings.warn(
            "This model's parser labelled the corpus, so its constructions and `complex` are right by definition. "
            "Label with another model, or score against a treebank.",
            InputWarning,
            stacklevel=2,
        )
    return score_by_language(model, recognizer, test_rows, workers, signature)
