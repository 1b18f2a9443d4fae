"""Converts the parts of a model that stand on a pretrained encoder, once, for the cache."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hypotaxis.parsing.stored import CONFIG, WEIGHTS, read_config
from hypotaxis.training.export import export, export_encoder
from hypotaxis.training.pretrained import EncoderShape, Pretrained

log = logging.getLogger(__name__)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """A folder that appears whole or not at all. If another process is first, its copy stays."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        yield draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():
                raise


def teacher(folder: Path, draft: Path) -> None:
    log.info("Fetching and converting %s. This happens once.", read_config(folder)["encoder"]["name"])
    for name in CONFIG, WEIGHTS:
        shutil.copyfile(folder / name, draft / name)
    export(draft)


def encoder(shape: dict[str, Any], draft: Path) -> None:
    log.info("Fetching and converting %s. This happens once.", shape["name"])
    export_encoder(Pretrained(EncoderShape(**shape)), draft)
