"""Builds the graders."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.io.labelled_texts import Item
from hypotaxis.metrics.indices.lexical import CEFR, HSK, hsk_levels, vocabulary
from hypotaxis.metrics.indices.tables import using_tables
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.tasks.grading.texts import keep_gradable, parse_in_batches
from scripts.models import sources
from scripts.models.job import Job

log = logging.getLogger(__name__)

_RATINGS = "level_a", "level_b"  # the fields of CEFR-SP's two raters

# The rule that labels Chinese sentences
USUAL_LENGTHS = 4, 7, 10, 14, 19, 25, 32  # words in a sentence at each HSK level
KNOWN_WORD_SHARE = 0.85  # of a sentence's words, that a reader at its level knows
VOCABULARY_WEIGHT = 0.75  # the rest goes to the length
CHINESE_ERROR = 1.0  # in levels; its error against the rule says nothing of its error against teachers


def _parse(job: Job, texts: Sequence[str]) -> list[Side]:
    batches = parse_in_batches([Item("", 0, "", [text]) for text in texts], job.model("fast"), job.workers)
    return [side for batch in batches for side in keep_gradable(batch)]


def _profiles(job: Job, sides: Sequence[Side], language: Language) -> Profiles:
    with using_tables(job.inputs["indices"]):
        return Profiles.of(sides, language)


def _fit(job: Job, profiles: Profiles, gold: Array, levels: list[str]) -> Grader:
    scale = Scale(levels, [float(place) for place in range(1, len(levels) + 1)])
    grader = Grader.fit(profiles, gold, scale, job.model("fast").parser_digest)
    log.info("Fitted to %s labels, with an error of %.2f levels", f"{len(gold):,}", grader.error)
    return grader


def _save(grader: Grader, job: Job) -> None:
    job.target.mkdir()
    grader.save(job.target)


def build_english(job: Job) -> None:
    """Each sentence is learned twice, with each rater's level. No scale applies, since A1 and C2 are rare."""
    all_rows = map(json.loads, job.data.lines(sources.ENGLISH_LEVELS))
    rows = [row for row in all_rows if row["split"] != "test" and "wiki" in row["source"].lower()]
    profiles = _profiles(job, _parse(job, [row["text"] for row in rows]), "en")
    gold = np.array([row[rating] for rating in _RATINGS for row in rows], float)
    _save(_fit(job, Profiles.concatenate([profiles] * len(_RATINGS)), gold, CEFR), job)


def _levels_by_rule(sides: Sequence[Side]) -> Array:
    """Returns a weighted mean of the level at which most of a sentence's words are known, and that of its length."""
    words = Words.of(sides)
    trees = words.trees
    in_vocabulary = vocabulary(trees)
    word_levels = hsk_levels(trees).clip(max=len(HSK))[in_vocabulary]
    levels_by_sentence = np.split(word_levels, words.total(in_vocabulary).cumsum()[:-1])
    by_vocabulary = [np.quantile(levels, KNOWN_WORD_SHARE) if len(levels) else 1 for levels in levels_by_sentence]
    by_length = np.interp(words.counts, USUAL_LENGTHS, range(1, len(HSK) + 1))
    return VOCABULARY_WEIGHT * np.array(by_vocabulary) + (1 - VOCABULARY_WEIGHT) * by_length


def build_chinese(job: Job) -> None:
    texts = []
    for name, count in sources.CHINESE_GRADER_TEXT.items():
        texts += job.data.sample_texts(name, "zh", job.sample_size(count), job.seed)
    sides = [side for side in _parse(job, texts) if len(side.sentences) == 1 and side.language == "zh"]
    with using_tables(job.inputs["indices"]):
        gold = _levels_by_rule(sides)
    grader = _fit(job, _profiles(job, sides, "zh"), gold, [f"HSK {level}" for level in HSK])
    _save(replace(grader, error=CHINESE_ERROR), job)
