"""Restores the reference numerals and the labels that a draft has dropped."""

from collections import Counter
from collections.abc import Iterator

import regex

from hypotaxis.core.language import Language
from hypotaxis.core.normalization import normalize
from hypotaxis.io.splicing import Edit
from hypotaxis.metrics.faults.number_matching import differing_numbers
from hypotaxis.metrics.faults.numbers import find_numbers
from hypotaxis.tasks.translation.repairs.aligned_draft import AlignedDraft
from hypotaxis.tasks.translation.repairs.dictionary import NOUN_TAGS
from hypotaxis.tasks.translation.repairs.faults import LABEL, REFERENCE_NUMERAL, count_digit_runs, dropped_digit_runs

_ANY_LABEL = regex.compile(
    r"""
    \W*
    (?: \d
      | (?: [a-z] | [ivx]+ | [一二三四五六七八九十] ) [.)）、]
    )
    """,
    regex.VERBOSE,
)
_ENGLISH_LABEL_MARKS = str.maketrans("【】〔〕、（）", "[][].()")
_LIST_SEPARATOR = regex.compile(r" ?[,，、;；] ?")
_BARE_NUMERAL = regex.compile(r"\d{1,4}[a-z]?")
_NUMERAL_LETTERS = "abcdefghij"
_GOES_ON_AS_AMOUNT = regex.compile(
    r"""
    [ ]?
    (?: [\p{Latin}\p{No}\d%‰°℃μ×/~.:-]          # a unit, or more of a number
      | [个只件条根种次倍]                        # a classifier
      | [年月日天时分秒度米克吨升元毫厘千万亿]     # a unit or a magnitude in Chinese
    )
    """,
    regex.VERBOSE,
)
_BRACKET_OR_NUMBER = regex.compile(r" ?(?:[(（\d]|[IVX]+\b)")


def restore_label(source: str, draft: str, to: Language) -> str:
    """Returns the draft with the number of its paragraph, claim or step, if it has dropped that."""
    match = LABEL.match(source)
    if not match or _ANY_LABEL.match(draft):
        return draft
    label = match[0]
    if not count_digit_runs(label) & dropped_digit_runs(source, draft):
        return draft
    if to == "en":
        label = normalize(label.translate(_ENGLISH_LABEL_MARKS))
    return f"{label} {draft}"


def find_numeral_edits(aligned: AlignedDraft, to: Language) -> list[Edit]:
    """Returns the edits that put each numeral that the draft has nowhere after its noun.

    It takes the place of any numeral there that the source has nowhere.
    """
    source = aligned.source.text
    draft = aligned.draft.text
    edits = []
    used_offsets = set()
    for start, numeral in [*_bracketed_numerals(source, to), *_dropped_bare_numerals(aligned)]:
        follows_word = source[:start].rstrip()[-1:].isalpha()
        if not follows_word or _mentions(draft, numeral, other_side=source):
            continue
        offset = _end_of_noun(aligned, start)
        if offset is None or offset in used_offsets:
            continue
        used_offsets.add(offset)
        next_offset = offset + 1 if draft.startswith(" ", offset) else offset
        existing = REFERENCE_NUMERAL.match(normalize(draft), next_offset)
        if existing and not _mentions(source, existing[0]):
            edits.append(Edit(existing.start(), existing.end(), numeral))
        elif not _BRACKET_OR_NUMBER.match(draft[offset:]):
            edits.append(Edit(offset, offset, numeral))
    return edits


def _bracketed_numerals(source: str, to: Language) -> Iterator[tuple[int, str]]:
    """Yields where the source has a numeral such as （4，5）, and how the draft should write it."""
    for match in REFERENCE_NUMERAL.finditer(normalize(source)):
        signs = _LIST_SEPARATOR.sub(", ", match[1])
        yield match.start(), f"({signs})" if to == "en" else f"（{signs}）"


def _dropped_bare_numerals(aligned: AlignedDraft) -> Iterator[tuple[int, str]]:
    """Yields the numerals without brackets, as in 折叠床1, that the draft has dropped and not merely changed."""
    source = aligned.source
    text = normalize(source.text)
    lost, added = differing_numbers(REFERENCE_NUMERAL.sub("", text), aligned.draft.text)
    if added:
        return
    for previous_tag, start, end in zip(source.upos[:-1], source.starts[1:], source.ends[1:], strict=True):
        form = text[start:end]
        is_numeral = previous_tag in NOUN_TAGS and _BARE_NUMERAL.fullmatch(form)
        if is_numeral and form.rstrip(_NUMERAL_LETTERS) in lost and not _GOES_ON_AS_AMOUNT.match(text, end):
            yield start, form


def _end_of_noun(aligned: AlignedDraft, source_offset: int) -> int | None:
    """Returns where the draft's noun ends that surely translates the word before an offset in the source.

    A numeral after any other word would name another part.
    """
    source, draft, links, _ = aligned
    source_word = int(source.ends.searchsorted(source_offset, "right")) - 1
    partners = links[links[:, 0] == source_word, 1]
    if not len(partners):
        return None
    word = int(partners.max())
    ends_phrase = word + 1 == len(draft) or draft.upos[word + 1] not in ("NOUN", "PROPN")
    is_sure = draft.upos[word] in NOUN_TAGS and ends_phrase and aligned.is_attested(source_word, word)
    return int(draft.ends[word]) if is_sure else None


def _count_spelt_numbers(text: str) -> Counter[str]:
    return Counter(f"{value:g}" for number in find_numbers(text) if not number.in_figures for value in number.values)


def _mentions(text: str, numeral: str, other_side: str = "") -> bool:
    """Tells whether a text has any number of a numeral in figures, or spells it more often than the other side."""
    spelt = _count_spelt_numbers(text) - _count_spelt_numbers(other_side)
    return bool(count_digit_runs(numeral) & (count_digit_runs(text) + spelt))
