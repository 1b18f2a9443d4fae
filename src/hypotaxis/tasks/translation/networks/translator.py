"""A translator whose weights are in torch, and its folder."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from safetensors.torch import load_file, save_file

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language
from hypotaxis.parsing.graphs import MODEL_FORMAT, WEIGHTS
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.translation.backend import Backend
from hypotaxis.tasks.translation.manifest import Manifest, ModelConfig, Round
from hypotaxis.tasks.translation.marian import Marian
from hypotaxis.tasks.translation.model_folder import CTRANSLATE2_FOLDER, read_manifest
from hypotaxis.tasks.translation.networks.base import Network
from hypotaxis.tasks.translation.networks.marian_format import convert_to_ctranslate2, load_marian, save_marian
from hypotaxis.tasks.translation.networks.recurrent import Recurrent
from hypotaxis.tasks.translation.networks.search import TorchBackend
from hypotaxis.tasks.translation.networks.transformer import Transformer
from hypotaxis.tasks.translation.vocabulary import Vocabulary


@dataclass(frozen=True)
class TorchTranslator:
    network: Network
    vocabulary: Vocabulary
    targets: list[Language]  # that it translates into

    @classmethod
    def create(cls, config: ModelConfig, vocabulary: Vocabulary, targets: list[Language]) -> Self:
        """Returns a translator with random weights."""
        network_type = Transformer if config.architecture == "transformer" else Recurrent
        return cls(network_type(config, len(vocabulary.pieces)).to(DEVICE).eval(), vocabulary, targets)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Loads a folder that `save` wrote, or any Marian model."""
        manifest = read_manifest(folder)
        vocabulary = Vocabulary.load(folder)
        if manifest.architecture == "transformer":
            return cls(load_marian(folder).to(DEVICE).eval(), vocabulary, manifest.targets)
        if manifest.config is None:
            raise InputError(f"Cannot load the translator in {folder}: its manifest has no shape.")
        translator = cls.create(manifest.config, vocabulary, manifest.targets)
        translator.network.load_state_dict(load_file(folder / WEIGHTS))
        return translator

    def save(
        self, folder: Path, bleu: float | None = None, rounds: list[Round] | None = None, origin: str | None = None
    ) -> None:
        """A Transformer's folder is a Marian folder too. The manifest comes last, and so marks a finished folder."""
        self.vocabulary.save(folder)
        if isinstance(self.network, Transformer):
            save_marian(self.network, folder)
            convert_to_ctranslate2(folder, folder / CTRANSLATE2_FOLDER)
        else:
            save_file(self.network.cpu_state_dict(), folder / WEIGHTS)
        config = self.network.config
        Manifest(MODEL_FORMAT, config.architecture, self.targets, config, bleu, rounds, origin).save(folder)

    def parser_if_needed(self, parser: Parser) -> Parser | None:
        """Only the architecture `grammar` reads the sources' trees."""
        return parser if self.network.config.architecture == "grammar" else None

    def backend(self, parser: Parser) -> Backend:
        """Returns a backend with the present weights. On a CPU, a Transformer is converted for CTranslate2."""
        if isinstance(self.network, Recurrent) or DEVICE == "cuda":
            return TorchBackend(self.network, self.vocabulary, self.parser_if_needed(parser))
        with TemporaryDirectory() as scratch:
            self.save(Path(scratch))
            return Marian(self.vocabulary, Path(scratch, CTRANSLATE2_FOLDER))
