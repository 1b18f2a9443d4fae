"""train parser: fine-tunes a parser, or trains teachers and distils them into it."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.options import LocalOptions, ModelName, Options
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.training.parser import inputs
from hypotaxis.training.runs import WORK_FOLDER, claim_folder


def _load_teachers(teachers: ModelName, encoder: str | None, student: Model, has_text: bool) -> Model | None:
    """Returns the teachers to start from, or None if there is no raw text for them to label."""
    if not has_text:
        if encoder or teachers != "accurate":
            raise InputError(
                "Teachers label raw text, and there is none. Give --text, or leave out --teachers and --encoder."
            )
        return None
    model = load_model(teachers)
    if student.manifest["aligning"] or not model.manifest["aligning"]:
        raise InputError("With --text, --model is the student, like fast, and --teachers are like accurate.")
    return model


def train_parser(
    *treebanks: Text,
    output: Output,
    dev: Sequence[Text] = (),
    second: Sequence[Text] = (),
    text: Sequence[Text] = (),
    pairs: Sequence[Text] = (),
    dictionary: Text | None = None,
    links: Text | None = None,
    minutes: float = 60,
    teachers: ModelName = "accurate",
    encoder: str | None = None,
    **options: Unpack[LocalOptions],
) -> Path:
    """Fine-tunes `model` on the treebanks or, given raw `text`, trains teachers and distils them into it.

    A call that was stopped goes on when it is made again.

    Args:
        treebanks: CoNLL-U, or Chinese with spaces between its words, which teaches those words.
        output: A new folder, or that of an unfinished run.
        dev: Development trees for the log. By default, every tenth sentence is held out.
        second: Treebanks with other conventions, which are converted first.
        text: Raw text for the teachers to label.
        pairs: Tables of sentence pairs, from which the lexicon is counted anew.
        dictionary: CC-CEDICT, for that lexicon.
        links: Linked pairs, to which the linker is fitted anew.
        minutes: The most time to train and label for, over all runs.
        teachers: The teachers to start from.
        encoder: A pretrained encoder on which to make new teachers.

    Returns:
        The folder `output`, which `model=` takes.
    """
    shared = Options.of(train_parser, options)
    if not treebanks or not 0 < minutes < math.inf:
        raise InputError("Training needs a treebank, and a number of --minutes above 0.")
    if bool(pairs) != (dictionary is not None):
        raise InputError("A new lexicon is counted from --pairs and a --dictionary. Give both, or neither.")
    start = load_model(shared.model)
    teacher_model = _load_teachers(teachers, encoder, start, bool(text))
    data = inputs.read_training_data(start, treebanks, dev, second, text, pairs, dictionary, links, shared.encoding)
    with requiring_extra("train"):
        from hypotaxis.parsing.networks.device import torch_threads
        from hypotaxis.training.parser.recipe import Run

    folder = Path(output)
    teachers_digest = teacher_model.digest if teacher_model else ""
    claim_folder(folder, [start.digest, teachers_digest, encoder, minutes, *data.as_json()])
    with torch_threads(shared.jobs):
        Run(start, folder, data).train(minutes, teacher_model, encoder)
    shutil.rmtree(folder / WORK_FOLDER)
    return folder
