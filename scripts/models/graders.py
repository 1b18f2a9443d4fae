"""Builds the graders. Each learns from sentences with levels, and takes its cut scores from whole texts."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import mean
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.io.labelled_texts import Item
from hypotaxis.metrics.indices.tables import using_tables
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.listed_words import LEVEL_NAMES
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.tasks.grading.standard import Standard
from hypotaxis.tasks.grading.texts import keep_gradable, parse_in_batches
from hypotaxis.training.grader.fitting import fit_grader
from scripts.models import sources
from scripts.models.job import Job
from scripts.models.labels import LABELS, read_labels, text_finder

log = logging.getLogger(__name__)

ERROR = 1.0  # in levels; the error against our own labels says little of the error against teachers
ELEMENTARY_LEVEL = 3  # B1, for OneStopEnglish's lowest level
TEXT_FOLDS = 2
# A sentence on its own gets a higher level than the text that it could stand in. So that both are graded fairly, the
# Chinese cuts lie between the two. The English ones cannot: picture books would then be A2.
SENTENCE_SHARE = {"zh": 0.5, "en": 0.0}
_RATINGS = "level_a", "level_b"  # the fields of CEFR-SP's two raters

Labelled = list[tuple[str, float]]  # texts with their levels


class _Sentences(NamedTuple):
    """The sentences of some labelled texts, a row a sentence."""

    profiles: Profiles
    levels: Array  # that of its text
    texts: Array  # the number of its text
    sizes: Array  # in words

    @classmethod
    def of(cls, job: Job, labelled: Labelled, language: Language) -> "_Sentences":
        items = [Item("", 0, "", [text]) for text, _ in labelled]
        batches = parse_in_batches(items, job.model("fast"), job.workers)
        sides = [side for batch in batches for side in keep_gradable(batch)]
        sentences = [Side("", [sentence]) for side in sides for sentence in side.sentences]
        texts = row_indices(lengths(side.sentences for side in sides))
        with using_tables(job.inputs["indices"]):
            profiles = Profiles.of(sentences, language)
        return cls(profiles, np.array([level for _, level in labelled])[texts], texts, Words.of(sentences).counts)

    def text_means(self, values: Array) -> Array:
        return np.bincount(self.texts, values * self.sizes) / np.bincount(self.texts, self.sizes)


def _written(name: str) -> Labelled:
    rows = (line.split("\t") for line in (LABELS / name).read_text("utf-8").splitlines()[1:])
    return [(text, int(level)) for level, text in rows]


def _rated(job: Job, names: Sequence[str]) -> Labelled:
    text_at = text_finder(job.data.lines)
    return [(text_at(label["text"]), label["level"]) for name in names for label in read_labels(LABELS / name)]


def _rated_by_teachers(job: Job) -> Labelled:
    """Each sentence has the mean of its two raters' levels. No scale applies, since A1 and C2 are rare."""
    all_rows = map(json.loads, job.data.lines(sources.ENGLISH_LEVELS))
    rows = [row for row in all_rows if row["split"] != "test" and "wiki" in row["source"].lower()]
    return [(row["text"], mean(row[rating] for rating in _RATINGS)) for row in rows]


def _elementary_news(job: Job) -> Labelled:
    """Returns news that teachers rewrote for learners. Without it, long sentences of plain words would count as B2."""
    ((name, count),) = sources.ELEMENTARY_NEWS.items()
    rows = map(json.loads, job.data.lines(name))
    texts = [row["text"] for row in rows if row["split"] == "train" and row["level_number"] == 1]
    sample = Random(job.seed).sample(texts, min(job.sample_size(count), len(texts)))
    return [(text, ELEMENTARY_LEVEL) for text in sample]


def build(language: Language, job: Job) -> None:
    """The cut scores come from the scores that the texts get from graders that did not learn from them."""
    labelled = _rated(job, sources.RATED_SENTENCES[language]) + _written(sources.WRITTEN_SENTENCES[language])
    texts = _written(sources.WRITTEN_TEXTS[language])
    if language == "en":
        labelled += _rated_by_teachers(job)
        texts += _elementary_news(job)
    single = _Sentences.of(job, labelled, language)
    in_texts = _Sentences.of(job, texts, language)
    names = LEVEL_NAMES[language]
    scale = Scale(names, [float(place) for place in range(1, len(names) + 1)])

    def fit(text_rows: Array) -> Grader:
        profiles = Profiles.concatenate([single.profiles, in_texts.profiles[text_rows]])
        gold = np.append(single.levels, in_texts.levels[text_rows]).astype(float)
        return fit_grader(profiles, gold, scale, job.model("fast").parser_digest)

    raw_scores = np.zeros(len(in_texts.levels))
    for fold in range(TEXT_FOLDS):
        held_out = in_texts.texts % TEXT_FOLDS == fold
        raw_scores[held_out] = fit(np.flatnonzero(~held_out)).predict(in_texts.profiles[np.flatnonzero(held_out)])
    text_cuts = Standard.fit(in_texts.text_means(raw_scores), in_texts.text_means(in_texts.levels).round()).cut_scores
    sentence_cuts = np.arange(1.5, len(names))  # raw scores are on the scale of the sentences' labels
    share = SENTENCE_SHARE[language]
    standard = Standard((share * sentence_cuts + (1 - share) * np.array(text_cuts)).round(3).tolist())
    log.info("Fitted to %s labels, with the cut scores %s", f"{len(labelled):,}", standard.cut_scores)

    job.target.mkdir()
    replace(fit(np.arange(len(raw_scores))), error=ERROR, standard=standard).save(job.target)
