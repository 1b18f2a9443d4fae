"""train recognizer: a recogniser from a labelled corpus."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.options import LocalOptions, Options
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.workers import Workers
from hypotaxis.recognition.corpus import Labelled, read_corpus, train_dev_split
from hypotaxis.recognition.designs import DEFAULT_ARCHITECTURE, TrainingPlan
from hypotaxis.training.runs import WORK_FOLDER, claim_folder

log = logging.getLogger(__name__)


def _has_translation(row: Labelled) -> bool:
    translation = row.get("translation")
    return isinstance(translation, str) and any(map(str.isalnum, translation))


def train_recognizer(
    *corpora: Text,
    output: Output,
    architecture: str = DEFAULT_ARCHITECTURE,
    preset: str = "fast",
    without: Sequence[str] = (),
    encoder: str | None = None,
    seed: int = 0,
    minutes: float = 60,
    **options: Unpack[LocalOptions],
) -> Path:
    """Trains a recogniser on what `label` wrote, and returns the folder `output`: a copy of `model` that has it.

    `without` switches parts of the `architecture` off, and `encoder` names the pretrained one of `syntax-bert`.
    A call that was stopped goes on when it is made again.
    """
    run_options = Options.of(train_recognizer, options)
    plan = TrainingPlan.of(architecture, preset, without, encoder, seed, minutes)
    base_model = load_model(run_options.model)
    training_rows, development_rows = train_dev_split(read_corpus(corpora, run_options.encoding))
    if plan.architecture == "dual-syntax-encoder" and not all(map(_has_translation, training_rows)):
        raise InputError("dual-syntax-encoder needs a `translation` for each sentence. Label the corpus again.")
    with requiring_extra("train"):
        from hypotaxis.parsing.networks.device import torch_threads
        from hypotaxis.parsing.networks.pretrained import encoder_config
        from hypotaxis.training.recognizer.examples import Examples
        from hypotaxis.training.recognizer.fitting import train
        from hypotaxis.training.recognizer.saving import save_model
        from hypotaxis.training.recognizer.word_labels import inheriting_ratings

    if plan.encoder:
        encoder_config(plan.encoder)  # a wrong name must fail before the folder is claimed
    folder = Path(output)
    claim_folder(folder, [base_model.digest, asdict(plan), training_rows, development_rows])

    log.info("Parsing %s sentences", f"{len(training_rows):,}")
    development = ParsedCorpus.of(base_model, development_rows)
    training_examples = Examples.of(base_model, training_rows, Workers(run_options.jobs))
    development_examples = Examples.from_words(
        base_model, development_rows, [(development.words, inheriting_ratings(development, base_model))]
    )
    with torch_threads(run_options.jobs):
        network = train(plan, training_examples, development_examples, folder / WORK_FOLDER, folder / "tensorboard")
        save_model(network, development, base_model, folder, training_examples.rated_languages)
    shutil.rmtree(folder / WORK_FOLDER)
    return folder
