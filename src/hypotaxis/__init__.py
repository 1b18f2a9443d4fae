"""How hard Chinese and English sentences are to translate, and what a translation did to their structure."""

from importlib import import_module
from typing import TYPE_CHECKING

from hypotaxis.errors import InputError, InputWarning
from hypotaxis.version import __version__

if TYPE_CHECKING:
    from hypotaxis.analysis.result import Analysis
    from hypotaxis.evaluation.links import evaluate_align
    from hypotaxis.evaluation.recognition import evaluate_recognizer
    from hypotaxis.evaluation.trees import evaluate_parse
    from hypotaxis.labelling import label
    from hypotaxis.text.sentence import Sentence
    from hypotaxis.train import train_parser, train_recognizer
    from hypotaxis.verbs import Alignment, align, analyze, parse

__all__ = [
    "Alignment",
    "Analysis",
    "InputError",
    "InputWarning",
    "Sentence",
    "__version__",
    "align",
    "analyze",
    "evaluate_align",
    "evaluate_parse",
    "evaluate_recognizer",
    "label",
    "parse",
    "train_parser",
    "train_recognizer",
]
_HOMES = dict.fromkeys(["Alignment", "Analysis", "Sentence", "align", "analyze", "parse"], "verbs")
_HOMES |= {"evaluate_align": "evaluation.links", "evaluate_parse": "evaluation.trees", "train_parser": "train"}
_HOMES |= {"evaluate_recognizer": "evaluation.recognition", "label": "labelling", "train_recognizer": "train"}


def __getattr__(name: str) -> object:
    """Imports wait until they are needed, so that `--help` is quick."""
    if name not in _HOMES:
        raise AttributeError(f"module 'hypotaxis' has no attribute {name!r}")
    return getattr(import_module(f"hypotaxis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
