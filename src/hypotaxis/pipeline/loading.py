"""Finds a model's folder, and loads its parts when they are first needed.

model.json            the manifest, without which the folder is no model
student/, zh/, en/    parsing networks, under the names that the manifest gives them
lexicon.safetensors   the bilingual lexicon, unless the manifest names another
linker.onnx           the network that links words
ngrams.safetensors    counts of n-grams; the shipped models share one file
estimator.onnx        the small estimator of quality; likewise
estimator/            the adapter of an encoder that estimates quality, if there is one
recognizer/           the recogniser, if there is one
"""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

import numpy as np

from hypotaxis.alignment.aligner import Aligner
from hypotaxis.alignment.evidence import Evidence
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.options import ModelName
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.core.version import __version__
from hypotaxis.core.words import Words
from hypotaxis.metrics.familiarity import Ngrams
from hypotaxis.metrics.quality.estimator import Estimator, PairEncoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.graphs import Graph, check_gpu, load_encoder, load_engine, open_graph, read_config
from hypotaxis.parsing.parser import EngineVectors, Parser, WordEncoder
from hypotaxis.pipeline.libraries import library_versions
from hypotaxis.pipeline.model_cache import converted_adapter, converted_encoder, converted_network, digest_files
from hypotaxis.recognition.features import hashed_forms
from hypotaxis.recognition.recognizer import Recognizer, Settings

SHIPPED_MODELS = "fast", "accurate"
ACCURATE_WITH_LABSE = "accurate+labse"  # `accurate`, with its own vectors even in a job without links
MANIFEST = "model.json"
LINKER = "linker.onnx"
LEXICON = "lexicon.safetensors"
NGRAMS = "ngrams.safetensors"
ESTIMATOR = "estimator.onnx"
ESTIMATOR_ADAPTER = "estimator"
RECOGNIZER = "recognizer"
NETWORK = "network.onnx"  # in the recogniser's folder

# Characters to parse at a time: about a second's work, or a few.
_CHUNK_SIZE = 30_000
_CHUNK_SIZE_WITH_ENCODER = 3_000


class AligningEncoder(TypedDict):
    """The pretrained encoder whose vectors link words. The keys are the fields of an `EncoderConfig`."""

    name: str
    layers: int
    frozen: int
    uncased: NotRequired[bool]
    rank: NotRequired[int]


class Manifest(TypedDict):
    """What model.json holds. Paths are relative to its folder."""

    format: int
    networks: dict[Language, str]  # one network may serve both languages
    lexicon: str
    aligning: AligningEncoder | None  # None if words are linked by the parsing networks' vectors
    vector_networks: NotRequired[dict[Language, str]]  # other parsing networks, which give the vectors


def _visible_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def load_recognizer(folder: Path, config: Mapping[str, Any], ngrams: Ngrams) -> Recognizer:
    """Opens a recogniser. It reads the vectors of an encoder beside it, hashes of the words or the parser's vectors."""
    graph = Graph(folder / NETWORK)
    design = config["design"]
    with requiring_extra("accurate"):
        encoder = load_encoder(folder) if design.get("encoder") else None

    def represent_words(words: Words) -> Array:
        if encoder and len(words):
            return encoder.vectors(words.sentences)[words.index >= 0]
        if "vectors" in design["without"]:
            return hashed_forms(words)
        return words.vectors

    settings = Settings(**config["settings"])
    return Recognizer(graph.run, np.array(config["transitions"]), represent_words, ngrams, settings)


