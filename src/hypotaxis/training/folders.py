"""Puts a model's folder together. Its manifest comes last: without that, the folder is no model."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from hypotaxis.formats.atomic import filling, replacing
from hypotaxis.loading import LEXICON, LINKER, MANIFEST, Loaded
from hypotaxis.parsing.stored import FORMAT
from hypotaxis.text.language import Language


def copy_folder(source: Path, folder: Path) -> None:
    """Unless it is there. The copies can be written to, even if the package's files cannot."""
    if not folder.exists():
        with filling(folder) as draft:
            for path in source.iterdir():
                shutil.copyfile(path, draft / path.name)


def drafted(start: Loaded, folder: Path, networks: dict[Language, str], lexicon: Path) -> Loaded:
    """The model whose networks stand in the folder, with this lexicon and the starting model's linker."""
    shutil.copyfile(lexicon, folder / LEXICON)
    shutil.copyfile(start.folder / LINKER, folder / LINKER)
    return replace(
        start, folder=folder, manifest=start.manifest | {"format": FORMAT, "networks": networks, "lexicon": LEXICON}
    )


def publish(model: Loaded) -> None:
    with replacing(model.folder / MANIFEST) as draft:
        draft.write_text(json.dumps(model.manifest, indent=2) + "\n")
