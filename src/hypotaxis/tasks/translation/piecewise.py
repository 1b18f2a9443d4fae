"""A translator that also tries hard sentences in pieces, and offers that first where it is better."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.core.arrays import lengths
from hypotaxis.core.language import Language, join_lines
from hypotaxis.core.segment import Side
from hypotaxis.core.word_frequency import zipf
from hypotaxis.core.words import Words
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.loading import Model
from hypotaxis.recognition.recognizer import Recognizer, recognize
from hypotaxis.recognition.units.roles import FRONTED_ROLES
from hypotaxis.recognition.units.split import Split, split_sentences
from hypotaxis.tasks.splitting.openings import is_conditional
from hypotaxis.tasks.splitting.rewriting import standalone
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.reranking import WEIGHTS, evidence

SHORTEST, ALWAYS = 20, 30  # words; between the two, only a sentence that the recogniser finds hard is split
GRAINS = 25, 14, 9  # the longest units of each try
MARGIN = 0.005  # by which a try must beat the whole
_ANSWERS = {"cause": ("所以", "因此|所以|因而"), "concession": ("但", "但|却|然而|不过|仍|还是|也")}
_ANSWER = regex.compile(r"(?:但是?(?![凡愿])|可是|所以|因此|因而|那么)，?")
_PAUSES = " ,;:，；：、"
_STOPS = _PAUSES + ".。"


def is_worth_splitting(words: int, kind: str | None) -> bool:
    return words >= ALWAYS or (words >= SHORTEST and kind != "ordinary")


class Piece(NamedTuple):
    text: str
    mark: str  # that follows it, as English writes it
    answers: str = ""  # the role of the clause before it, which Chinese answers with a connective


def _pieces(split: Split, to: Language) -> Iterator[Piece]:
    """In the order of the other language. English does not answer `although` with `but`."""
    units = sorted(split.units, key=lambda own: own.order)
    for before, unit, after in zip([None, *units], units, [*units[1:], None], strict=False):
        text = split.text(unit).strip()
        subordinate = before and before.parent is not None and split.units[before.parent] is unit
        role = before.role if before and subordinate and before.role in (*_ANSWERS, "condition") else ""
        if role and to == "en" and (found := _ANSWER.match(text)):
            text = text[found.end() :]
        following = after is not None and after.first == unit.stop
        mark = {";": ";", "；": ";", ":": ":", "：": ":"}.get(text[-1:], ",") if following else ","
        ends = to == "en" and after and after.opens_sentence and not is_conditional(split, after)
        if after is None or (ends and mark == "," and unit.role not in FRONTED_ROLES):
            mark = "."
        elif following and to == "en" and not split.cuts.pauses[after.first]:
            mark = ""
        yield Piece(text.rstrip(_STOPS if after else _PAUSES), mark, role)


def _lowered(text: str, source: str) -> str:
    """Unless its first word may be a name, or begin one."""
    found = regex.match(r"(A|\p{Lu}\p{Ll}+)\b( \p{Lu})?", text)
    common = found and found[1] not in source and zipf([found[1].lower()])[0] > (6.3 if found[2] else 5.4)
    return text[0].lower() + text[1:] if common else text


def joined(pieces: Sequence[Piece], drafts: Sequence[str], to: Language) -> str:
    parts, opening = [], True
    for at, (piece, text) in enumerate(zip(pieces, drafts, strict=True), 1):
        if to == "zh" and piece.answers in _ANSWERS and not regex.search(_ANSWERS[piece.answers][1], text):
            text = _ANSWERS[piece.answers][0] + text
        text = text if to == "zh" else text[:1].upper() + text[1:] if opening else _lowered(text, piece.text)
        if at < len(pieces) or not regex.search(r"[.!?。！？]\W*$", text):
            text = text.rstrip(_STOPS) + (
                piece.mark.translate(str.maketrans(",;:.", "，；：。")) if to == "zh" else piece.mark
            )
        parts.append(text)
        opening = piece.mark == "."
    return join_lines(parts)


@dataclass(frozen=True)
class Piecewise:
    backend: Backend
    model: Model
    parser: Parser
    recognizer: Recognizer | None

    def tries(self, texts: Sequence[str], to: Language) -> tuple[list[Side], dict[int, list[list[Piece]]]]:
        """The parsed texts, and for those that may gain, each way to cut them."""
        sides = self.parser.sides(texts, split=False, vectors=True)
        words, found = Words.of(sides), dict[int, list[list[Piece]]]()
        classes = (own["class"] for own in recognize(words, self.recognizer))
        hard = list(map(is_worth_splitting, words.sizes.tolist(), classes))
        chosen = words.side[words.sentence.searchsorted(np.flatnonzero(hard))].tolist()
        for grain in GRAINS:
            for at, split in zip(
                chosen, split_sentences([sides[at].sentences[0] for at in chosen], grain), strict=True
            ):
                ways = [list(_pieces(split, to))]
                ways += [[Piece(own, ".") for own in standalone(split)]] * (grain == GRAINS[0])
                found[at] = [
                    *found.get(at, []),
                    *(own for own in ways if len(own) > 1 and own not in found.get(at, [])),
                ]
        return sides, {at: own for at, own in found.items() if own}

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """No try is offered that covers less of the source than the whole does."""
        sides, tries = self.tries(texts, to)
        every = list(dict.fromkeys([*texts, *(piece.text for own in tries.values() for way in own for piece in way)]))
        drafts = dict(zip(every, self.backend.candidates(every, to, search), strict=True))
        found, options = [drafts[text] for text in texts], {}
        for at, ways in tries.items():
            whole = [way for way in ways if all(drafts[own.text] and drafts[own.text][0].strip() for own in way)]
            made = (joined(way, [drafts[own.text][0].strip() for own in way], to) for way in whole)
            options[at] = [(found[at] or [""])[0], *made]
        if options:
            rows = evidence(self.model, [sides[at] for at in options], list(options.values()))
            for (at, own), part in zip(
                options.items(), np.split(rows, lengths(options.values()).cumsum()[:-1]), strict=True
            ):
                gains = np.where(part[:, 0] >= part[0, 0], (part - part[0]) @ WEIGHTS, 0)
                found[at] = [own[best] for best in np.argsort(-gains, kind="stable") if gains[best] > MARGIN] + found[
                    at
                ]
        return found
