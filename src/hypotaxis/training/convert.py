"""Converts the parts of a model that stand on a pretrained encoder, once, for the cache."""

import logging
import shutil
from pathlib import Path
from typing import Any

from hypotaxis.parsing.stored import CONFIG, WEIGHTS, read_config
from hypotaxis.training.export import export, export_encoder
from hypotaxis.training.pretrained import EncoderShape, Pretrained

log = logging.getLogger(__name__)


def teacher(folder: Path, draft: Path) -> None:
    log.info("Fetching and converting %s. This happens once.", read_config(folder)["encoder"]["name"])
    for name in CONFIG, WEIGHTS:
        shutil.copyfile(folder / name, draft / name)
    export(draft)


def encoder(shape: dict[str, Any], draft: Path) -> None:
    log.info("Fetching and converting %s. This happens once.", shape["name"])
    export_encoder(Pretrained(EncoderShape(**shape)), draft)
