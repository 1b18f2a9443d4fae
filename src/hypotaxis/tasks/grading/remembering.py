"""Keeps what is found in the sentences of one batch, since grading, explaining and marking all ask for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

from hypotaxis.core.sentence import Sentence

T = TypeVar("T")
SentenceAnalysis = Callable[[Sequence[Sentence]], list[T]]  # a result for each sentence, whatever the others are

_RESULTS = ContextVar[dict[object, dict[Sentence, Any]]]("results")  # by the analysis


@contextmanager
def remembering() -> Iterator[None]:
    token = _RESULTS.set({})
    try:
        yield
    finally:
        _RESULTS.reset(token)


def once_per_sentence(analyse: SentenceAnalysis[T]) -> SentenceAnalysis[T]:
    """Within `remembering`, no sentence is analysed twice. Its result is shared, and must not be changed."""

    @wraps(analyse)
    def remembered(sentences: Sequence[Sentence]) -> list[T]:
        known = _RESULTS.get({}).setdefault(analyse, {})
        if new := [sentence for sentence in sentences if sentence not in known]:
            known.update(zip(new, analyse(new), strict=True))
        return [known[sentence] for sentence in sentences]

    return remembered
