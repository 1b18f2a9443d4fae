"""Counts the terms and numbers that a draft lacks, from the texts alone."""

from collections import Counter

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.normalization import normalize
from hypotaxis.metrics.quality.numbers import differing_numbers
from hypotaxis.parsing.glossary import Glossary

_SIGN = r"[A-Z]{0,2}\d{1,4}[A-Za-z]?['’′]?"  # 3, 12a, S101, 4'
REFERENCE_NUMERAL = regex.compile(
    rf"""
    [(（] [ ]?
    ( {_SIGN} (?: [ ]? [,，、;；–~～-] [ ]? {_SIGN} )* )  # one sign, or a list or a range of them
    [ ]? [)）]
    """,
    regex.VERBOSE,
)
LABEL = regex.compile(
    r"""
      [\[［【〔] \d{1,5} [\]］】〕]     # of a paragraph: [0012]
    | [(（]? \d{1,3} [)）]            # of a step: (1) or 1)
    | \d{1,3} [.．、] (?! [ ]? \d )   # of a claim: 1. but not 1.5
    """,
    regex.VERBOSE,
)
_LABEL_REACH = 8  # the characters at the start of a source in which its label is looked for


def count_digit_runs(text: str) -> Counter[str]:
    """Counts each run of digits, without its leading zeros and whatever stands around it."""
    return Counter(run.lstrip("0") for run in regex.findall(r"\d+", normalize(text)))


def dropped_digit_runs(source: str, draft: str) -> Counter[str]:
    return count_digit_runs(source) - count_digit_runs(draft)


def _count_wrong_numbers(source: str, draft: str) -> int:
    labels = LABEL.findall(source[:_LABEL_REACH])[:1]
    numerals = REFERENCE_NUMERAL.findall(normalize(source))
    dropped_signs = count_digit_runs(" ".join(labels + numerals)) & dropped_digit_runs(source, draft)
    lost, added = differing_numbers(source, draft)
    return dropped_signs.total() + len(lost) + len(added)


def _count_missing_terms(source: str, draft: str, language: Language, glossary: Glossary) -> int:
    occurrences = Counter(match.term for match in glossary.find(source, language, source))
    return sum(max(count - len(glossary.rendered(term, language, draft)), 0) for term, count in occurrences.items())


def count_faults(source: str, draft: str, to: Language, glossary: Glossary | None) -> Counter[str]:
    """Counts the `numbers` and the `terms` that are wrong. The counter is empty for a draft without a fault."""
    faults = Counter(numbers=_count_wrong_numbers(source, draft))
    if glossary:
        faults["terms"] = _count_missing_terms(source, draft, OTHER_LANGUAGE[to], glossary)
    return +faults  # which drops the zeros