@dataclass(frozen=True)
class Model:
    """A parser, an aligner and perhaps a recogniser, from one folder."""

    name: str
    folder: Path
    manifest: Manifest
    gpu: bool = False
    lightens: bool = False  # whether a job without links may take other vectors

    def __reduce__(self) -> tuple[object, ...]:
        """No weights are pickled: a worker loads the model on its machine, and checks that it is the same."""
        name = self.name if self.folder.parent == SHIPPED else self.folder
        return _load_in_worker, (name, self.gpu, self.identity)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns whatever goes wrong with the folder's files into an `InputError`."""
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:  # onnxruntime and safetensors have no narrower base
            raise InputError(f"Cannot load the model in {self.folder}: {error}") from error

    def network(self, language: Language) -> Path:
        """Returns the folder of the network that parses a language."""
        return self.folder / str(self.manifest["networks"][language])

    @property
    def vector_networks(self) -> dict[Language, Path]:
        return {language: self.folder / path for language, path in self.manifest.get("vector_networks", {}).items()}

    @cached_property
    def without_links(self) -> "Model":
        """The model for a job that needs word vectors and no links. Only `accurate` has another, to spare LaBSE."""
        if not self.lightens:
            return self
        fast_networks = {language: f"../fast/{path}" for language, path in load_model().manifest["networks"].items()}
        manifest = self.manifest | {"aligning": None, "vector_networks": fast_networks}
        return _AccurateWithoutLinks(self.name, self.folder, manifest, self.gpu)

    @property
    def lexicon(self) -> Path:
        return self.folder / str(self.manifest["lexicon"])

    def shared_file(self, name: str) -> Path:
        """Returns the model's own file of that name, or else the one that it shares with others."""
        candidates = self.folder / name, self.folder.parent / name
        return next((path for path in candidates if path.exists()), SHIPPED / name)

    @cached_property
    def ngrams(self) -> Ngrams:
        with self.reading():
            return Ngrams.load(self.shared_file(NGRAMS))

    @property
    def chunk(self) -> int:
        """The number of characters to parse at a time."""
        return _CHUNK_SIZE_WITH_ENCODER if self.manifest["aligning"] or self.vector_networks else _CHUNK_SIZE

    @cached_property
    def parser_digest(self) -> str:
        """A hash of all that decides the words, trees and vectors."""
        with self.reading():
            networks = dict.fromkeys([self.network("zh"), self.network("en"), *self.vector_networks.values()])
            files = [path for network in networks for path in _visible_files(network)]
            return digest_files(files, json.dumps(self.manifest["aligning"]))

    @cached_property
    def digest(self) -> str:
        """A hash of the parser, the aligner and the recogniser."""
        with self.reading():
            recognizer_files = sorted((self.folder / RECOGNIZER).glob("[!.]*"))
            return digest_files([self.folder / LINKER, self.lexicon, *recognizer_files], self.parser_digest)

    @cached_property
    def estimator_digest(self) -> str:
        """It is no part of `digest`, since a stored model may have no estimator of its own."""
        with self.reading():
            adapter_files = sorted((self.folder / ESTIMATOR_ADAPTER).glob("[!.]*"))
            return digest_files([self.shared_file(ESTIMATOR), *adapter_files])

    @property
    def identity(self) -> str:
        """What every worker must agree on. The model in a grader's or a classifier's folder has only a parser."""
        digest = self.digest if (self.folder / LINKER).exists() else self.parser_digest
        return f"version:{__version__}|model:{digest}|libs:{library_versions()}"

    def signature(self, **settings: str) -> str:
        """Returns all that a result depends on, as in `model:fast@1a2b3c4d5e6f|split:lines|libs:…|version:0.1.0`."""
        parts = {"model": f"{self.name}@{self.digest}", **settings}
        if self.gpu:
            parts["device"] = "gpu"
        parts["libs"] = library_versions()
        parts["version"] = __version__
        return "|".join(f"{key}:{setting}" for key, setting in parts.items())

    @cached_property
    def parser(self) -> Parser:
        """The parser, which loads a language's network when it first meets that language."""
        has_other_vectors = self.manifest["aligning"] or self.vector_networks
        load_word_encoder = cache(self._load_word_encoder) if has_other_vectors else None
        return Parser(lambda language: self._engine(self.network(language)), load_word_encoder)

    @cached_property
    def _engine(self) -> Callable[[Path], Engine]:
        return cache(self._load_engine)

    @cached_property
    def aligner(self) -> Aligner:
        with self.reading():
            linker = open_graph(self.folder / LINKER)
            evidence = Evidence(Lexicon.load(self.lexicon))
            return Aligner(evidence, lambda inputs: linker.run(None, inputs)[0][-1])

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
            return load_recognizer(folder, config, self.ngrams)

    @cached_property
    def estimator(self) -> Estimator:
        with self.reading():
            graph = open_graph(self.shared_file(ESTIMATOR))
            encoder = None
            if (self.folder / ESTIMATOR_ADAPTER).exists():
                adapted = load_encoder(converted_adapter(self.folder / ESTIMATOR_ADAPTER, exact=self.gpu), self.gpu)
                encoder = PairEncoder(adapted.tokenizer, adapted.run)
            return Estimator(lambda inputs: graph.run(None, inputs)[0], self.ngrams, encoder)

    def _load_engine(self, folder: Path) -> Engine:
        with self.reading():
            if read_config(folder)["encoder"] or self.gpu:
                folder = converted_network(folder, exact=self.gpu)
            return load_engine(folder, self.gpu)

    def _load_word_encoder(self) -> WordEncoder:
        config = self.manifest["aligning"]
        if not config:
            return EngineVectors(lambda language: self._engine(self.vector_networks[language]))
        with self.reading():
            return load_encoder(converted_encoder(config, exact=self.gpu), self.gpu)


