"""A translator that can be trained, and its folder."""

import json
import warnings
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.torch import load_file, save_file

from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.language import Language
from hypotaxis.parsing.graphs import MODEL_FORMAT, WEIGHTS
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.translation.backend import MANIFEST, Backend
from hypotaxis.tasks.translation.marian import CONVERTED, Marian
from hypotaxis.tasks.translation.model_folder import read_manifest
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training.translator.network import Network, Shape
from hypotaxis.training.translator.recurrent import Recurrent
from hypotaxis.training.translator.search import Searcher
from hypotaxis.training.translator.starts import respelt
from hypotaxis.training.translator.transformer import Transformer


def convert(folder: Path, converted: Path) -> None:
    """From a Marian folder to CTranslate2's int8, without the libraries' advice to their programmers."""
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with warnings.catch_warnings(action="ignore"):
        TransformersConverter(str(folder)).convert(str(converted), quantization="int8", force=True)


@dataclass(frozen=True)
class Trainee:
    network: Network
    vocabulary: Vocabulary
    targets: list[Language]  # that it translates into

    @classmethod
    def new(cls, shape: Shape, vocabulary: Vocabulary, targets: list[Language]) -> "Trainee":
        kind = Transformer if shape.architecture == "transformer" else Recurrent
        return cls(kind(shape, len(vocabulary.pieces)).to(DEVICE).eval(), vocabulary, targets)

    @classmethod
    def load(cls, folder: Path) -> "Trainee":
        """One of ours, or any Marian model."""
        manifest, vocabulary = read_manifest(folder), Vocabulary.load(folder)
        if manifest["architecture"] == "transformer":
            return cls(Transformer.load(folder).to(DEVICE).eval(), vocabulary, manifest["targets"])
        made = cls.new(Shape(**manifest["shape"]), vocabulary, manifest["targets"])
        made.network.load_state_dict(load_file(folder / WEIGHTS))
        return made

    def with_vocabulary(self, vocabulary: Vocabulary) -> "Trainee":
        made, weights = self.new(self.network.shape, vocabulary, self.targets), self.network.state_dict()
        made.network.load_state_dict(
            weights | {name: respelt(weights[name], self.vocabulary, vocabulary) for name in ("table", "bias")}
        )
        return made

    def save(self, folder: Path, **notes: object) -> None:
        """A Transformer's folder is a Marian folder too. The manifest comes last."""
        self.vocabulary.save(folder)
        if isinstance(self.network, Transformer):
            self.network.save(folder)
            convert(folder, folder / CONVERTED)
        else:
            save_file(self.network.stored(), folder / WEIGHTS)
        shape = self.network.shape
        manifest = {
            "format": MODEL_FORMAT,
            "architecture": shape.architecture,
            "targets": self.targets,
            "shape": asdict(shape),
        }
        with atomic_file(folder / MANIFEST) as draft:
            draft.write_text(json.dumps(manifest | notes, indent=1))

    def trees(self, parser: Parser) -> Parser | None:
        return parser if self.network.shape.architecture == "grammar" else None

    def backend(self, parser: Parser) -> Backend:
        """Translates with the weights as they are now."""
        if isinstance(self.network, Recurrent) or DEVICE == "cuda":
            return Searcher(self.network, self.vocabulary, self.trees(parser))
        with TemporaryDirectory() as scratch:
            self.save(Path(scratch))
            return Marian(self.vocabulary, Path(scratch, CONVERTED))
