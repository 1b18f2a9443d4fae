"""Why a text has its score: the grader's linear terms, added up by aspects that a teacher can see in the text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.grades import GrammarPoint, HardWord, Reason
from hypotaxis.tasks.grading.listed_words import LEVEL_NAMES
from hypotaxis.tasks.grading.profile import families_of

MAX_REASONS = 4
MIN_EFFECT_SHARE = 0.05  # of the largest effect; a smaller one is no reason
MIN_DETAIL_DEVIATION = 0.2  # an index must be more standard deviations than this from the usual, to be quoted
COVERAGE = 0.9  # the vocabulary is described by the level that covers this share of the words
MAX_EXAMPLES = 3  # words or grammar points in a detail


class Evidence(NamedTuple):
    """What is known of one text."""

    dense: Array  # the grader's features
    outputs: Array  # its regression's
    grammar_lift: float  # what its grammar points added to its score, beyond the regression
    indices: Array  # the plain values of the grader's indices
    word_levels: Sequence[int]  # of the words that a learner has to know
    hardest_words: Sequence[HardWord]
    grammar: Sequence[GrammarPoint]  # the hardest first


@dataclass(frozen=True, eq=False)
class Aspect:
    """A group of indices that a reader would name as one thing."""

    name: str
    pattern: str  # matches `family key` of its indices; an index belongs to the first aspect that matches
    details: dict[str, str] = field(default_factory=dict)  # by index, a phrase that begins with a format for its value


_LENGTH = Aspect("The length of the text", "shape log_(words|sentences|types_9)", {"log_words": "{:,.0f} words"})
_SENTENCES = Aspect(
    "Sentence length",
    r"\w+ (sentence_length|mls|zh_mls|mlt|zh_mltu|mlttcu)",
    {"sentence_length": "{:.1f} words a sentence"},
)
_GRAMMAR = Aspect("Grammar", "demands .*point.*")
_VOCABULARY = Aspect(  # the hashed features and the vector count here too
    "Vocabulary",
    r"(cefr|hsk|demands|readability) .*"
    r"|\w+ (\w+_frequency|zipf_.*|log_types_.*|rarest_word|academic_words|word_length)",
)
ASPECTS = (
    _LENGTH,
    _SENTENCES,
    _GRAMMAR,
    _VOCABULARY,
    Aspect("Noun phrases", r"phrase .*|l2sca cn_.*", {"av_nominal_deps": "{:.1f} modifiers a noun"}),
    Aspect(
        "Clauses and their nesting",
        r"(l2sca|clause|chinese) .*|\w+ (depth|clause_levels|mhd)",
        {"clause_levels": "{:.1f} levels of subordinate clauses", "ncps": "{:.1f} clauses a sentence"},
    ),
    Aspect("What only counting shows", ".*"),  # such as dependency distance; with no detail, it is never a reason
)


def explain(grader: Grader, evidence: Evidence) -> list[Reason]:
    """Returns what most moves a text's score from the training texts' mean, if the text bears it out."""
    effects = _effects(grader, evidence)
    min_effect = MIN_EFFECT_SHARE * max(map(abs, effects.values()))
    reasons = []
    for aspect in sorted(effects, key=lambda aspect: -abs(effects[aspect])):
        if aspect is _VOCABULARY:
            detail = _describe_vocabulary(evidence, grader.language)
        elif aspect is _GRAMMAR:
            detail = _describe_grammar(evidence.grammar)
        else:
            detail = _unusual_index(grader, aspect, effects[aspect], evidence.indices)
        if detail and (aspect is _VOCABULARY or abs(effects[aspect]) >= min_effect):
            reasons.append(Reason(feature=aspect.name, effect=round(effects[aspect], 2), detail=detail))
    return reasons[:MAX_REASONS]


@cache
def _aspects_by_key(language: Language) -> dict[str, Aspect]:
    aspects = {}
    for family in families_of(language):
        for index in family.indices:
            name = f"{family.name} {index.key}"
            aspects[index.key] = next(aspect for aspect in ASPECTS if regex.fullmatch(aspect.pattern, name))
    return aspects


def _effects(grader: Grader, evidence: Evidence) -> dict[Aspect, float]:
    keys = grader.featurizer.keys
    steps = grader.scale.steps
    index_effects = (evidence.dense * (steps @ grader.regression.dense_weights))[: len(keys)]
    total_effect = grader.scale.origin + evidence.outputs @ steps - grader.mean_score
    effects = {_VOCABULARY: float(total_effect - index_effects.sum())}
    aspects = _aspects_by_key(grader.language)
    for key, effect in zip(keys, index_effects.tolist(), strict=True):
        aspect = aspects[key]
        if grader.by_sentence and aspect is _LENGTH:  # each of its texts is a sentence
            aspect = _SENTENCES
        effects[aspect] = effects.get(aspect, 0) + effect
    if evidence.grammar_lift:
        effects[_GRAMMAR] += evidence.grammar_lift
    return effects


def _describe_vocabulary(evidence: Evidence, language: Language) -> str:
    if not evidence.word_levels:
        return "only names and numbers"
    names = LEVEL_NAMES[language]
    levels = np.array(evidence.word_levels)
    level = int(np.quantile(levels, COVERAGE, method="inverted_cdf"))
    if level > len(names):
        description = f"{(levels > len(names)).mean():.0%} of the words are beyond the word list"
    else:
        description = f"{(levels <= level).mean():.0%} of the words are within {names[level - 1]}"
    examples = ", ".join(word["word"] for word in evidence.hardest_words[:MAX_EXAMPLES])
    return f"{description}; hardest: {examples}" if examples else description


def _describe_grammar(points: Sequence[GrammarPoint]) -> str:
    if not points:
        return ""
    level = points[0]["level"]
    names = [point["name"] for point in points if point["level"] == level]
    return f"up to {level}: {'; '.join(names[:MAX_EXAMPLES])}"


def _unusual_index(grader: Grader, aspect: Aspect, effect: float, indices: Array) -> str:
    """Quotes the aspect's first index that is unusual in the direction of the effect, if there is one."""
    keys = grader.featurizer.keys
    means, deviations = grader.featurizer.standardizer
    for key, phrase in aspect.details.items():
        if key not in keys:
            continue
        column = keys.index(key)
        z_score = (indices[column] - means[column]) / deviations[column]
        if z_score * np.sign(grader.correlations[column] * effect) > MIN_DETAIL_DEVIATION:
            figures = indices[column], means[column]
            value, usual = np.exp(figures) if key.startswith("log_") else figures
            number_format = phrase[: phrase.index("}") + 1]
            return f"{phrase.format(value)}, where {number_format.format(usual)} is usual"
    return ""
