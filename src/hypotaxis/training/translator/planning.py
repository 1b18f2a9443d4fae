"""Settles, before any training, how many rounds a run may have and which models it starts from."""

from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, OTHER_LANGUAGE, Language
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.tasks.translation.model_folder import DEFAULT_TRANSLATOR, find_folder, read_manifest
from hypotaxis.tasks.translation.vocabulary import TARGET_TAGS, TERM_MARKERS, Vocabulary
from hypotaxis.training.translator.corpus import Corpus
from hypotaxis.training.translator.settings import TrainingSettings

DEFAULT_ROUNDS = 3  # with raw text in both languages


class Parents(NamedTuple):
    """The folders that the two models start from. A model without one starts from nothing."""

    forward: Path | None
    backward: Path | None  # of the model that translates back


def count_rounds(corpus: Corpus, requested: int | None, both: bool) -> int:
    """Returns the most rounds of back-translation: those requested, or as many as the raw text allows."""
    allows_one = bool(corpus.mono[corpus.to]) and not both
    allows_more = allows_one and bool(corpus.mono[OTHER_LANGUAGE[corpus.to]])
    if requested is None:
        return DEFAULT_ROUNDS if allows_more else int(allows_one)
    if (requested > 0 and not allows_one) or (requested > 1 and not allows_more):
        raise InputError(
            f"Back-translation is for one direction, and needs {LANGUAGE_NAMES[corpus.to]} text in --mono. "
            "More than one round needs both languages."
        )
    return requested


def find_parents(
    parent: Output | None,
    back_parent: Output | None,
    to: Language,
    requested_architecture: str | None,
    settings: TrainingSettings,
    glossary: Glossary | None,
) -> Parents:
    """Finds the parents that a user names, and refuses one that does not fit the settings."""
    forward = None if parent is None else find_folder(parent, to)
    backward = None if back_parent is None else find_folder(back_parent, OTHER_LANGUAGE[to])
    if forward is None:
        return Parents(None, backward)

    manifest = read_manifest(forward)
    if requested_architecture not in (None, manifest.architecture) or settings.cbow:
        raise InputError(
            f"{parent} has its own vectors, and the architecture {manifest.architecture}. "
            "Leave out --architecture and --cbow."
        )
    if _lacks_pieces(Vocabulary.load(forward), settings, glossary):
        raise InputError(f"{parent} has no pieces for --glossary's markers or for --both. Give --new-vocabulary.")

    if settings.rounds and backward is None:
        if parent == DEFAULT_TRANSLATOR:
            backward = find_folder(DEFAULT_TRANSLATOR, OTHER_LANGUAGE[to])
        elif len(manifest.targets) == len(LANGUAGE_NAMES):
            backward = forward
    return Parents(forward, backward)


def _lacks_pieces(vocabulary: Vocabulary, settings: TrainingSettings, glossary: Glossary | None) -> bool:
    needed: set[str] = set()
    if glossary:
        needed.update(TERM_MARKERS)
    if settings.both:
        needed.update(TARGET_TAGS.values())
    return not settings.new_vocabulary and not needed <= vocabulary.ids.keys()
