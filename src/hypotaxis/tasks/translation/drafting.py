"""From lines to drafts: the memory first, then the translator, and then the checks and repairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from hypotaxis.core.language import HAN, Language, detect_language, join_lines, weighted_length
from hypotaxis.metrics.quality.flags import is_looping
from hypotaxis.parsing.domain import with_vocabulary
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.chunking import halves, units_of
from hypotaxis.tasks.translation.repairs import labelled, lacks, repaired

SHORTEST_HALVED = 12  # characters
MOST_LOST = 2  # terms; a draft that lacks more has likely left out a clause
NOTES = {
    "memory": "From the translation memory.",
    "failed": "The translator gave nothing usable for some of this, which is left as it was.",
    "refused": "The server refused some of this, which is left as it was.",
    "mixed": "This was taken for Chinese, so its English is left as it was.",
    "numbers": "The numbers differ from the source's.",
    "terms": "A term is not as the glossary has it.",
    "repaired": "A term or a numeral was put in. Check its place and its grammar.",
}
_WIDE = r"[\p{Han}\u3000-\u303f\uff01-\uff65]"
_IDLE_SPACE = regex.compile(rf"(?<={_WIDE}) | (?={_WIDE})|(?<=\d) (?=[\p{{L}}%°℃])")
_FILLER = regex.compile(r"([\W_]{1,3}?)\1{11}")
_ENGLISH_RUN = regex.compile(r"(?:\b[A-Za-z][a-z]* ){3}[a-z]{2}")
_MARKS: dict[Language, dict[str, str]] = {
    "en": dict(zip("，；：、", ",;:,", strict=True)),
    "zh": dict(zip(",;:", "，；：", strict=True)),
}


class Draft(NamedTuple):
    text: str
    notes: frozenset[str] = frozenset()  # keys of NOTES


def memory_key(text: str) -> str:
    """Without the spaces that are a matter of taste: those beside Chinese, and before a unit."""
    return _IDLE_SPACE.sub("", " ".join(text.split()))


def _is_english(text: str) -> bool:
    """Also a sentence with English words and marks, around a Chinese name that outweighs them."""
    if detect_language(text) == "en":
        return True
    framed = regex.search(r"^[A-Z][a-z]* [A-Za-z]|[a-z] [a-z]+[.!?]$|^[A-Z].*\.$", text)
    return bool(framed and regex.search(r"\b[a-z]{2,}\b", text) and not regex.search("[，。、；？！]", text))


def _is_copy(source: str, draft: str, to: Language) -> bool:
    if to == "zh":
        return not HAN.search(draft) or memory_key(source) == memory_key(draft)
    return not _is_english(draft) or memory_key(source) == memory_key(draft)


def _is_sound(source: str, draft: str) -> bool:
    """Not empty, and not running on in words or signs."""
    endless = weighted_length(draft) > 5 * weighted_length(source) + 200 or (
        _FILLER.search(draft) and not _FILLER.search(source)
    )
    return any(map(str.isalnum, draft)) and not endless and not is_looping(source, draft)


@dataclass
class Drafter:
    backend: Backend
    to: Language
    model: Model
    glossary: Glossary | None = None
    memory: Mapping[str, str] = field(default_factory=dict)
    beam: int = 4
    _lacking: dict[str, int] = field(default_factory=dict, init=False)  # of the drafts that wait for repair

    def lines(self, lines: Sequence[str]) -> list[Draft]:
        """A draft for each. Indentation and line breaks are kept, and so is text in the target language."""
        spans = [
            [(len(line) - len(line.lstrip()), len(line.rstrip()))]
            if memory_key(line) in self.memory
            else self._units(line)
            for line in lines
        ]
        self._lacking.clear()
        units = dict.fromkeys(line[start:end] for line, own in zip(lines, spans, strict=True) for start, end in own)
        found = {
            unit: Draft(self.memory[key], frozenset(["memory"]))
            for unit in units
            if (key := memory_key(unit)) in self.memory
        }
        found |= self._translated([unit for unit in units if unit not in found and self._is_foreign(unit)])
        if self.to == "zh":
            found = {unit: Draft(unit, frozenset(["mixed"])) for unit in units if _ENGLISH_RUN.search(unit)} | found
        drafts = []
        for line, own in zip(lines, spans, strict=True):
            parts, text, done = [found.get(line[start:end], Draft(line[start:end])) for start, end in own], "", 0
            for (start, end), part in zip(own, parts, strict=True):
                gap, done = line[done:start], end
                text = (
                    text + gap + part.text
                    if not text or "\n" in gap or "\t" in gap
                    else text + join_lines([text[-2:], part.text])[len(text[-2:].strip()) :]
                )
            notes = frozenset(note for part in parts for note in part.notes)
            drafts.append(Draft(text, notes if all("memory" in part.notes for part in parts) else notes - {"memory"}))
        return drafts

    def _units(self, line: str) -> list[tuple[int, int]]:
        """A long sentence that the memory has stays whole."""
        spans = [(start, end, line[start:end]) for start, end in sentence_spans(line)]
        return [
            (start + low, start + high)
            for start, end, text in spans
            for low, high in ([(0, end - start)] if memory_key(text) in self.memory else units_of(text))
        ]

    def _is_foreign(self, unit: str) -> bool:
        if self.to == "en":
            return bool(HAN.search(unit))
        return _is_english(unit) and bool(regex.search(r"\p{L}{2}", unit)) and not regex.fullmatch(r"\S+://\S+", unit)

    def _best(self, sources: Sequence[str], again: bool) -> dict[str, str]:
        """Of the sound candidates, the first of those that lack least."""
        found = {}
        for source, options in zip(
            sources, self.backend.candidates(sources, self.to, Search(self.beam, again)) if sources else (), strict=True
        ):
            fresh, best = [own for own in options if not own or not _is_copy(source, own, self.to)], None
            if not fresh:  # in halves, a name that was rightly copied would be spoilt
                self._notes[source].add("copied" if options else "refused")
            for option in (own for own in fresh if _is_sound(source, own)):
                if (missing := lacks(source, option, self.to, self.glossary).total()) < (best or (missing + 1,))[0]:
                    best = missing, option
                if not missing:
                    break
            if best:
                found[source] = best[1]
        return found

    def _translated(self, sources: Sequence[str]) -> dict[str, Draft]:
        """What comes out unusable is tried again, then in halves, and at last left as it is."""
        self._notes = noted = defaultdict[str, set[str]](set)
        drafts = self._by_clauses(texts := self._best(sources, False))
        sources, self._notes = [own for own in sources if own not in drafts], noted
        texts = {own: texts[own] for own in sources if own in texts}
        texts |= self._best([own for own in sources if own not in texts and "refused" not in self._notes[own]], True)
        cut = {
            own: [part.strip() for part in halves(own)]
            for own in sources
            if own not in texts and len(own) >= SHORTEST_HALVED and not self._notes[own]
        }
        texts |= self._best(
            [*dict.fromkeys(part for parts in cut.values() for part in parts if part not in texts)], True
        )
        faulty = {own: text for own, text in texts.items() if lacks(own, text, self.to, self.glossary)}
        for own, text in self._repaired(faulty).items():
            self._notes[own].update(lacks(own, text, self.to, self.glossary), ["repaired"] * (text != texts[own]))
            texts[own] = text
        for own in sources:
            parts = cut.get(own, [own])
            notes = {note for part in parts for note in self._notes[part]} - {"copied"}
            failed = ["failed"] * (not texts.keys() >= set(parts) and "refused" not in notes)
            text = join_lines(self._ended(part, texts[part]) if part in texts else part for part in parts)
            drafts[own] = Draft(text, frozenset([*notes, *failed]))
        return drafts

    def _by_clauses(self, drafts: Mapping[str, str]) -> dict[str, Draft]:
        """Those that lack many terms, translated again in two parts, where there is a mark to cut at."""
        cut = {
            source: [part.strip() for part in halves(source)]
            for source, draft in drafts.items()
            if self.glossary and lacks(source, draft, self.to, self.glossary)["terms"] > MOST_LOST
        }
        cut = {source: parts for source, parts in cut.items() if parts[0][-1:] in _MARKS[self.to]}
        waiting = [*dict.fromkeys(part for parts in cut.values() for part in parts)]
        found = self._translated(waiting) if waiting else {}
        return {
            source: Draft(join_lines(found[part].text for part in parts), found[parts[0]].notes | found[parts[1]].notes)
            for source, parts in cut.items()
            if not any(found[part].notes & {"failed", "refused"} for part in parts)
        }

    def _ended(self, source: str, text: str) -> str:
        """A part of a sentence ends with its own mark, not with the full stop that a model gives it."""
        mark = _MARKS[self.to].get(source[-1])
        return text.rstrip(".。,，;；:： ") + mark if mark and not text.endswith(mark) else text

    def _repaired(self, drafts: Mapping[str, str]) -> dict[str, str]:
        if not drafts:
            return {}
        parser = with_vocabulary(self.model.parser, self.glossary.terms if self.glossary else [])
        drafts = {source: labelled(source, draft, self.to) for source, draft in drafts.items()}
        ours, theirs = (parser.sides(list(own), split=False, vectors=True) for own in (drafts, drafts.values()))
        linked = zip(ours, theirs, self.model.aligner.links(ours, theirs), strict=True)
        return {source.text: repaired(source, draft, links, self.to, self.glossary) for source, draft, links in linked}
