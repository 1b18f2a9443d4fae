"""Units as sentences that stand alone. One that cannot, or would then say something else, stays with its parent."""

import regex

from hypotaxis.recognition.units.split import Split
from hypotaxis.tasks.splitting.openings import Opening, openings_of, owners_of

_TRAILING = " \t\n,;:，；：、—–-"


def _capital(text: str) -> str:
    """Not iPhone or mRNA."""
    return regex.sub(r"^(\W*)(\p{Ll})(?!\w*\p{Lu})", lambda found: found[1] + found[2].upper(), text)


def standalone(split: Split) -> list[str]:
    text, units = split.sentence.text, split.units
    if len(units) == 1 or units[0].role == "preamble" or regex.search(r"[?？]\W*$", text):
        return [text]
    if not (openings := openings_of(split)):
        return [text]
    owners = owners_of(split, openings)
    return [
        _sentence(split, [at for at, own in enumerate(owners) if own == key], openings.get(key))
        for key in dict.fromkeys(owners)
    ]


def _sentence(split: Split, members: list[int], opening: Opening | None) -> str:
    units, whole, chinese, text = split.units, split.sentence.text, split.sentence.language == "zh", ""
    starts = split.cuts.spans[0]
    for before, at in zip([None, *members], members, strict=False):
        start = (
            starts[opening.word] if before is None and opening and opening.word > units[at].first else units[at].start
        )
        text = text if before in (None, at - 1) else text.rstrip(_TRAILING) + " "
        text += whole[start : units[at].end]
    text = (opening.text if opening else "") + text
    if members[-1] < len(units) - 1:
        text = regex.sub(r',(["”’])$', r".\1", text.rstrip(_TRAILING))
    if not regex.search(r"[.!。！…]\W*$|[:：;；,，]$", text):
        text += "。" if chinese else "."
    return text if chinese else _capital(text)
