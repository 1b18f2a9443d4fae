"""evaluate recognizer."""

import warnings
from itertools import islice
from typing import Any

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.evaluation.recognition import ParsedCorpus, score_against_corpus, score_against_trees
from hypotaxis.io.formats.conllu import is_conllu
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.pipeline.loading import ModelName, load_model
from hypotaxis.pipeline.workers import Workers
from hypotaxis.recognition.corpus import read_corpus


def evaluate_recognizer(
    gold: Text, *, beam: int = 0, model: ModelName = "fast", encoding: str | None = None, jobs: int | None = None
) -> dict[str, Any]:
    """`gold` is what `label` wrote, of which the test sentences count; or a treebank. A `beam` replaces Viterbi."""
    loaded, lines = load_model(model), open_lines(gold, "corpus", encoding)
    workers = Workers(jobs)
    if beam < 0:
        raise InputError("Give a --beam of 0 or more.")
    if loaded.recognizer is None:
        raise InputError(f"{model} has no recogniser. See `train recognizer`.")
    recognizer = loaded.recognizer.set(beam=beam)
    head = {"signature": loaded.signature(beam=str(beam))}
    if is_conllu(islice(lines, 500), lines.suffix):
        return head | score_against_trees(loaded, recognizer, lines, workers)
    rows = [row for row in read_corpus([lines]) if row["split"] == "test"]
    if not rows:
        raise InputError(f"{lines.name} has no test sentence. Label more documents, or label with --split test.")
    if any(f"parser:{loaded.parser_digest}|" in str(row.get("signature")) for row in rows):
        warnings.warn(
            "This model's parser labelled the corpus, so its constructions and `complex` are right by definition. "
            "Label with another model, or score against a treebank.",
            InputWarning,
            stacklevel=2,
        )
    parts = {own: [row for row in rows if row["language"] == own] for own in ("zh", "en")}
    return head | {
        own: score_against_corpus(recognizer, ParsedCorpus.of(loaded, part, workers))
        for own, part in parts.items()
        if part
    }
