"""A grader, and the files that store it."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import NotRequired, TypedDict, cast

import numpy as np
from safetensors.numpy import load_file, save

from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.parsing.graphs import MODEL_FORMAT, WEIGHTS
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.tasks.grading.features import Featurizer, Standardizer
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.regression import Calibration, OrdinalRegression
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.tasks.grading.standard import Standard
from hypotaxis.tasks.manifests import PARSER_FOLDER, read_manifest, write_manifest

MANIFEST = "grader.json"
GRADERS = SHIPPED / "graders"  # a folder for each language


class StoredScale(TypedDict):
    levels: list[str]
    places: list[float]
    sign: int


class Comparison(TypedDict):
    """How well a model agrees with the gold labels of held-out texts. A figure that is undefined is None."""

    kind: str  # Model, Baseline or Family
    name: str
    accuracy: float | None
    kappa: float | None  # Cohen's, with quadratic weights
    r: float | None  # Pearson's


class GraderManifest(TypedDict):
    format: int
    language: Language
    scale: StoredScale
    keys: list[str]  # of the indices
    by_sentence: bool
    error: float
    parser: str
    cut_scores: NotRequired[list[float]]  # of the shipped graders
    comparison: NotRequired[list[Comparison]]  # from `train grader`


@dataclass(frozen=True)
class Grader:
    language: Language
    featurizer: Featurizer
    regression: OrdinalRegression
    by_sentence: bool  # it learned from single sentences, so a text gets the mean of its sentences
    error: float  # how far a grade's range reaches to each side of its score
    mean_score: float  # of the training texts
    correlations: Array  # of each dense feature with the training texts' scores
    parser: str  # the digest of the parser that it stands on
    standard: Standard | None = None  # only for a grader that judges by sentence, on the levels of its word list

    @property
    def scale(self) -> Scale:
        return self.regression.scale

    def predict(self, profiles: Profiles) -> Array:
        """Returns each text's raw score, which is its score unless there is a `standard`."""
        return self.regression.scores(self.regression.outputs(self.featurizer.apply(profiles)))

    def save(self, folder: Path, **notes: object) -> None:
        """Writes the weights and the manifest, to which the `notes` are added."""
        arrays = {
            "centre": self.featurizer.standardizer.means,
            "spread": self.featurizer.standardizer.deviations,
            "slots": self.featurizer.hashed_features,
            "rarity": self.featurizer.idf,
            "weights": self.regression.dense_weights,
            "words": self.regression.sparse_weights,
            "biases": self.regression.biases,
            "mean": np.array([self.mean_score]),
            "leanings": self.correlations,
        }
        if self.regression.calibration:
            arrays["slopes"], arrays["offsets"] = self.regression.calibration
        (folder / WEIGHTS).write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))
        manifest = GraderManifest(
            format=MODEL_FORMAT,
            language=self.language,
            scale=cast(StoredScale, asdict(self.scale)),
            keys=self.featurizer.keys,
            by_sentence=self.by_sentence,
            error=self.error,
            parser=self.parser,
        )
        if self.standard:
            manifest["cut_scores"] = self.standard.cut_scores
        write_manifest(folder / MANIFEST, {**manifest, **notes})

    @classmethod
    def load(cls, folder: Path) -> "Grader":
        manifest = _read_manifest(folder)
        arrays = load_file(folder / WEIGHTS)
        scale = Scale(**manifest["scale"])
        standardizer = Standardizer(arrays["centre"], arrays["spread"])
        calibration = Calibration(arrays["slopes"], arrays["offsets"]) if scale.levels else None
        return cls(
            language=manifest["language"],
            featurizer=Featurizer(manifest["keys"], standardizer, arrays["slots"], arrays["rarity"]),
            regression=OrdinalRegression(scale, arrays["weights"], arrays["words"], arrays["biases"], calibration),
            by_sentence=manifest["by_sentence"],
            error=manifest["error"],
            mean_score=float(arrays["mean"][0]),
            correlations=arrays["leanings"],
            parser=manifest["parser"],
            standard=Standard(manifest["cut_scores"]) if "cut_scores" in manifest else None,
        )


def _read_manifest(folder: Path) -> GraderManifest:
    return read_manifest(folder / MANIFEST, GraderManifest, "train grader")


@cache
def _shipped_grader(language: Language) -> Grader:
    return Grader.load(GRADERS / language)


def load_graders(folder: Path | None) -> tuple[Model, dict[Language, Grader]]:
    """Returns the parser's model and the grader in a folder from `train grader`, or else the shipped ones."""
    if folder is None:
        model = load_model()
        graders = [_shipped_grader(language) for language in LANGUAGE_NAMES]
    else:
        _read_manifest(folder)  # so that another kind of folder is refused as no grader, and not as no parser
        model = load_model(folder / PARSER_FOLDER)
        with model.reading():
            graders = [Grader.load(folder)]
    if any(grader.parser != model.parser_digest for grader in graders):
        raise InputError(f"The grader in {folder or GRADERS} learned from another parser. Train it again.")
    return model, {grader.language: grader for grader in graders}
