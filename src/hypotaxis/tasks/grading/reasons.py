"""Why a text has its score, in plain words: the grader's linear terms, added up by aspect."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.grades import Reason
from hypotaxis.tasks.grading.profile import families_of

MAX_REASONS = 4
MIN_DETAIL_DEVIATION = 0.2  # an index must be more standard deviations than this from the usual, to be quoted


@dataclass(frozen=True, eq=False)
class Aspect:
    """A group of indices that a reader would name as one thing."""

    name: str
    pattern: str  # matches `family key` of its indices; an index belongs to the first aspect that matches
    details: dict[str, str]  # for some of its indices, a phrase that begins with a format for the value


_LENGTH = Aspect("The length of the text", "shape log_(words|sentences|types_9)", {})
_SENTENCES = Aspect(
    "Sentence length",
    r"\w+ (sentence_length|mls|zh_mls|mlt|zh_mltu|mlttcu)",
    {"sentence_length": "{:.1f} words a sentence"},
)
_WORDING = Aspect("Its particular words and phrases", "", {})  # the hashed features and the vector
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


def explain(grader: Grader, dense: Array, outputs: Array, indices: Array) -> list[Reason]:
    """Returns what most moves a text's score from the training texts' mean.

    It takes the text's dense features, the regression's outputs for it, and the plain values of its indices.
    """
    effects = _effects(grader, dense, outputs)
    strongest = sorted(effects, key=lambda aspect: -abs(effects[aspect]))[:MAX_REASONS]
    return [
        Reason(
            feature=aspect.name,
            effect=round(float(effects[aspect]), 2),
            detail=_detail(grader, aspect, effects[aspect], indices),
        )
        for aspect in strongest
    ]


@cache
def _aspects_by_key(language: Language) -> dict[str, Aspect]:
    aspects = {}
    for family in families_of(language):
        for index in family.indices:
            name = f"{family.name} {index.key}"
            aspects[index.key] = next(aspect for aspect in ASPECTS if regex.fullmatch(aspect.pattern, name))
    return aspects


def _effects(grader: Grader, dense: Array, outputs: Array) -> dict[Aspect, float]:
    keys = grader.featurizer.keys
    steps = grader.scale.steps
    index_effects = (dense * (steps @ grader.regression.dense_weights))[: len(keys)]
    total_effect = grader.scale.origin + outputs @ steps - grader.mean_score
    effects = {_WORDING: float(total_effect - index_effects.sum())}
    aspects = _aspects_by_key(grader.language)
    for key, effect in zip(keys, index_effects.tolist(), strict=True):
        aspect = aspects[key]
        if grader.by_sentence and aspect is _LENGTH:  # each of its texts is a sentence
            aspect = _SENTENCES
        effects[aspect] = effects.get(aspect, 0) + effect
    return effects


def _detail(grader: Grader, aspect: Aspect, effect: float, indices: Array) -> str:
    """Quotes the aspect's first index that is unusual in the direction of the effect, if there is one."""
    keys = grader.featurizer.keys
    means, deviations = grader.featurizer.standardizer
    for key, phrase in aspect.details.items():
        if key not in keys:
            continue
        column = keys.index(key)
        z_score = (indices[column] - means[column]) / deviations[column]
        if z_score * np.sign(grader.correlations[column] * effect) > MIN_DETAIL_DEVIATION:
            number_format = phrase[: phrase.index("}") + 1]
            return f"{phrase.format(indices[column])}, where {number_format.format(means[column])} is usual"
    return ""
