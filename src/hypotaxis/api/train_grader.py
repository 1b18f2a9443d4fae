"""train grader."""

import logging
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import regex

from hypotaxis.api.grade import MODEL, parsed
from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, main_language
from hypotaxis.io.formats.xlsx import writing_sheets
from hypotaxis.io.labelled_texts import Item, Labelled, read_labelled
from hypotaxis.pipeline.loading import Model, ModelName, copy_parser, load_model
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.tasks.grading.comparison import FEW_HELD_OUT, compared
from hypotaxis.tasks.grading.components import Table, study
from hypotaxis.tasks.grading.grader import Grader, folds_of, moments, standard
from hypotaxis.tasks.grading.grades import gradable
from hypotaxis.tasks.grading.pages import study_page
from hypotaxis.tasks.grading.profile import Profiles, keys_of
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.training.runs import WORK_FOLDER, claim_folder

log = logging.getLogger(__name__)
LEAST_TEXTS, LEAST_OF_A_LEVEL = 20, 3
STUDY = "study"


def profiles_of(
    items: Sequence[Item], model: Model, workers: Workers = IN_PROCESS, progress: Progress | None = None
) -> Profiles:
    language, parts, stream = main_language([" ".join(item.lines)[:500] for item in items]), [], iter(items)
    for sides in map(gradable, parsed(items, model, workers, progress)):
        for side, item in zip(sides, stream, strict=False):
            if side.language != language:
                raise InputError(
                    f"{item.file}, row {item.line or 1}: this is not {LANGUAGE_NAMES[language]} text, as most are. "
                    "Remove it, or train a grader for each language."
                )
        parts.append(Profiles.of(sides, language))
    return Profiles.joined(parts)


def _falls(profiles: Profiles, values: Array) -> bool:
    """Whether the texts with higher values plainly have shorter sentences and commoner words."""
    signs = profiles.columns(["sentence_length", "content_frequency"])
    hardness = standard(signs, *moments(signs)) @ [1, -1]
    return bool(hardness.std() and np.corrcoef(hardness, values)[0, 1] < -max(0.3, 3 / len(values) ** 0.5))


def _write_study(folder: Path, tables: dict[str, Table], items: Sequence[Item], profiles: Profiles, held: int) -> None:
    (folder / f"{STUDY}.html").write_text(study_page(tables, profiles.language, len(items), held), "utf-8")
    with (folder / f"{STUDY}.xlsx").open("wb") as file, writing_sheets(file) as add:
        for sheet, row in ((sheet, row) for sheet, rows in tables.items() for row in rows):
            add(sheet, row)
        for item, values in zip(items, profiles.indices.tolist(), strict=True):
            cells = {
                key: None if own != own else own for key, own in zip(keys_of(profiles.language), values, strict=True)
            }
            add("Texts", {"file": item.file, "line": item.line, "id": item.id, "level": item.label} | cells)


def train_grader(
    texts: Labelled,
    *,
    output: Output,
    test: Labelled | None = None,
    levels: str | Sequence[str] = (),
    column: str | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Learns a user's own levels or scores, and returns the folder `output`, which `grader=` takes.

    `texts` is a table, a folder with a subfolder for each level, a mapping from levels to texts, or (text, level)
    pairs. `levels` orders their names from the easiest up, and `column` names a table's column of them.
    The folder also gets the study of the corpus, which compares models on `test`, on a table's rows whose `split` is
    test, or else on a fifth of the texts.
    """
    workers = Workers(jobs)
    items, loaded = read_labelled(texts, encoding, column), load_model(model)
    held = [item for item in items if item.split == "test"] if test is None else read_labelled(test, encoding, column)
    items = [item for item in items if item.split != "test"]
    order = regex.split(r"\s*[,，]\s*", levels.strip()) if isinstance(levels, str) else list(map(str, levels))
    scale = Scale.of(labels := [item.label for item in items + held], order)
    counts = Counter(scale.values(labels[: len(items)]).tolist())
    scarce = [name for name, place in zip(scale.levels, scale.places, strict=True) if counts[place] < LEAST_OF_A_LEVEL]
    if len(items) < LEAST_TEXTS or len(counts) < 2 or scarce:
        few = f", with too few at {scarce[0]}" if scarce else ""
        raise InputError(
            f"There are {len(items):,} texts at {len(counts):,} levels{few}. "
            f"Give {LEAST_TEXTS} texts or more, at two levels or more, with at least {LEAST_OF_A_LEVEL} at each."
        )
    claim_folder(folder := Path(output), [])
    profiles, own = profiles_of(items + held, loaded, workers, progress), np.arange(len(items))
    if not order and _falls(profiles[own], scale.values(labels)[own]):
        log.info("The higher values belong to the easier texts, so scores are their negatives: higher is harder.")
        scale = scale.flipped()
    values = scale.values(labels)
    grader = trial = Grader.fit(profiles[own], values[own], scale, loaded.parser_digest)
    learnt, tested = (own, np.arange(len(items), len(labels))) if held else folds_of(profiles)[0]
    if not held:
        lacking = [np.flatnonzero(values == place)[0] for place in scale.places if place not in values[learnt]]
        learnt, tested = np.union1d(learnt, lacking).astype(int), np.setdiff1d(tested, lacking)
        trial = Grader.fit(profiles[learnt], values[learnt], scale, loaded.parser_digest)
    comparison = list(compared(trial, profiles[learnt], values[learnt], profiles[tested], values[tested]))
    figures = (
        f"{key} {comparison[0][key]:.3f}" for key in ("accuracy", "kappa", "r") if comparison[0][key] is not None
    )
    log.info("On %s held-out texts: %s", f"{len(tested):,}", ", ".join(figures))
    if len(tested) < FEW_HELD_OUT:
        log.info("So few texts say little about how good the grader is.")
    _write_study(folder, {"Models": comparison} | study(profiles, values, scale), items + held, profiles, len(tested))
    copy_parser(loaded, folder / MODEL)
    grader.save(folder, comparison=comparison)
    shutil.rmtree(folder / WORK_FOLDER)
    return folder
