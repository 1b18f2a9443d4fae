"""train recognizer."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from hypotaxis.errors import InputError, needing
from hypotaxis.formats.atomic import Output
from hypotaxis.formats.lines import Text
from hypotaxis.loading import ModelName, load
from hypotaxis.recognition.corpus import read_corpus
from hypotaxis.train.runs import WORK, claim

PARTS = "vectors", "features", "attention", "guidance", "window", "auxiliary", "constraints"


def train_recognizer(
    *corpora: Text,
    output: Output,
    preset: str = "fast",
    without: Sequence[str] = (),
    minutes: float = 60,
    model: ModelName = "fast",
    encoding: str | None = None,
) -> Path:
    """Trains a recogniser on what `label` wrote, and returns the folder `output`: a copy of `model` that has it.

    `without` switches parts off. A call that was stopped goes on when it is made again.
    """
    parts = frozenset(
        part.strip() for own in ([without] if isinstance(without, str) else without) for part in own.split(",")
    )
    if preset not in ("fast", "paper") or not 0 < minutes < float("inf"):
        raise InputError("Give a --preset of fast or paper, and a number of --minutes above 0.")
    if parts - set(PARTS):
        raise InputError(f"There is no part {min(parts - set(PARTS))!r}. Use {', '.join(PARTS)}.")
    start, rows = load(model), read_corpus(corpora, encoding)
    held = {row["text"] for row in rows if row["split"] != "train"}
    learnt = [row for row in rows if row["split"] == "train" and row["text"] not in held]
    dev = [row for row in rows if row["split"] == "dev"]
    if not learnt or not dev:
        raise InputError(
            "Training needs train and dev sentences. Label five documents or more, or some with --split dev."
        )
    with needing("train"):
        from hypotaxis.training import recognize

    folder = Path(output)
    claim(folder, [start.digest, preset, parts, minutes, learnt, dev])
    network, settings = recognize.train(start, learnt, dev, preset, parts, minutes, folder / WORK)
    recognize.install(network, settings, start, folder)
    shutil.rmtree(folder / WORK)
    return folder
