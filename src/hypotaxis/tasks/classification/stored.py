"""The folder that `train classifier` writes: a classifier, its parser, and the terms that the parser keeps whole."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from hypotaxis.core.errors import InputError
from hypotaxis.parsing.graphs import MODEL_FORMAT
from hypotaxis.pipeline.loading import Model, copy_parser, load_model
from hypotaxis.tasks.classification.classifier import Classifier
from hypotaxis.tasks.manifests import PARSER_FOLDER, read_manifest, write_manifest

MANIFEST = "classifier.json"


class CurvePoint(TypedDict):
    """A point of the learning curve."""

    texts: int  # in the training set
    concepts: float  # the classifier's accuracy
    forms: float  # that of the baseline, which sees word forms alone


class ClassifierManifest(TypedDict):
    format: int
    parser: str  # its digest
    terms: list[str]
    curve: list[CurvePoint]


@lru_cache(2)
def _load_version(folder: Path, _modified: int) -> Classifier:
    """Keeps a classifier loaded until its folder is written again."""
    return Classifier.load(folder)


@dataclass(frozen=True)
class StoredClassifier:
    classifier: Classifier
    model: Model
    terms: list[str]

    def save(self, folder: Path, curve: list[CurvePoint]) -> None:
        self.classifier.save(folder)
        copy_parser(self.model, folder / PARSER_FOLDER)
        manifest = ClassifierManifest(
            format=MODEL_FORMAT, parser=self.model.parser_digest, terms=self.terms, curve=curve
        )
        write_manifest(folder / MANIFEST, manifest)

    @classmethod
    def load(cls, folder: Path) -> "StoredClassifier":
        manifest = read_manifest(folder / MANIFEST, ClassifierManifest, "train classifier")
        model = load_model(folder / PARSER_FOLDER)
        if model.parser_digest != manifest["parser"]:
            raise InputError(f"The classifier in {folder} learned from another parser. Train it again.")
        with model.reading():
            classifier = _load_version(folder.absolute(), (folder / MANIFEST).stat().st_mtime_ns)
        return cls(classifier, model, manifest["terms"])
