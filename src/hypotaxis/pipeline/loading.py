"""Finds a model and loads its parts when they are first needed.

A model's folder holds model.json, which names a network for each language, the lexicon and, where the networks'
own vectors are not used for links, an encoder for those. Beside it stand the linker and any recogniser.
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hypotaxis.alignment.aligner import Aligner
from hypotaxis.alignment.evidence import Evidence
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_folder
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.options import ModelName as ModelName
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.core.version import __version__
from hypotaxis.core.words import Words
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.graphs import CONFIG, WEIGHTS, check_gpu, load_encoder, load_engine, open_graph, read_config
from hypotaxis.parsing.parser import Parser
from hypotaxis.recognition.features import hashed_forms
from hypotaxis.recognition.recognizer import Recognizer, Settings

MANIFEST, LINKER, LEXICON = "model.json", "linker.onnx", "lexicon.safetensors"
RECOGNIZER, NETWORK = "recognizer", "network.onnx"


def _digest(paths: list[Path], text: str = "") -> str:
    whole = hashlib.sha256(text.encode())
    for path in paths:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:12]


def cached(key: str, fill: Callable[[Path], None]) -> Path:
    """A folder in the Hugging Face cache, which is filled the first time."""
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    folder = cached_assets_path("hypotaxis", __version__) / key
    if not folder.exists():
        with FileLock(folder.with_suffix(".lock")):  # of several workers, one fills it
            if not folder.exists():
                with atomic_folder(folder) as draft:
                    fill(draft)
    return folder


def _converted(key: str, convert: Callable[[Any, Path], None]) -> Path:
    def fill(draft: Path) -> None:
        from hypotaxis.parsing.networks import convert as conversions

        convert(conversions, draft)

    with requiring_extra("accurate"):
        return cached(key, fill)


def load_recognizer(folder: Path, config: dict[str, Any]) -> Recognizer:
    """It reads the parser's vectors, those of an encoder that stands beside it, or else hashes of the words."""
    graph, design = open_graph(folder / NETWORK), config["design"]
    taken = [given.name for given in graph.get_inputs()]
    with requiring_extra("accurate"):
        encoder = load_encoder(folder) if design.get("encoder") else None

    def read(words: Words) -> Array:
        if encoder and len(words):
            return encoder.vectors(words.sentences)[words.index >= 0]
        return hashed_forms(words) if "vectors" in design["without"] else words.vectors

    return Recognizer(
        lambda given: graph.run(None, {name: given[name] for name in taken}),
        np.array(config["transitions"]),
        read,
        Settings(**config["settings"]),
    )


@dataclass(frozen=True)
class Model:
    name: str
    folder: Path
    manifest: dict[str, Any]
    gpu: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker loads its own, on its own machine."""
        return _reloaded, (self.name if self.folder.parent == SHIPPED else self.folder, self.gpu, self.identity)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:  # onnxruntime and safetensors have no narrower base
            raise InputError(f"Cannot load the model in {self.folder}: {error}") from error

    def network(self, language: Language) -> Path:
        return self.folder / str(self.manifest["networks"][language])

    @property
    def lexicon(self) -> Path:
        return self.folder / str(self.manifest["lexicon"])

    @property
    def chunk(self) -> int:
        """Characters to take at a time: about a second's work, or a few."""
        return 3_000 if self.manifest["aligning"] else 30_000

    @cached_property
    def parser_digest(self) -> str:
        """Of all that decides the words, trees and vectors."""
        with self.reading():
            networks = dict.fromkeys([self.network("zh"), self.network("en")])
            parts = [path for folder in networks for path in sorted(folder.iterdir()) if path.name[0] != "."]
            return _digest(parts, json.dumps(self.manifest["aligning"]))

    @cached_property
    def digest(self) -> str:
        with self.reading():
            own = sorted((self.folder / RECOGNIZER).glob("[!.]*"))
            return _digest([self.folder / LINKER, self.lexicon, *own], self.parser_digest)

    @property
    def identity(self) -> str:
        """A grader's or a classifier's model can only parse."""
        return f"version:{__version__}|model:{self.digest if (self.folder / LINKER).exists() else self.parser_digest}"

    def signature(self, **settings: str) -> str:
        """All that a result depends on."""
        pairs = {
            "model": f"{self.name}@{self.digest}",
            **settings,
            **({"device": "gpu"} if self.gpu else {}),
            "version": __version__,
        }
        return "|".join(f"{key}:{value}" for key, value in pairs.items())

    def _engine(self, folder: Path) -> Engine:
        with self.reading():
            if not read_config(folder)["encoder"] and not self.gpu:
                return load_engine(folder)
            key = _digest([folder / CONFIG, folder / WEIGHTS], "gpu" * self.gpu)
            return load_engine(
                _converted(key, lambda conversions, draft: conversions.network(folder, draft, self.gpu)), self.gpu
            )

    def _aligning(self) -> Encoder:
        shape = self.manifest["aligning"]
        key = _digest([], json.dumps(shape) + "gpu" * self.gpu)
        with self.reading():
            return load_encoder(
                _converted(key, lambda conversions, draft: conversions.encoder(shape, draft, self.gpu)), self.gpu
            )

    @cached_property
    def parser(self) -> Parser:
        engine = cache(self._engine)
        return Parser(
            lambda own: engine(self.network(own)), cache(self._aligning) if self.manifest["aligning"] else None
        )

    @cached_property
    def aligner(self) -> Aligner:
        with self.reading():
            graph = open_graph(self.folder / LINKER)
            return Aligner(Evidence(Lexicon.load(self.lexicon)), lambda given: graph.run(None, given)[0][-1])

    @cached_property
    def recognizer(self) -> Recognizer | None:
        folder = self.folder / RECOGNIZER
        if not folder.exists():
            return None
        config = read_config(folder)
        with self.reading():
            if config["parser"] != self.parser_digest:
                raise InputError(
                    f"The recogniser in {folder} learned from another parser. Train it again, or remove it."
                )
            return load_recognizer(folder, config)


_KEPT: dict[tuple[Path, bool], tuple[int, Model]] = {}


def load_model(model: ModelName = "fast", gpu: bool = False) -> Model:
    """`fast`, `accurate` or a folder. A model stays loaded until its folder is written again."""
    shipped = model in ("fast", "accurate")
    given = SHIPPED / model if shipped else Path(model)
    folder, manifest = given.absolute(), read_config(given, MANIFEST)
    if not {"networks", "lexicon", "aligning"} <= manifest.keys():
        raise InputError(f"{folder / MANIFEST} is incomplete. Train the model again.")
    written = (folder / MANIFEST).stat().st_mtime_ns
    if gpu:
        check_gpu()
    if _KEPT.get(key := (folder, gpu), (None,))[0] != written:
        _KEPT[key] = written, Model(str(model) if shipped else folder.resolve().name, folder, manifest, gpu)
    return _KEPT[key][1]


def _reloaded(model: ModelName, gpu: bool, identity: str) -> Model:
    if (found := load_model(model, gpu)).identity != identity:
        raise InputError(f"A worker has {found.identity}, not {identity}. Give every node the same of both.")
    return found


def copy_parser(model: Model, folder: Path) -> None:
    """A model that can only parse, for a folder that must outlive an upgrade."""
    networks = {language: model.network(language) for language in LANGUAGE_NAMES}
    for network in set(networks.values()):
        shutil.copytree(network, folder / network.name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    manifest = model.manifest | {"networks": {language: own.name for language, own in networks.items()}}
    (folder / MANIFEST).write_text(json.dumps(manifest))
