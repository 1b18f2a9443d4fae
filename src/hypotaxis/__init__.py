"""How hard Chinese and English sentences are to translate, and what a translation did to their structure."""

from importlib import import_module
from typing import TYPE_CHECKING

from hypotaxis.errors import InputError, InputWarning
from hypotaxis.version import __version__

if TYPE_CHECKING:
    from hypotaxis.evaluation.links import evaluate_align
    from hypotaxis.evaluation.recognition import evaluate_recognizer
    from hypotaxis.evaluation.trees import evaluate_parse
    from hypotaxis.results.result import Analysis
    from hypotaxis.text.sentence import Sentence
    from hypotaxis.train import train_parser, train_recognizer
    from hypotaxis.verbs.align import Alignment, align
    from hypotaxis.verbs.analyze import analyze
    from hypotaxis.verbs.clean import clean
    from hypotaxis.verbs.label import label
    from hypotaxis.verbs.parse import parse
    from hypotaxis.verbs.saved import report, select

__all__ = [
    "Alignment",
    "Analysis",
    "InputError",
    "InputWarning",
    "Sentence",
    "__version__",
    "align",
    "analyze",
    "clean",
    "evaluate_align",
    "evaluate_parse",
    "evaluate_recognizer",
    "label",
    "parse",
    "report",
    "select",
    "train_parser",
    "train_recognizer",
]
_HOMES = {
    "evaluate_align": "evaluation.links",
    "evaluate_recognizer": "evaluation.recognition",
    "evaluate_parse": "evaluation.trees",
    "Analysis": "results.result",
    "Sentence": "text.sentence",
    "train_parser": "train",
    "train_recognizer": "train",
    "Alignment": "verbs.align",
    "align": "verbs.align",
    "analyze": "verbs.analyze",
    "clean": "verbs.clean",
    "label": "verbs.label",
    "parse": "verbs.parse",
    "report": "verbs.saved",
    "select": "verbs.saved",
}


def __getattr__(name: str) -> object:
    """Imports wait until they are needed, so that `--help` is quick."""
    if name not in _HOMES:
        raise AttributeError(f"module 'hypotaxis' has no attribute {name!r}")
    return getattr(import_module(f"hypotaxis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
