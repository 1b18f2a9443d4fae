"""What term extraction can be taught, and the folder in which `train terms` keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from hypotaxis.core.language import Language
from hypotaxis.parsing.graphs import MODEL_FORMAT
from hypotaxis.tasks.manifests import read_manifest, write_manifest
from hypotaxis.tasks.terminology.ranking import DEFAULT_WEIGHTS, Weights

MANIFEST = "terms.json"


class ExtractorManifest(TypedDict):
    format: int
    signature: str  # of the model that parsed the training texts
    weights: dict[Language, Weights]
    known: list[str]


@dataclass(frozen=True)
class Extractor:
    """Without arguments it has the default weights, and lists no term."""

    weights: dict[Language, Weights] = field(default_factory=dict)
    listed_terms: Sequence[str] = ()  # these are taken wherever they occur

    def weights_for(self, language: Language) -> Weights:
        return self.weights.get(language, DEFAULT_WEIGHTS)

    def with_terms(self, terms: Sequence[str]) -> "Extractor":
        return Extractor(self.weights, [*self.listed_terms, *terms])

    def save(self, folder: Path, signature: str) -> None:
        manifest = ExtractorManifest(
            format=MODEL_FORMAT, signature=signature, weights=self.weights, known=list(self.listed_terms)
        )
        write_manifest(folder / MANIFEST, manifest, indent=None)

    @classmethod
    def load(cls, folder: Path) -> "Extractor":
        manifest = read_manifest(folder / MANIFEST, ExtractorManifest, "train terms")
        return cls(manifest["weights"], manifest["known"])
