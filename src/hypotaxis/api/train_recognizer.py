"""train recognizer."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.options import ModelName
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.workers import Workers
from hypotaxis.recognition.corpus import read_corpus, train_dev_split
from hypotaxis.recognition.designs import DEFAULT_ARCHITECTURE, TrainingPlan
from hypotaxis.training.runs import WORK_FOLDER, claim_folder

log = logging.getLogger(__name__)


def train_recognizer(
    *corpora: Text,
    output: Output,
    architecture: str = DEFAULT_ARCHITECTURE,
    preset: str = "fast",
    without: Sequence[str] = (),
    encoder: str | None = None,
    seed: int = 0,
    minutes: float = 60,
    model: ModelName = "fast",
    encoding: str | None = None,
    jobs: int | None = None,
) -> Path:
    """Trains a recogniser on what `label` wrote, and returns the folder `output`: a copy of `model` that has it.

    `without` switches parts of the `architecture` off, and `encoder` names the pretrained one of `syntax-bert`.
    A call that was stopped goes on when it is made again.
    """
    workers = Workers(jobs)
    plan, start = TrainingPlan.of(architecture, preset, without, encoder, seed, minutes), load_model(model)
    learnt, dev = train_dev_split(read_corpus(corpora, encoding))
    if plan.architecture == "dual-syntax-encoder":
        texts = (row.get("translation") for row in learnt)
        if not all(isinstance(own, str) and any(map(str.isalnum, own)) for own in texts):
            raise InputError("dual-syntax-encoder needs a `translation` for each sentence. Label the corpus again.")
    with requiring_extra("train"):
        from hypotaxis.parsing.networks.device import torch_threads
        from hypotaxis.parsing.networks.pretrained import encoder_config
        from hypotaxis.training.recognizer import fitting
        from hypotaxis.training.recognizer.examples import Examples

    if plan.encoder:
        encoder_config(plan.encoder)  # a wrong name must not claim the folder
    folder = Path(output)
    claim_folder(folder, [start.digest, asdict(plan), learnt, dev])
    log.info("Parsing %s sentences", f"{len(learnt):,}")
    held = ParsedCorpus.of(start, dev)
    examples = Examples.of(start, learnt, workers), Examples.joined(start, dev, [(held.words, {"tags": held.tags})])
    with torch_threads(jobs):
        fitting.install(
            fitting.train(plan, *examples, folder / WORK_FOLDER, folder / "tensorboard"), held, start, folder
        )
    shutil.rmtree(folder / WORK_FOLDER)
    return folder
