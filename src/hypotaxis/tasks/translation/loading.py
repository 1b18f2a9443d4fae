"""Opens the translator that a user names."""

import logging
import os
from functools import lru_cache
from pathlib import Path

from hypotaxis.core.cores import available_cores
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.model_cache import cached
from hypotaxis.tasks.translation.backend import MANIFEST, Backend
from hypotaxis.tasks.translation.model_folder import find_folder, read_manifest, stamp

log = logging.getLogger(__name__)


@lru_cache(2)
def _marian(folder: Path, key: str, threads: int) -> Backend:
    from hypotaxis.tasks.translation.marian import CONVERTED, Marian
    from hypotaxis.tasks.translation.vocabulary import Vocabulary

    def fill(draft: Path) -> None:
        from hypotaxis.training.translator.trainee import convert

        log.info("Converting %s to int8. This happens once.", folder)
        convert(folder, draft / CONVERTED)

    ours = (folder / MANIFEST).exists() and (folder / CONVERTED).exists()
    return Marian(Vocabulary.load(folder), (folder if ours else cached(key, fill)) / CONVERTED, threads)


def open_translator(
    name: str | os.PathLike[str], to: Language, model: Model, served: str | None, glossary: Glossary | None
) -> Backend:
    """Only a URL sends text anywhere. `served` is the model to ask for there."""
    with requiring_extra("translate"):
        if isinstance(name, str) and name.lower().startswith(("http://", "https://")):
            from hypotaxis.tasks.translation.remote import Remote

            return Remote(name, served, glossary)
        manifest = read_manifest(folder := find_folder(name, to))
        if manifest["targets"] and to not in manifest["targets"]:
            raise InputError(
                f"{name} translates into {LANGUAGE_NAMES[manifest['targets'][0]]}, not into {LANGUAGE_NAMES[to]}. "
                "Give another --translator."
            )
        try:
            if manifest["architecture"] == "transformer":
                return _marian(folder, stamp(folder), available_cores())
            from hypotaxis.training.translator.trainee import Trainee

            return Trainee.load(folder).backend(model.parser)
        except (InputError, MemoryError, ModuleNotFoundError):
            raise
        except Exception as error:  # the libraries that read weights have no narrower base
            raise InputError(f"Cannot load the translator in {folder}: {error}") from error
