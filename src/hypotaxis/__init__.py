"""How hard Chinese and English sentences are to translate, and what a translation did to their structure."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from hypotaxis.errors import InputError, InputWarning
from hypotaxis.version import __version__

# onnxruntime reports its use to its maker, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from hypotaxis.evaluation.links import evaluate_align
    from hypotaxis.evaluation.recognition import evaluate_recognizer
    from hypotaxis.evaluation.trees import evaluate_parse
    from hypotaxis.results.result import Analysis
    from hypotaxis.terminology.extraction import Term
    from hypotaxis.text.sentence import Sentence
    from hypotaxis.train.classifier import train_classifier
    from hypotaxis.train.grader import train_grader
    from hypotaxis.train.parser import train_parser
    from hypotaxis.train.recognizer import train_recognizer
    from hypotaxis.train.terms import train_terms
    from hypotaxis.train.translator import train_translator
    from hypotaxis.verbs.align import Alignment, align
    from hypotaxis.verbs.analyze import analyze
    from hypotaxis.verbs.classify import classify, similarity
    from hypotaxis.verbs.clean import clean
    from hypotaxis.verbs.grade import grade
    from hypotaxis.verbs.label import label
    from hypotaxis.verbs.parse import parse
    from hypotaxis.verbs.saved import report, select
    from hypotaxis.verbs.split import split
    from hypotaxis.verbs.terms import terms
    from hypotaxis.verbs.translate import translate

__all__ = [
    "Alignment",
    "Analysis",
    "InputError",
    "InputWarning",
    "Sentence",
    "Term",
    "__version__",
    "align",
    "analyze",
    "classify",
    "clean",
    "evaluate_align",
    "evaluate_parse",
    "evaluate_recognizer",
    "grade",
    "label",
    "parse",
    "report",
    "select",
    "similarity",
    "split",
    "terms",
    "train_classifier",
    "train_grader",
    "train_parser",
    "train_recognizer",
    "train_terms",
    "train_translator",
    "translate",
]
_HOMES = {
    "evaluate_align": "evaluation.links",
    "evaluate_recognizer": "evaluation.recognition",
    "evaluate_parse": "evaluation.trees",
    "Analysis": "results.result",
    "Term": "terminology.extraction",
    "Sentence": "text.sentence",
    "train_classifier": "train.classifier",
    "train_grader": "train.grader",
    "train_parser": "train.parser",
    "train_recognizer": "train.recognizer",
    "train_terms": "train.terms",
    "train_translator": "train.translator",
    "Alignment": "verbs.align",
    "align": "verbs.align",
    "analyze": "verbs.analyze",
    "classify": "verbs.classify",
    "similarity": "verbs.classify",
    "clean": "verbs.clean",
    "grade": "verbs.grade",
    "label": "verbs.label",
    "parse": "verbs.parse",
    "report": "verbs.saved",
    "select": "verbs.saved",
    "split": "verbs.split",
    "terms": "verbs.terms",
    "translate": "verbs.translate",
}


def __getattr__(name: str) -> object:
    """Imports wait until they are needed, so that `--help` is quick."""
    if name not in _HOMES:
        raise AttributeError(f"module 'hypotaxis' has no attribute {name!r}")
    return getattr(import_module(f"hypotaxis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
