"""Puts text into a draft, with the spaces, capitals and articles that it needs there."""

from collections.abc import Iterable

import regex

from hypotaxis.io.splicing import Edit

_VOWEL_SOUND = regex.compile(r"(?!uni|us[ea]|eu|one)[aeiou]")
_FINAL_ARTICLE = regex.compile(r"(\ba|^A)n? ?$")
_TAKES_SPACE_AFTER = regex.compile(r"[A-Za-z\d),;]")
_TAKES_SPACE_BEFORE = regex.compile(r"[A-Za-z\d(]")
_LETTER = regex.compile(r"\p{L}")


def apply_edits(draft: str, edits: Iterable[Edit]) -> str:
    """At one offset, insertions go before a replacement. Spaces, capitals and articles are made to fit."""
    text = ""
    copied_up_to = 0
    for start, end, addition in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start)):
        text = _concatenate(text, draft[copied_up_to:start])
        opens_sentence = not _LETTER.search(text) and draft[start:].lstrip()[:1].isupper()
        if opens_sentence and addition[:2].islower():
            addition = addition[0].upper() + addition[1:]
        text = _concatenate(_fit_article(text, addition), addition)
        copied_up_to = max(end, copied_up_to)
    return _concatenate(text, draft[copied_up_to:]).strip()


def _fit_article(text: str, next_word: str) -> str:
    """Chooses between *a* and *an* at the end of a text, if a word in lower case is to follow."""
    if not (next_word[:1].isalpha() and next_word[:2].islower()):
        return text
    return _FINAL_ARTICLE.sub(r"\1n " if _VOWEL_SOUND.match(next_word.lower()) else r"\1 ", text)


def _concatenate(left: str, right: str) -> str:
    """Puts a space between two words in Latin letters."""
    if _TAKES_SPACE_AFTER.match(left[-1:]) and _TAKES_SPACE_BEFORE.match(right):
        return f"{left} {right}"
    return left + right
