"""Pairs that are made, not given: by noise, by marking terms, and by back-translation."""

import random
import warnings
from collections.abc import Sequence

import regex

from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import OTHER_LANGUAGE, Language, detect_language
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.analyzer import map_records
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import SideParser, Stream
from hypotaxis.tasks.translation.backend import Backend
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.vocabulary import MARKERS
from hypotaxis.training.translator.pairs import Pair

DROPPED, SHUFFLED = 0.2, 3  # the share of words that noise drops, and how far it moves the others
LEAST_KEPT = 0.9  # of the back-translations; the best of the flagged ones teach all the same
_UNIT = regex.compile(r"\p{Han}{1,2}|[^\s\p{Han}]+\s*")
_USELESS = {"empty", "no_source", "untranslated", "looping"}


def noised(texts: Sequence[str], seed: int) -> list[Pair]:
    """Each text is to be written again from a damaged copy, as in Lample and others (2018)."""
    chance, pairs = random.Random(seed), []
    for text in texts:
        kept = [
            (at + chance.uniform(0, SHUFFLED), unit)
            for at, unit in enumerate(_UNIT.findall(text))
            if chance.random() > DROPPED
        ]
        pairs.append(Pair("".join(unit for _, unit in sorted(kept)) or text, text, detect_language(text)))
    return sorted(pairs, key=lambda pair: pair.to)


def marked(pair: Pair, glossary: Glossary) -> Pair:
    """With markers around each rendering of a term that the source has."""
    source, target, done = OTHER_LANGUAGE[pair.to], "", 0
    terms = {found.term for found in glossary.find(pair.source, source)}
    for start, end, _ in sorted(own for term in terms for own in glossary.rendered(term, source, pair.target)):
        if start >= done:
            before = pair.target[done:start]
            gap = before[len(before.rstrip()) :]  # it stays with the word, whose first piece holds it
            target, done = target + before.rstrip() + MARKERS[0] + gap + pair.target[start:end] + MARKERS[1], end
    return pair._replace(target=target + pair.target[done:])


def back_translated(texts: Sequence[str], language: Language, backend: Backend, model: Model) -> list[Pair]:
    """Pairs into the texts' language, from those back-translations that have no flag and break no rule of grammar.

    If those are too few, the best of the others are added, by their faults and then their coverage.
    """
    drafts = [own.text for own in Drafter(backend, OTHER_LANGUAGE[language], model, beam=1).lines(texts)]
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        records = map_records(Stream(ParallelText(texts, [drafts]), SideParser(model)), lambda record: record)
        sides = [(record["translations"][0], record["source"]["text"]) for record in records]
    ranked = sorted(
        (
            len(side["flags"]) + (side["quality"]["integrity"] != 1),
            -(side["change"]["coverage"] or 0),
            side["text"],
            text,
        )
        for side, text in sides
        if _USELESS.isdisjoint(side["flags"])
    )
    kept = max(sum(not faults for faults, *_ in ranked), round(LEAST_KEPT * len(texts)))
    return [Pair(draft, text, language) for _, _, draft, text in ranked[:kept]]
