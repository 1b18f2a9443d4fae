"""Puts a model's folder together. Its manifest comes last: without that, the folder is no model."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from hypotaxis.core.atomic import atomic_file, atomic_folder
from hypotaxis.core.language import Language
from hypotaxis.parsing.graphs import MODEL_FORMAT
from hypotaxis.pipeline.loading import ESTIMATOR, ESTIMATOR_ADAPTER, LEXICON, LINKER, MANIFEST, NGRAMS, Model


def copy_folder(source: Path, folder: Path) -> None:
    """Copies a folder unless the copy exists. It can be written to, even if the package's files cannot."""
    if not folder.exists():
        with atomic_folder(folder) as draft:
            for path in source.iterdir():
                shutil.copyfile(path, draft / path.name)


def draft_model(start: Model, folder: Path, networks: dict[Language, str], lexicon: Path) -> Model:
    """Returns the model whose networks stand in the folder, with copies of this lexicon and of what `start` shares."""
    shutil.copyfile(lexicon, folder / LEXICON)
    shutil.copyfile(start.folder / LINKER, folder / LINKER)
    for name in NGRAMS, ESTIMATOR:
        shutil.copyfile(start.shared_file(name), folder / name)
    if (start.folder / ESTIMATOR_ADAPTER).exists():
        copy_folder(start.folder / ESTIMATOR_ADAPTER, folder / ESTIMATOR_ADAPTER)
    return replace(
        start,
        folder=folder,
        manifest=start.manifest | {"format": MODEL_FORMAT, "networks": networks, "lexicon": LEXICON},
    )


def publish(model: Model) -> None:
    """Writes the manifest, after which the folder can be loaded."""
    with atomic_file(model.folder / MANIFEST) as draft:
        draft.write_text(json.dumps(model.manifest, indent=2) + "\n")
