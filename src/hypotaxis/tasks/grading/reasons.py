"""Why a text has its score, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.metrics.indices.lexical import CEFR, HSK, cefr_levels, frequencies, hsk_levels, vocabulary
from hypotaxis.metrics.indices.tables import look_up_table
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.profile import families_of

MOST_REASONS, MOST_WORDS = 4, 10
_TYPICAL = "centre", "spread", "leanings"


@dataclass(frozen=True)
class Aspect:
    """It holds the indices whose `family key` matches. `facts` word some of them, for a value `{}`."""

    name: str
    pattern: str
    facts: dict[str, str]


_LENGTH = Aspect("The length of the text", "shape log_(words|sentences|types_9)", {})
_SENTENCES = Aspect(
    "Sentence length",
    r"\w+ (sentence_length|mls|zh_mls|mlt|zh_mltu|mlttcu)",
    {"sentence_length": "{:.1f} words a sentence"},
)
_WORDING = Aspect("Its particular words and phrases", "", {})
ASPECTS = (
    _LENGTH,
    _SENTENCES,
    Aspect(
        "How common the words are",
        r"\w+ (\w+_frequency|zipf_.*|log_types_.*|rarest_word)",
        {"zipf_under_4": "{:.0%} of the words are rare"},
    ),
    Aspect(
        "The level of the vocabulary",
        r"(cefr|hsk) .*|lexical academic_words",
        {"cefr_a1": "{:.0%} of the words are at A1", "hsk_1": "{:.0%} of the words are at HSK 1"},
    ),
    Aspect("Word length", r"readability .*|lexical word_length", {"word_length": "{:.1f} characters a word"}),
    Aspect("Noun phrases", r"phrase .*|l2sca cn_.*", {"av_nominal_deps": "{:.1f} modifiers a noun"}),
    Aspect(
        "Clauses and their nesting",
        r"(l2sca|clause|chinese) .*|\w+ (depth|clause_levels|mhd)",
        {"clause_levels": "{:.1f} levels of subordinate clauses", "ncps": "{:.1f} clauses a sentence"},
    ),
    Aspect(
        "How words are combined",
        r"(vac|collocation) .*|lexical bigram.*",
        {"bigrams_attested": "{:.0%} of the word pairs are familiar"},
    ),
    Aspect(
        "The distance between related words",
        r"dependency .*|shape (long_distance|branching|balance)",
        {"mdd": "{:.1f} words from a word to its head"},
    ),
    Aspect("Variety and cohesion", "lexical .*", {"lexical_density": "{:.0%} are content words"}),
    Aspect("Punctuation", "shape .*", {}),
)


@cache
def _aspects(language: Language) -> dict[str, Aspect]:
    keys = ((index.key, f"{own.name} {index.key}") for own in families_of(language) for index in own.indices)
    return {key: next(own for own in ASPECTS if regex.fullmatch(own.pattern, name)) for key, name in keys}


def reasons(grader: Grader, dense: Array, outputs: Array, values: Array) -> list[dict[str, Any]]:
    """Given a text's standardised features, outputs and indices: what moves it from the training texts' mean."""
    parts, aspects = dense * (grader.steps @ grader.arrays["weights"]), _aspects(grader.language)
    origin = grader.scale.places[0] if grader.scale.levels else 0
    effects = {
        _WORDING.name: origin + outputs @ grader.steps - grader.arrays["mean"][0] - parts[: len(grader.keys)].sum()
    }
    for key, part in zip(grader.keys, parts.tolist(), strict=False):
        name = (_SENTENCES if grader.by_sentence and aspects[key] is _LENGTH else aspects[key]).name
        effects[name] = effects.get(name, 0) + part

    def facts(name: str, effect: float) -> Iterator[str]:
        """Only those that point the same way."""
        for key, wording in (fact for own in ASPECTS if own.name == name for fact in own.facts.items()):
            if key in grader.keys:
                centre, spread, leaning = (grader.arrays[own][grader.keys.index(key)] for own in _TYPICAL)
                if ((value := values[grader.keys.index(key)]) - centre) / spread * np.sign(leaning * effect) > 0.2:
                    yield f"{wording.format(value)}, where {wording[: wording.index('}') + 1].format(centre)} is usual"

    return [
        {"feature": name, "effect": round(float(effect), 2), "detail": next(facts(name, effect), "")}
        for name, effect in sorted(effects.items(), key=lambda own: -abs(own[1]))[:MOST_REASONS]
    ]


def hardest_words(trees: Trees, language: Language) -> list[list[dict[str, Any]]]:
    """For each side. Level and rarity count alike, and words of the two lowest levels are never hard."""
    levels = (cefr_levels if language == "en" else hsk_levels)(trees).astype(int)
    names = [*(CEFR if language == "en" else (f"HSK {own}" for own in HSK)), "not listed"]
    common, found = frequencies(trees), [dict[str, Any]() for _ in trees.words.counts]
    listed = ~np.isnan(look_up_table("hsk", trees.forms)) | (language == "en")
    chosen = np.flatnonzero(vocabulary(trees) & (levels > 2) & (common < 5))
    for at in chosen[np.argsort((common - levels.clip(max=6) / 2)[chosen], kind="stable")].tolist():
        if len(own := found[trees.words.side[at]]) < MOST_WORDS:
            own.setdefault(
                trees.lemmas[at], {"word": trees.words.forms[at], "level": names[listed[at] * levels[at] - 1]}
            )
    return [list(own.values()) for own in found]
