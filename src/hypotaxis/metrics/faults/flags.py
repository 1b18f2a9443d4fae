"""The faults that a translated segment is flagged for.

To add a flag, write a check that yields its findings, and declare it in DECLARED_FLAGS. The analyser runs every check,
and summaries, pages, conditions and `clean` all follow the declaration.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain, islice

from hypotaxis.core.records import Fault
from hypotaxis.metrics.faults.claims import dependency_findings
from hypotaxis.metrics.faults.content import addition_findings, misalignment_findings, omission_findings
from hypotaxis.metrics.faults.negation import negation_findings
from hypotaxis.metrics.faults.number_checks import number_findings
from hypotaxis.metrics.faults.numerals import numeral_findings
from hypotaxis.metrics.faults.pair import Finding, Pair, overlap
from hypotaxis.metrics.faults.placeholders import placeholder_findings
from hypotaxis.metrics.faults.term_checks import glossary_findings
from hypotaxis.metrics.faults.text_checks import (
    copy_findings,
    encoding_findings,
    language_findings,
    leftover_findings,
    loop_findings,
)
from hypotaxis.metrics.measure import GLOSSARY, Requirement

MAX_FAULTS = 50  # of one flag in one segment


@dataclass(frozen=True)
class Flag:
    """A kind of fault, and how it is found."""

    name: str
    meaning: str
    check: Callable[[Pair], Iterable[Finding]] = lambda _: ()  # beside the findings of its surroundings
    _: KW_ONLY
    drops: bool = True  # whether `clean` drops a pair for it
    needs: Requirement | None = None
    needs_words: bool = True  # whether it is checked only where both sides have words
    voids: bool = (
        False  # the text is no translation at all, so it has the worst estimate and only flags that are `kept`
    )
    kept: bool = False
    explained_by: tuple[str, ...] = ()  # earlier flags, whose faults stand for its own in the same place


def _empty(pair: Pair) -> Iterator[Finding]:
    if pair.source_counts["words"] and not pair.counts["words"]:
        yield Finding("The translation is empty")


def _no_source(pair: Pair) -> Iterator[Finding]:
    if pair.counts["words"] and not pair.source_counts["words"]:
        yield Finding("The source is empty")


def _no_reference(pair: Pair) -> Iterator[Finding]:
    if pair.counts["words"] and "chrf" in pair.quality and pair.quality["chrf"] is None:
        yield Finding("The references are empty")


def _no_edit_distance(pair: Pair) -> Iterator[Finding]:
    if (pair.source_counts["words"] or pair.counts["words"]) and not pair.counts["edit_nodes"]:
        yield Finding("The segment is too large for the tree edit distance")


INCONSISTENT = Flag(
    "inconsistent",
    "a repeated source, or a term of the glossary, is translated otherwise than it was before",
    drops=False,
)
CLAIMS = Flag(
    "claims",
    "a patent claim depends on the wrong claims, names a part that it has not introduced, or mixes up its numerals",
    dependency_findings,
    drops=False,
)
PLACEHOLDERS = Flag(
    "placeholders", "a placeholder, tag, address or path is lost, added or changed", placeholder_findings
)
DECLARED_FLAGS = (  # in the order in which a record lists them
    Flag("empty", "the source has words and the translation has none", _empty, needs_words=False, voids=True),
    Flag("no_source", "the translation has words and the source has none", _no_source, needs_words=False, voids=True),
    Flag(
        "other_language", "the source or the translation is neither Chinese nor English", language_findings, voids=True
    ),
    Flag("untranslated", "the translation is in its source's language", copy_findings, voids=True),
    Flag("looping", "the translation says something over and over, and the source does not", loop_findings, voids=True),
    Flag("misaligned", "the two have little in common", misalignment_findings, voids=True),
    Flag("encoding", "a side has characters that a wrong encoding left", encoding_findings, kept=True),
    Flag("leftover", "some words of the source are left in the translation", leftover_findings),
    Flag(
        "omitted",
        "a stretch of the source has no counterpart in the translation",
        omission_findings,
        explained_by=("leftover",),
    ),
    Flag(
        "added",
        "a stretch of the translation has no counterpart in the source",
        addition_findings,
        explained_by=("leftover", "encoding"),
    ),
    PLACEHOLDERS,
    CLAIMS,
    Flag("numerals", "a reference numeral stands with another part than in the source", numeral_findings),
    Flag(
        "numbers",
        "a number is lost, added or changed, or has another unit, sign, bound or period",
        number_findings,
        explained_by=("numerals",),
    ),
    Flag(
        "negation",
        "a negation is lost or added, or a word became its opposite",
        negation_findings,
        drops=False,
        explained_by=("omitted", "added", "numbers"),
    ),
    Flag(
        "glossary",
        "a term of the glossary is not translated as the glossary says",
        glossary_findings,
        needs=GLOSSARY,
        needs_words=False,
        kept=True,
    ),
    INCONSISTENT,
    Flag(
        "no_reference",
        "the references are empty, so BLEU and chrF count the translation as wrong",
        _no_reference,
        drops=False,
        needs_words=False,
        kept=True,
    ),
    Flag(
        "no_edit_distance",
        "too large for the tree edit distance, so it has no reconstruction cost",
        _no_edit_distance,
        drops=False,
        needs_words=False,
        kept=True,
    ),
)
FLAGS = {flag.name: flag.meaning for flag in DECLARED_FLAGS}
VOIDING_FLAGS = frozenset(flag.name for flag in DECLARED_FLAGS if flag.voids)


def as_fault(flag: Flag, finding: Finding) -> Fault:
    return {
        "flag": flag.name,
        "message": finding.message,
        "source": list(finding.source) if finding.source else None,
        "translation": list(finding.translation) if finding.translation else None,
    }


def _is_explained(finding: Finding, flag: Flag, faults: Iterable[Fault]) -> bool:
    return any(
        overlap(fault["source"], finding.source) or overlap(fault["translation"], finding.translation)
        for fault in faults
        if fault["flag"] in flag.explained_by
    )


def _findings(flag: Flag, pair: Pair) -> Iterable[Finding]:
    if not pair.surroundings.findings:
        return flag.check(pair)
    return chain(flag.check(pair), (finding for name, finding in pair.surroundings.findings if name == flag.name))


def find_faults(pairs: Sequence[Pair], dropping_only: bool = False) -> list[list[Fault]]:
    """Returns each pair's faults. One check runs on all pairs before the next, while the CPU has it in its cache."""
    faults: list[list[Fault]] = [[] for _ in pairs]
    have_words = [pair.source_counts["words"] > 0 and pair.counts["words"] > 0 for pair in pairs]
    is_void = [False] * len(pairs)
    for flag in DECLARED_FLAGS:
        if dropping_only and not flag.drops:
            continue
        for index, pair in enumerate(pairs):
            if (flag.needs_words and not have_words[index]) or (is_void[index] and not flag.kept):
                continue
            for finding in islice(_findings(flag, pair), MAX_FAULTS):
                if not _is_explained(finding, flag, faults[index]):
                    faults[index].append(as_fault(flag, finding))
                    is_void[index] |= flag.voids
    return faults


def flags_of(faults: Iterable[Fault]) -> list[str]:
    """Returns the flags as a record lists them: each once, in the order of their declaration."""
    raised = {fault["flag"] for fault in faults}
    return [name for name in FLAGS if name in raised] if raised else []
