"""Aligns drafts with their sources, and makes the edits that repair them."""

from collections.abc import Iterable, Mapping

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.parsing.domain import with_vocabulary
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.repairs.aligned_draft import AlignedDraft, Edit, WordColumns
from hypotaxis.tasks.translation.repairs.faults import LABEL
from hypotaxis.tasks.translation.repairs.numerals import find_numeral_edits, restore_label
from hypotaxis.tasks.translation.repairs.terms import find_term_edits

_VOWEL_SOUND = regex.compile(r"(?!uni|us[ea]|eu|one)[aeiou]")
_FINAL_ARTICLE = regex.compile(r"(\ba|^A)n? ?$")
_TAKES_SPACE_AFTER = regex.compile(r"[A-Za-z\d),;]")
_TAKES_SPACE_BEFORE = regex.compile(r"[A-Za-z\d(]")


def repair_drafts(drafts: Mapping[str, str], to: Language, model: Model, glossary: Glossary | None) -> dict[str, str]:
    """Returns the drafts, by their sources, with the terms, numerals and labels that can safely be put in."""
    if not drafts:
        return {}
    parser = with_vocabulary(model.parser, glossary.terms if glossary else [])
    labelled = [restore_label(source, draft, to) for source, draft in drafts.items()]
    source_sides = parser.sides(list(drafts), split=False, vectors=True)
    draft_sides = parser.sides(labelled, split=False, vectors=True)
    alignments = model.aligner.links(source_sides, draft_sides)

    repairs = {}
    for source, draft, links in zip(source_sides, draft_sides, alignments, strict=True):
        aligned = AlignedDraft(WordColumns(source), WordColumns(draft), links)
        edits = []
        if glossary and source.language == OTHER_LANGUAGE[to]:
            edits += find_term_edits(aligned, glossary, OTHER_LANGUAGE[to])
        edits += find_numeral_edits(aligned, to)
        repairs[source.text] = _apply_edits(draft.text, edits)
    return repairs


def _apply_edits(draft: str, edits: Iterable[Edit]) -> str:
    """At one offset, insertions go before a replacement. Spaces, capitals and articles are made to fit."""
    text = ""
    copied_up_to = 0
    for start, end, addition in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start)):
        text = _concatenate(text, draft[copied_up_to:start])
        opens_sentence = not LABEL.sub("", text).strip() and draft[start:].lstrip()[:1].isupper()
        if opens_sentence and addition[:2].islower():
            addition = addition[0].upper() + addition[1:]
        text = _concatenate(_fit_article(text, addition), addition)
        copied_up_to = max(end, copied_up_to)
    return _concatenate(text, draft[copied_up_to:]).strip()


def _fit_article(text: str, next_word: str) -> str:
    """Chooses between *a* and *an* at the end of a text, if a word in lower case is to follow."""
    if not (next_word[:1].isalpha() and next_word[:2].islower()):
        return text
    return _FINAL_ARTICLE.sub(r"\1n " if _VOWEL_SOUND.match(next_word) else r"\1 ", text)


def _concatenate(left: str, right: str) -> str:
    """Puts a space between two words in Latin letters."""
    if _TAKES_SPACE_AFTER.match(left[-1:]) and _TAKES_SPACE_BEFORE.match(right):
        return f"{left} {right}"
    return left + right
