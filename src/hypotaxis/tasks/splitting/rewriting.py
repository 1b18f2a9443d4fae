"""Units as sentences that stand alone. One that cannot, or would then say something else, stays with its parent."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import regex

from hypotaxis.recognition.units.split import Split
from hypotaxis.tasks.splitting.chinese import ChineseSplit
from hypotaxis.tasks.splitting.english import EnglishSplit
from hypotaxis.tasks.splitting.openings import Opening, sentence_openers

_PAUSES = " \t\n,;:，；：、—–-"
_QUESTION_END = regex.compile(r"[?？]\W*$")
_PUNCTUATED_END = regex.compile(r"[.!。！…]\W*$|[:：;；,，]$")
_COMMA_BEFORE_QUOTE = regex.compile(r',(["”’])$')
_LOWER_CASE_INITIAL = regex.compile(r"^(\W*)(?=\p{Latin})(\p{Ll})(?!\w*\p{Lu})")  # not of iPhone, mRNA or α


def standalone(split: Split) -> list[str]:
    """Returns the sentence as one or more sentences. A claim or a question is never rewritten."""
    text = split.sentence.text
    if len(split.units) == 1 or split.units[0].role == "preamble" or _QUESTION_END.search(text):
        return [text]
    rules = ChineseSplit(split) if split.sentence.language == "zh" else EnglishSplit(split)
    openings = rules.openings()
    if not openings:
        return [text]

    members_by_opener = defaultdict(list)
    for index, opener in enumerate(sentence_openers(split, openings)):
        members_by_opener[opener].append(index)
    sentences = []
    for opener, members in members_by_opener.items():
        text = _join_units(split, members, None if opener is None else openings[opener])
        sentences.append(_finish(split, text, ends_original=members[-1] == len(split.units) - 1))
    return sentences


def _join_units(split: Split, members: Sequence[int], opening: Opening | None) -> str:
    """Where a unit has been lifted out, the pause before it goes too."""
    first = split.units[members[0]]
    text = split.text(first)
    if opening and opening.first_word > first.first:
        text = split.sentence.text[split.cuts.ends[opening.first_word - 1] : first.end].lstrip(_PAUSES)
    for previous, index in pairwise(members):
        if index != previous + 1:
            text = text.rstrip(_PAUSES) + " "
        text += split.text(split.units[index])
    return opening.prefix + text if opening else text


def _finish(split: Split, text: str, ends_original: bool) -> str:
    """Gives a sentence its full stop and its capital."""
    is_chinese = split.sentence.language == "zh"
    if not ends_original:
        text = _COMMA_BEFORE_QUOTE.sub(r".\1", text.rstrip(_PAUSES))
    if not _PUNCTUATED_END.search(text):
        text += "。" if is_chinese else "."
    if is_chinese:
        return text
    return _LOWER_CASE_INITIAL.sub(lambda match: match[1] + match[2].upper(), text)
