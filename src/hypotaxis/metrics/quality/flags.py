"""The faults that a translated segment is flagged for.

To add a flag, write its check here and declare it in DECLARED_FLAGS. The analyser runs every check, and summaries,
pages, conditions and `clean` all follow the declaration.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from hypotaxis.core.arrays import Array
from hypotaxis.core.foreign import foreign_language
from hypotaxis.core.records import MeasureValues, TermCheck
from hypotaxis.core.segment import Side
from hypotaxis.metrics.measure import GLOSSARY, Requirement
from hypotaxis.metrics.quality.numbers import differing_numbers
from hypotaxis.metrics.quality.text_checks import is_looping, is_untranslated


@dataclass(slots=True)
class Pair:
    """What a check may look at: one source and one translation of it, parsed, linked and measured."""

    source: Side
    translation: Side
    links: Array  # [links, 2]: a source word and a word of the translation
    source_counts: Mapping[str, int]
    counts: Mapping[str, int]  # of the translation, and of what it changed
    quality: MeasureValues  # with BLEU and chrF only where there are references
    terms: Sequence[TermCheck]
    content_fault: str | None  # as `content.content_faults` judges it


@dataclass(frozen=True)
class Flag:
    """A fault, and how it is found."""

    name: str
    meaning: str
    check: Callable[[Pair], bool] | None  # None if it cannot be told from one pair
    _: KW_ONLY
    drops: bool = True  # whether `clean` drops a pair for it
    needs: Requirement | None = None
    needs_words: bool = True  # whether it is checked only where both sides have words
    explained_by: tuple[str, ...] = ()  # earlier flags that cause this one too, and so stand in its place


def _is_empty(pair: Pair) -> bool:
    return pair.source_counts["words"] > 0 and pair.counts["words"] == 0


def _lacks_source(pair: Pair) -> bool:
    return pair.source_counts["words"] == 0 and pair.counts["words"] > 0


def _has_third_language(pair: Pair) -> bool:
    return bool(foreign_language(pair.source.text) or foreign_language(pair.translation.text))


def _is_untranslated(pair: Pair) -> bool:
    return is_untranslated(pair.source.text, pair.translation.text)


def _is_looping(pair: Pair) -> bool:
    return is_looping(pair.source.text, pair.translation.text)


def _changes_numbers(pair: Pair) -> bool:
    return any(differing_numbers(pair.source.text, pair.translation.text))


def _breaks_glossary(pair: Pair) -> bool:
    return not all(term["right"] for term in pair.terms)


def _lacks_reference(pair: Pair) -> bool:
    return pair.counts["words"] > 0 and "chrf" in pair.quality and pair.quality["chrf"] is None


def _lacks_edit_distance(pair: Pair) -> bool:
    has_words = pair.source_counts["words"] > 0 or pair.counts["words"] > 0
    return has_words and pair.counts["edit_nodes"] == 0


def _content_flag(name: str, meaning: str) -> Flag:
    """Declares a fault that is judged from the links, which mean little unless the two languages differ."""

    def check(pair: Pair) -> bool:
        return pair.content_fault == name and pair.source.language != pair.translation.language

    return Flag(name, meaning, check, explained_by=("other_language", "untranslated", "looping"))


INCONSISTENT = Flag(
    "inconsistent",
    "a term of the glossary is translated otherwise than it was before",
    check=None,  # `term_checks.TermHistory` finds it, since it depends on all earlier segments
    drops=False,
    needs=GLOSSARY,
)
DECLARED_FLAGS = (  # in the order in which a record lists them
    Flag("empty", "the source has words and the translation has none", _is_empty, needs_words=False),
    Flag("no_source", "the translation has words and the source has none", _lacks_source, needs_words=False),
    Flag("other_language", "the source or the translation is neither Chinese nor English", _has_third_language),
    Flag(
        "untranslated",
        "the translation is in its source's language",
        _is_untranslated,
        explained_by=("other_language",),
    ),
    Flag(
        "looping",
        "the translation says something over and over, and the source does not",
        _is_looping,
        explained_by=("untranslated",),
    ),
    _content_flag("omitted", "much of the source has no counterpart in the translation"),
    _content_flag("added", "much of the translation has no counterpart in the source"),
    _content_flag("misaligned", "the two have little in common"),
    Flag(
        "numbers",
        "a number that one side has in figures is not on the other side in any form",
        _changes_numbers,
        explained_by=("other_language", "untranslated", "looping"),
    ),
    Flag(
        "glossary",
        "a term of the glossary is not translated as the glossary says",
        _breaks_glossary,
        needs=GLOSSARY,
        needs_words=False,
    ),
    INCONSISTENT,
    Flag(
        "no_reference",
        "the references are empty, so BLEU and chrF count the translation as wrong",
        _lacks_reference,
        drops=False,
        needs_words=False,
    ),
    Flag(
        "no_edit_distance",
        "too large for the tree edit distance, so it has no reconstruction cost",
        _lacks_edit_distance,
        drops=False,
        needs_words=False,
    ),
)
FLAGS = {flag.name: flag.meaning for flag in DECLARED_FLAGS}


def find_flags(pair: Pair) -> list[str]:
    """Runs every declared check, and returns the names of the flags that are raised."""
    both_have_words = pair.source_counts["words"] > 0 and pair.counts["words"] > 0
    raised: list[str] = []
    for flag in DECLARED_FLAGS:
        if flag.check is None or (flag.needs_words and not both_have_words):
            continue
        if raised and any(name in raised for name in flag.explained_by):
            continue
        if flag.check(pair):
            raised.append(flag.name)
    return raised


def in_declared_order(names: Iterable[str]) -> list[str]:
    """Returns the flags as a record lists them: each once, in the order of their declaration."""
    raised = set(names)
    return [name for name in FLAGS if name in raised]
