"""Units as sentences that stand alone. One that cannot, or would then say something else, stays with its parent."""

import regex

from hypotaxis.splitting.openings import Opening, openings_of
from hypotaxis.splitting.units import Split

_TRAILING = " \t\n,;:，；：、—–-"


def _capital(text: str) -> str:
    """Not iPhone or mRNA."""
    return regex.sub(r"^(\W*)(\p{Ll})(?!\w*\p{Lu})", lambda found: found[1] + found[2].upper(), text)


def standalone(split: Split) -> list[str]:
    text, units = split.sentence.text, split.units
    if len(units) == 1 or units[0].role == "preamble" or regex.search(r"[?？]\W*$", text):
        return [text]
    openings, chinese = openings_of(split), split.sentence.language == "zh"
    openings = {at: own for at, own in openings.items() if _is_outside(text[: units[at].start])}
    if not openings:
        return [text]
    owners = list(range(len(units)))
    for at in owners:
        own: int | None = at
        while own is not None and own not in openings:
            own = (own - 1 if own else None) if chinese else units[own].parent
        owners[at] = -1 if own is None else own
    return [
        _sentence(split, [at for at, own in enumerate(owners) if own == key], openings.get(key))
        for key in dict.fromkeys(owners)
    ]


def _is_outside(text: str) -> bool:
    """Whether no quotation or bracket is open at its end."""
    return text.count('"') % 2 == 0 and all(
        text.count(a) <= text.count(b) for a, b in ("()", "（）", "“”", "《》", "[]")
    )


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
    text = text if members[-1] == len(units) - 1 else text.rstrip(_TRAILING)
    if not regex.search(r"[.!。！…]\W*$|[:：;；,，]$", text):
        text += "。" if chinese else "."
    return text if chinese else _capital(text)
