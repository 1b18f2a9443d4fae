"""From lines to drafts: the memory first, then the translator, and then the checks and repairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from hypotaxis.loading import Loaded
from hypotaxis.parsing.domain import with_words
from hypotaxis.parsing.ends import sentence_spans
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.quality.flags import is_looping
from hypotaxis.text.language import HAN, Language, detect_language, join_lines
from hypotaxis.translation.backend import Backend, Search
from hypotaxis.translation.repairs import lacks, lost_terms, repaired
from hypotaxis.translation.units import halves, units_of

SHORTEST_HALVED = 12  # characters
MOST_LOST = 2  # terms; a draft that lacks more has likely left out a clause
_MARKS: dict[Language, dict[str, str]] = {
    "en": dict(zip("，；：、", ",;:,", strict=True)),
    "zh": dict(zip(",;:", "，；：", strict=True)),
}


class Draft(NamedTuple):
    text: str
    note: str = ""  # memory, or failed if some of the source had to be left as it was


def memory_key(text: str) -> str:
    return " ".join(text.split())


def _is_sound(source: str, draft: str) -> bool:
    return any(map(str.isalnum, draft)) and not is_looping(source, draft)


@dataclass
class Drafter:
    backend: Backend
    to: Language
    model: Loaded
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
        found = {unit: Draft(self.memory[key], "memory") for unit in units if (key := memory_key(unit)) in self.memory}
        found |= self._translated([unit for unit in units if unit not in found and self._is_foreign(unit)])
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
            notes = {part.note for part in parts}
            drafts.append(Draft(text, "failed" if "failed" in notes else "memory" * (notes == {"memory"})))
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
        return (
            detect_language(unit) == "en"
            and bool(regex.search(r"\p{L}{2}", unit))
            and not regex.fullmatch(r"\S+://\S+", unit)
        )

    def _best(self, sources: Sequence[str], again: bool) -> dict[str, str]:
        """Of the sound candidates, the first of those that lack least."""
        found = {}
        for source, options in zip(
            sources, self.backend.candidates(sources, self.to, Search(self.beam, again)) if sources else (), strict=True
        ):
            best = None
            for option in (own for own in options if _is_sound(source, own)):
                if (missing := lacks(source, option, self.to, self.glossary)) < (best or (missing + 1,))[0]:
                    best = missing, option
                if not missing:
                    break
            if best:
                found[source], self._lacking[source] = best[1], best[0]
        return found

    def _translated(self, sources: Sequence[str]) -> dict[str, Draft]:
        """What comes out empty or in a loop is tried again, then in halves, and at last left as it is."""
        texts = self._best(sources, False)
        redone = self._by_clauses(texts)
        sources, texts = (
            [own for own in sources if own not in redone],
            {own: texts[own] for own in texts if own not in redone},
        )
        texts |= self._best([own for own in sources if own not in texts], True)
        cut = {
            own: [part.strip() for part in halves(own)]
            for own in sources
            if own not in texts and len(own) >= SHORTEST_HALVED
        }
        texts |= self._best(
            [*dict.fromkeys(part for parts in cut.values() for part in parts if part not in texts)], True
        )
        texts |= self._repaired({own: text for own, text in texts.items() if self._lacking[own]})
        texts = {source: self._ended(source, text) for source, text in texts.items()}
        parts = {own: cut.get(own, [own]) for own in sources}
        return redone | {
            own: Draft(
                join_lines(texts.get(part, part) for part in parts[own]),
                "" if texts.keys() >= set(parts[own]) else "failed",
            )
            for own in sources
        }

    def _by_clauses(self, drafts: Mapping[str, str]) -> dict[str, Draft]:
        """Those that lack many terms, translated again in two parts, where there is a mark to cut at."""
        cut = {
            source: [part.strip() for part in halves(source)]
            for source, draft in drafts.items()
            if self.glossary and lost_terms(source, draft, self.to, self.glossary) > MOST_LOST
        }
        cut = {source: parts for source, parts in cut.items() if parts[0][-1:] in _MARKS[self.to]}
        waiting = [*dict.fromkeys(part for parts in cut.values() for part in parts)]
        found = self._translated(waiting) if waiting else {}
        return {
            source: Draft(join_lines(found[part].text for part in parts))
            for source, parts in cut.items()
            if not any(found[part].note for part in parts)
        }

    def _ended(self, source: str, text: str) -> str:
        """A part of a sentence ends with its own mark, not with the full stop that a model gives it."""
        mark = _MARKS[self.to].get(source[-1])
        return text.rstrip(".。,，;；:： ") + mark if mark and not text.endswith(mark) else text

    def _repaired(self, drafts: Mapping[str, str]) -> dict[str, str]:
        if not drafts:
            return {}
        parser = with_words(self.model.parser, self.glossary.terms if self.glossary else [])
        ours, theirs = (parser.sides(list(own), split=False, vectors=True) for own in (drafts, drafts.values()))
        linked = zip(ours, theirs, self.model.aligner.links(ours, theirs), strict=True)
        return {source.text: repaired(source, draft, links, self.to, self.glossary) for source, draft, links in linked}
