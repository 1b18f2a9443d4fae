"""train recognizer."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from hypotaxis.errors import InputError, needing
from hypotaxis.evaluation.recognition import Prepared
from hypotaxis.formats.atomic import Output
from hypotaxis.formats.lines import Text
from hypotaxis.loading import ModelName, load
from hypotaxis.recognition.corpus import read_corpus, to_learn
from hypotaxis.recognition.designs import DEFAULT, Plan
from hypotaxis.train.runs import WORK, claim
from hypotaxis.workers import Workers

log = logging.getLogger(__name__)


def train_recognizer(
    *corpora: Text,
    output: Output,
    architecture: str = DEFAULT,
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
    plan, start = Plan.of(architecture, preset, without, encoder, seed, minutes), load(model)
    learnt, dev = to_learn(read_corpus(corpora, encoding))
    if plan.architecture == "dual-syntax-encoder":
        texts = (row.get("translation") for row in learnt)
        if not all(isinstance(own, str) and any(map(str.isalnum, own)) for own in texts):
            raise InputError("dual-syntax-encoder needs a `translation` for each sentence. Label the corpus again.")
    with needing("train"):
        from hypotaxis.training.model import threads
        from hypotaxis.training.pretrained import shape_of
        from hypotaxis.training.taggers import fitting
        from hypotaxis.training.taggers.examples import Examples

    if plan.encoder:
        shape_of(plan.encoder)  # a wrong name must not claim the folder
    folder = Path(output)
    claim(folder, [start.digest, asdict(plan), learnt, dev])
    log.info("Parsing %s sentences", f"{len(learnt):,}")
    held = Prepared.of(start, dev)
    examples = Examples.of(start, learnt, workers), Examples.joined(start, dev, [(held.words, {"tags": held.tags})])
    with threads(jobs):
        fitting.install(fitting.train(plan, *examples, folder / WORK, folder / "tensorboard"), held, start, folder)
    shutil.rmtree(folder / WORK)
    return folder