class _AccurateWithoutLinks(Model):
    """`accurate`'s words and trees, with `fast`'s vectors of those words and `fast`'s recogniser."""

    @property
    def _accurate(self) -> Model:
        return load_model("accurate", self.gpu)

    def __reduce__(self) -> tuple[object, ...]:
        return _without_links_in_worker, (self._accurate, load_model("fast", self.gpu))

    def signature(self, **settings: str) -> str:
        return self._accurate.signature(vectors=f"fast@{load_model().digest}", **settings)

    @cached_property
    def recognizer(self) -> Recognizer | None:
        return load_model().recognizer

    def _load_engine(self, folder: Path) -> Engine:
        return self._accurate._engine(folder)


def _without_links_in_worker(accurate: Model, _fast: Model) -> Model:
    """Both models were checked as they were unpickled."""
    return accurate.without_links


def _read_manifest(folder: Path) -> Manifest:
    manifest = read_config(folder, MANIFEST)
    if not Manifest.__required_keys__ <= manifest.keys():
        raise InputError(f"{folder.absolute() / MANIFEST} is incomplete. Train the model again.")
    return cast(Manifest, manifest)


_LOADED: dict[tuple[Path, bool], tuple[int, Model]] = {}  # by folder and device, with the time of the manifest


def load_model(model: ModelName = "fast", gpu: bool = False) -> Model:
    """Opens `fast`, `accurate` or a folder. A model stays loaded until its manifest is written again."""
    if model == ACCURATE_WITH_LABSE:
        return _accurate_with_labse(gpu)
    is_shipped = model in SHIPPED_MODELS
    folder = SHIPPED / model if is_shipped else Path(model)
    manifest = _read_manifest(folder)
    folder = folder.absolute()
    modified = (folder / MANIFEST).stat().st_mtime_ns
    if gpu:
        check_gpu()
    if (folder, gpu) in _LOADED:
        modified_when_loaded, loaded = _LOADED[folder, gpu]
        if modified_when_loaded == modified:
            return loaded
    name = str(model) if is_shipped else folder.resolve().name
    loaded = Model(name, folder, manifest, gpu, lightens=folder == SHIPPED / "accurate")
    _LOADED[folder, gpu] = modified, loaded
    return loaded


@cache
def _accurate_with_labse(gpu: bool) -> Model:
    return replace(load_model("accurate", gpu), lightens=False)


def _load_in_worker(name: ModelName, gpu: bool, expected_identity: str) -> Model:
    model = load_model(name, gpu)
    if model.identity != expected_identity:
        raise InputError(f"A worker has {model.identity}, not {expected_identity}. Give every node the same of each.")
    return model


def copy_parser(model: Model, folder: Path) -> None:
    """Writes a model that can only parse, for a grader or classifier that must outlive an upgrade."""
    networks = {language: model.network(language) for language in LANGUAGE_NAMES}
    for network in {*networks.values(), *model.vector_networks.values()}:
        shutil.copytree(network, folder / network.name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    manifest = model.manifest | {"networks": {language: network.name for language, network in networks.items()}}
    if model.vector_networks:
        manifest["vector_networks"] = {language: network.name for language, network in model.vector_networks.items()}
    (folder / MANIFEST).write_text(json.dumps(manifest))
