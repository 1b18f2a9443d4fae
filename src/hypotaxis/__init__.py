"""How hard Chinese and English sentences are to translate, and what a translation did to their structure."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.version import __version__

# onnxruntime reports its use to its maker, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from hypotaxis.api.align import Alignment, align
    from hypotaxis.api.analyze import analyze
    from hypotaxis.api.classify import classify, similarity
    from hypotaxis.api.clean import clean
    from hypotaxis.api.evaluate_align import evaluate_align
    from hypotaxis.api.evaluate_parse import evaluate_parse
    from hypotaxis.api.evaluate_recognizer import evaluate_recognizer
    from hypotaxis.api.grade import grade
    from hypotaxis.api.label import label
    from hypotaxis.api.parse import parse
    from hypotaxis.api.report import report, select
    from hypotaxis.api.split import split
    from hypotaxis.api.terms import terms
    from hypotaxis.api.train_classifier import train_classifier
    from hypotaxis.api.train_grader import train_grader
    from hypotaxis.api.train_parser import train_parser
    from hypotaxis.api.train_recognizer import train_recognizer
    from hypotaxis.api.train_terms import train_terms
    from hypotaxis.api.train_translator import train_translator
    from hypotaxis.api.translate import translate
    from hypotaxis.core.sentence import Sentence
    from hypotaxis.results.result import Analysis
    from hypotaxis.tasks.terminology.extraction import Term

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
    "evaluate_align": "api.evaluate_align",
    "evaluate_recognizer": "api.evaluate_recognizer",
    "evaluate_parse": "api.evaluate_parse",
    "Analysis": "results.result",
    "Term": "tasks.terminology.extraction",
    "Sentence": "core.sentence",
    "train_classifier": "api.train_classifier",
    "train_grader": "api.train_grader",
    "train_parser": "api.train_parser",
    "train_recognizer": "api.train_recognizer",
    "train_terms": "api.train_terms",
    "train_translator": "api.train_translator",
    "Alignment": "api.align",
    "align": "api.align",
    "analyze": "api.analyze",
    "classify": "api.classify",
    "similarity": "api.classify",
    "clean": "api.clean",
    "grade": "api.grade",
    "label": "api.label",
    "parse": "api.parse",
    "report": "api.report",
    "select": "api.report",
    "split": "api.split",
    "terms": "api.terms",
    "translate": "api.translate",
}


def __getattr__(name: str) -> object:
    """Imports wait until they are needed, so that `--help` is quick."""
    if name not in _HOMES:
        raise AttributeError(f"module 'hypotaxis' has no attribute {name!r}")
    return getattr(import_module(f"hypotaxis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
