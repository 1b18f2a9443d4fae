"""From levelled texts to a grader's folder."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, Language, main_language
from hypotaxis.core.segment import Side
from hypotaxis.io.labelled_texts import Item
from hypotaxis.pipeline.loading import Model, copy_parser
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.grading.features import standardize
from hypotaxis.tasks.grading.grader import Comparison, Grader
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.tasks.grading.texts import keep_gradable, parse_in_batches
from hypotaxis.tasks.manifests import PARSER_FOLDER
from hypotaxis.training.grader.comparison import MIN_TELLING_TEXTS, compare_models
from hypotaxis.training.grader.encoder import with_grading_encoder
from hypotaxis.training.grader.fitting import fit_grader
from hypotaxis.training.grader.folds import grouped_folds
from hypotaxis.training.grader.report import write_study
from hypotaxis.training.grader.study import study_corpus
from hypotaxis.training.runs import WORK_FOLDER, short_run

log = logging.getLogger(__name__)
MIN_TEXTS = 20
MIN_TEXTS_PER_LEVEL = 3
_LANGUAGE_SAMPLE = 500  # characters of each text that tell its language
# A scale is reversed if its correlation with hardness is further below 0 than both of these.
_MIN_REVERSING_CORRELATION = 0.3
_MIN_REVERSING_STANDARD_ERRORS = 3


def build_grader(
    training: list[Item],
    test: list[Item],
    folder: Path,
    *,
    order: Sequence[str],
    model: Model,
    workers: Workers,
    progress: Progress | None,
) -> None:
    """Writes a folder with a grader that has learned from all training texts, its parser, and the corpus's study.

    `order` has the names of the levels from the easiest up, or is empty.
    """
    texts = training + test
    labels = [text.label for text in texts]
    scale = Scale.of(labels, order)
    training_rows = np.arange(len(training))
    _check_sizes(scale, scale.scores(labels)[training_rows])
    language = main_language([" ".join(text.lines)[:_LANGUAGE_SAMPLE] for text in texts])
    with short_run(folder):
        model = with_grading_encoder(model, language, folder / WORK_FOLDER / PARSER_FOLDER)
        profiles = _profile(texts, language, parse_in_batches(texts, model, workers, progress))
        if not order and _rises_with_ease(profiles[training_rows], scale.scores(labels)[training_rows]):
            log.info("The higher values belong to the easier texts, so scores are their negatives: higher is harder.")
            scale = scale.reverse()
        gold = scale.scores(labels)

        def fit(rows: Array) -> Grader:
            return fit_grader(profiles[rows], gold[rows], scale, model.parser_digest)

        grader = fit(training_rows)
        if test:
            seen = training_rows
            held_out = np.arange(len(training), len(texts))
            tested_grader = grader
        else:
            seen, held_out = _hold_out(profiles, gold, scale)
            tested_grader = fit(seen)
        comparisons = compare_models(tested_grader, profiles[seen], gold[seen], profiles[held_out], gold[held_out])
        _log_agreement(comparisons[0], len(held_out))

        write_study(folder, study_corpus(profiles, gold, scale, comparisons), texts, profiles, len(held_out))
        copy_parser(model, folder / PARSER_FOLDER)
        grader.save(folder, comparison=comparisons)


def _check_sizes(scale: Scale, gold: Array) -> None:
    counts = Counter(gold.tolist())
    levels = zip(scale.levels, scale.places, strict=True)
    scarce = [level for level, place in levels if counts[place] < MIN_TEXTS_PER_LEVEL]
    if len(gold) < MIN_TEXTS or len(counts) < 2 or scarce:
        remark = f", with too few at {scarce[0]}" if scarce else ""
        raise InputError(
            f"There are {len(gold):,} texts at {len(counts):,} levels{remark}. "
            f"Give {MIN_TEXTS} texts or more, at two levels or more, with at least {MIN_TEXTS_PER_LEVEL} at each."
        )


def _profile(texts: Sequence[Item], language: Language, batches: Iterable[list[Side]]) -> Profiles:
    """Returns the profiles of parsed texts, which must all be in this language."""
    remaining = iter(texts)
    profiles = []
    for sides in map(keep_gradable, batches):
        for side in sides:
            text = next(remaining)
            if side.language != language:
                raise InputError(
                    f"{text.file}, row {text.line or 1}: this is not {LANGUAGE_NAMES[language]} text, as most are. "
                    "Remove it, or train a grader for each language."
                )
        profiles.append(Profiles.of(sides, language))
    return Profiles.concatenate(profiles)


def _rises_with_ease(profiles: Profiles, gold: Array) -> bool:
    """Tells whether the texts with higher scores plainly have shorter sentences and commoner words."""
    sentence_length, word_frequency = standardize(profiles.columns(["sentence_length", "content_frequency"])).T
    hardness = sentence_length - word_frequency
    if not hardness.std():
        return False
    threshold = max(_MIN_REVERSING_CORRELATION, _MIN_REVERSING_STANDARD_ERRORS / len(gold) ** 0.5)
    return bool(np.corrcoef(hardness, gold)[0, 1] < -threshold)


def _hold_out(profiles: Profiles, gold: Array, scale: Scale) -> tuple[Array, Array]:
    """Returns the rows to learn from and those of one fold, which gives back a text of any level that it has all of."""
    seen, held_out = grouped_folds(profiles)[0]
    returned = [np.flatnonzero(gold == place)[0] for place in scale.places if place not in gold[seen]]
    return np.union1d(seen, returned).astype(int), np.setdiff1d(held_out, returned)


def _log_agreement(comparison: Comparison, held_out: int) -> None:
    figures = {"accuracy": comparison["accuracy"], "kappa": comparison["kappa"], "r": comparison["r"]}
    summary = ", ".join(f"{name} {figure:.3f}" for name, figure in figures.items() if figure is not None)
    log.info("On %s held-out texts: %s", f"{held_out:,}", summary)
    if held_out < MIN_TELLING_TEXTS:
        log.info("So few texts say little about how good the grader is.")
