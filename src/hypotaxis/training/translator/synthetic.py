"""Makes training pairs: by noise, by marking terms, and by back-translation."""

import random
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import regex

from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import OTHER_LANGUAGE, Language, detect_language
from hypotaxis.core.records import SegmentRecord
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.analyzer import map_records
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import SideParser, Stream
from hypotaxis.tasks.translation.backend import Backend
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.networks.batches import Pair
from hypotaxis.tasks.translation.vocabulary import TERM_MARKERS

WORD_DROPOUT = 0.2
MAX_SHUFFLE_DISTANCE = 3  # words
MIN_KEPT_SHARE = 0.9  # of the back-translations; the best of the flagged ones teach all the same

_ROUGH_WORD = regex.compile(r"\p{Han}{1,2}|[^\s\p{Han}]+\s*")
_DISQUALIFYING_FLAGS = {"empty", "no_source", "untranslated", "looping"}


def _add_noise(text: str, generator: random.Random) -> str:
    placed_words = []
    for position, word in enumerate(_ROUGH_WORD.findall(text)):
        if generator.random() > WORD_DROPOUT:
            placed_words.append((position + generator.uniform(0, MAX_SHUFFLE_DISTANCE), word))
    return "".join(word for _, word in sorted(placed_words)) or text


def denoising_pairs(texts: Sequence[str], seed: int) -> list[Pair]:
    """Pairs each text with a copy in which words are dropped and moved, as in Lample and others (2018)."""
    generator = random.Random(seed)
    pairs = [Pair(_add_noise(text, generator), text, detect_language(text)) for text in texts]
    return sorted(pairs, key=lambda pair: pair.to)


def mark_terms(pair: Pair, glossary: Glossary) -> Pair:
    """Puts markers around each rendering of a term that the source has: `I like tea` becomes `I like⟦ tea⟧`.

    The space goes inside, since a word's first piece holds it.
    """
    language = OTHER_LANGUAGE[pair.to]
    opening, closing = TERM_MARKERS
    terms = {match.term for match in glossary.find(pair.source, language)}
    renderings = sorted(match for term in terms for match in glossary.rendered(term, language, pair.target))
    target = ""
    copied_up_to = 0
    for start, end, _ in renderings:
        if start >= copied_up_to:
            before = pair.target[copied_up_to:start].rstrip()
            target += before + opening + pair.target[copied_up_to + len(before) : end] + closing
            copied_up_to = end
    return pair._replace(target=target + pair.target[copied_up_to:])


class _BackTranslation(NamedTuple):
    """These sort with the best first."""

    faults: int
    negative_coverage: float
    draft: str
    original: str


def _judge(record: SegmentRecord) -> _BackTranslation | None:
    """Returns None for a back-translation that is of no use at all."""
    (translation,) = record["translations"]
    if not _DISQUALIFYING_FLAGS.isdisjoint(translation["flags"]):
        return None
    faults = len(translation["flags"])
    if translation["quality"]["integrity"] != 1:
        faults += 1
    coverage = translation["change"]["coverage"] or 0
    return _BackTranslation(faults, -coverage, translation["text"], record["source"]["text"])


def back_translate(texts: Sequence[str], language: Language, backend: Backend, model: Model) -> list[Pair]:
    """Returns pairs into the texts' language, from the back-translations with no flag and no broken rule of grammar.

    If those are too few, the best of the others are added, by their faults and then their coverage.
    """
    drafts = [draft.text for draft in Drafter(backend, OTHER_LANGUAGE[language], model, beam=1).lines(texts)]
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        stream = Stream(ParallelText(texts, [drafts]), SideParser(model))
        ranking = sorted(filter(None, map_records(stream, _judge)))
    faultless = sum(not candidate.faults for candidate in ranking)
    kept = ranking[: max(faultless, round(MIN_KEPT_SHARE * len(texts)))]
    return [Pair(candidate.draft, candidate.original, language) for candidate in kept]
