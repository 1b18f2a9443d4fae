"""Opens the translator that a user names. Each kind's libraries are imported only when it is asked for."""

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
from hypotaxis.tasks.translation.backend import Backend
from hypotaxis.tasks.translation.guiding import Guided
from hypotaxis.tasks.translation.manifest import MANIFEST_FILE
from hypotaxis.tasks.translation.model_folder import CTRANSLATE2_FOLDER, find_folder, folder_stamp, read_manifest
from hypotaxis.tasks.translation.servers.saved_answers import SavedAnswers

log = logging.getLogger(__name__)


def open_translator(
    name: str | os.PathLike[str],
    to: Language,
    model: Model,
    served_model: str | None,
    glossary: Glossary | None,
    answers: SavedAnswers | None = None,
) -> Backend:
    """Opens a server or a folder. Only a URL sends text anywhere, and `served_model` is the one to ask for there.

    A server's answers are saved in `answers`, if that is given.
    """
    with requiring_extra("translate"):
        if isinstance(name, str) and name.lower().startswith(("http://", "https://")):
            from hypotaxis.tasks.translation.remote import Remote

            return Remote(name, served_model, glossary, model, answers)
        backend = _open_folder(name, to, model)
        return Guided.by_glossary(backend, model, glossary) if glossary else backend


def _open_folder(name: str | os.PathLike[str], to: Language, model: Model) -> Backend:
    folder = find_folder(name, to)
    manifest = read_manifest(folder)
    if manifest.targets and to not in manifest.targets:
        raise InputError(
            f"{name} translates into {LANGUAGE_NAMES[manifest.targets[0]]}, not into {LANGUAGE_NAMES[to]}. "
            "Give another --translator."
        )
    try:
        if manifest.architecture == "transformer":
            return _open_marian(folder, folder_stamp(folder), available_cores())
        from hypotaxis.tasks.translation.networks.translator import TorchTranslator

        return TorchTranslator.load(folder).backend(model.parser)
    except (InputError, MemoryError, ModuleNotFoundError):
        raise
    except Exception as error:  # the libraries that read weights have no narrower base
        raise InputError(f"Cannot load the translator in {folder}: {error}") from error


@lru_cache(2)
def _open_marian(folder: Path, stamp: str, threads: int) -> Backend:
    """A folder that training wrote holds its conversion. Any other is converted once, into the cache."""
    from hypotaxis.tasks.translation.marian import Marian
    from hypotaxis.tasks.translation.vocabulary import Vocabulary

    def convert_into(cache_folder: Path) -> None:
        from hypotaxis.tasks.translation.networks.marian_format import convert_to_ctranslate2

        log.info("Converting %s to int8. This happens once.", folder)
        convert_to_ctranslate2(folder, cache_folder / CTRANSLATE2_FOLDER)

    vocabulary = Vocabulary.load(folder)
    is_converted = (folder / MANIFEST_FILE).exists() and (folder / CTRANSLATE2_FOLDER).exists()
    parent = folder if is_converted else cached(stamp, convert_into)
    return Marian(vocabulary, parent / CTRANSLATE2_FOLDER, threads)
