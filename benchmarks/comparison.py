"""Compares the recogniser's architectures and parts, and writes figures and tables into WORK/PRESET.

It goes on from where it was stopped. docs/comparison.md has the method.
"""

import os
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from corpora import NEWS, TESTS
from data import arguments
from study import material, stages
from study.figures import write_figures
from study.scores import all_scores
from study.settings import DEFAULT_SEEDS, PRESETS, RATES, VARIANTS, Study
from study.tables import write_csv, write_markdown

from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.cores import available_cores, limit_threads
from hypotaxis.core.errors import InputError
from hypotaxis.recognition.designs import ARCHITECTURES

SLOWEST = "wmt18", "syntax-bert"  # the corpus and the architecture that take longest


def _slowest_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: name not in SLOWEST)


def _tasks_by_stage(study: Study) -> list[list[partial]]:
    """The tasks of a stage run side by side, once all earlier stages are done."""
    tuning = [partial(stages.tune, study, name, rate) for name in _slowest_first(ARCHITECTURES) for rate in RATES]
    return [
        [partial(stages.convert_encoders, study), partial(material.pooled_ratings, study)],
        [partial(material.labelled_corpus, study, name) for name in _slowest_first([*NEWS, *TESTS])],
        [partial(stages.translate, study), partial(stages.count_baselines, study), *tuning],
        [partial(stages.train, study, name, seed) for name in _slowest_first(VARIANTS) for seed in study.seeds],
        [partial(stages.time_recognizers, study)],
    ]


def _run_on_one_thread(task: partial) -> None:
    with limit_threads(1):
        task()


def _claim_folder(study: Study) -> None:
    settings = repr((study.preset, RATES, study.translator))
    settings_file = study.folder / "settings.txt"
    study.folder.mkdir(parents=True, exist_ok=True)
    if settings_file.exists() and settings_file.read_text() != settings:
        raise InputError(f"{study.folder} holds a study with other settings. Name a new folder.")
    with atomic_file(settings_file) as draft:
        draft.write_text(settings)


def main(study: Study, jobs: int) -> None:
    _claim_folder(study)
    began = time.monotonic()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for tasks in _tasks_by_stage(study):
            for task, _ in zip(tasks, pool.map(_run_on_one_thread, tasks), strict=True):
                minutes = (time.monotonic() - began) / 60
                print(f"{minutes:5.1f} min", task.func.__name__, *task.args[1:], flush=True)
    scores = all_scores(study)
    write_markdown(study, scores, study.folder / "results.md")
    write_csv(scores, study.folder / "results.csv")
    write_figures(scores, study.folder)
    print(f"See {study.folder / 'results.md'}")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--preset", choices=PRESETS, default="quick")
    parser.add_argument("--seeds", type=int, default=DEFAULT_SEEDS, help="a later run may add more")
    parser.add_argument("--translator", help="as for `translate`; by default, the benchmarks' own small one")
    parser.add_argument("--jobs", type=int, default=available_cores())
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be 1 or more")
    seeds = range(1, options.seeds + 1)
    study = Study(options.data, options.work / options.preset, PRESETS[options.preset], options.translator, seeds)
    try:
        main(study, options.jobs)
    except InputError as error:
        parser.exit(2, f"Error: {error}\n")
