"""Compares the recogniser's architectures and parts, and writes figures and tables into WORK/PRESET.

It goes on from where it was stopped. docs/comparison.md has the method.
"""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from corpora import NEWS, TESTS
from data import arguments
from study import material, stages
from study.report import report
from study.settings import ARCHITECTURES, PRESETS, RATES, SEEDS, VARIANTS, Study

from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.cores import available_cores, limit_threads
from hypotaxis.core.errors import InputError


def run_stage(study: Study, task: tuple) -> None:
    with limit_threads(1):
        (material.corpus if task[0] == "label" else getattr(stages, task[0]))(study, *task[1:])


def main(study: Study, jobs: int) -> None:
    """Within a stage, the slowest tasks come first."""
    tasks_by_stage = [
        [("convert",)],
        [("label", name) for name in sorted(NEWS, key=lambda own: own != "wmt18") + list(TESTS)],
        [("draft",), *(("tune", name, rate) for name in sorted(ARCHITECTURES, key=_is_quick) for rate in RATES)],
        [("train", name, seed) for name in sorted(VARIANTS, key=_is_quick) for seed in SEEDS],
        [("timing",)],
    ]
    stamp, settings = study.folder / "settings.txt", repr((study.preset, RATES, study.translator))
    study.folder.mkdir(parents=True, exist_ok=True)
    if stamp.exists() and stamp.read_text() != settings:
        raise InputError(f"{study.folder} holds a study with other settings. Name a new folder.")
    with atomic_file(stamp) as draft:
        draft.write_text(settings)
    began = time.monotonic()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for tasks in tasks_by_stage:
            for task, _ in zip(tasks, pool.map(partial(run_stage, study), tasks), strict=True):
                print(f"{(time.monotonic() - began) / 60:5.1f} min", *task, flush=True)
    report(study)
    print(f"See {study.folder / 'results.md'}")


def _is_quick(name: str) -> bool:
    return name != "syntax-bert"


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--preset", choices=PRESETS, default="quick")
    parser.add_argument("--translator", help="as for `translate`; by default, the benchmarks' own small one")
    parser.add_argument("--jobs", type=int, default=available_cores())
    given = parser.parse_args()
    try:
        main(Study(given.data, given.work / given.preset, PRESETS[given.preset], given.translator), given.jobs)
    except InputError as error:
        parser.exit(2, f"Error: {error}\n")
