"""A pretrained encoder from the Hugging Face hub, with a low-rank adapter (LoRA) on its upper layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer, normalizers
from torch import Tensor, nn

from hypotaxis.core.errors import InputError
from hypotaxis.core.hub import PINNED_REVISIONS, logged_progress, warn_of_other_revision
from hypotaxis.core.network import HUB_MIRROR_ADVICE, naming_socks_version
from hypotaxis.parsing.networks.packing import MASKED

_HUB_CONFIG = "config.json"
_HUB_WEIGHTS = "model.safetensors"
_OUTPUT_DROPOUT = 0.15
_UNCASED_MARKS = dict(zip("“”‘’…—", "「」『』⋯─", strict=True))  # what such a vocabulary has in their place


@dataclass(frozen=True)
class EncoderConfig:
    name: str  # on the hub, or a folder
    layers: int  # the rest are dropped
    frozen: int  # lower layers with no adapter
    uncased: bool = False  # the vocabulary has no capitals and no curly quotation marks
    rank: int = 32


class Adapted(nn.Module):
    """A frozen linear layer plus a trained low-rank change."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.narrow = nn.Linear(base.in_features, rank, bias=False)
        self.widen = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.widen.weight)

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + self.widen(self.narrow(x))

    def merged(self) -> nn.Linear:
        self.base.weight.data += self.widen.weight.data @ self.narrow.weight.data
        return self.base


def _fetch_error(name: str) -> InputError:
    revision = f" --revision {PINNED_REVISIONS[name]}" if name in PINNED_REVISIONS else ""
    return InputError(
        f"This model needs the encoder {name}, which could not be fetched. {HUB_MIRROR_ADVICE} "
        f"Or, where there is a network, run `hf download {name}{revision} --include '*.json' --include '*.txt' "
        "--include '*.model' --include model.safetensors`, and copy the folder ~/.cache/huggingface here."
    )


def fetch(name: str, filename: str = _HUB_WEIGHTS) -> str | None:
    """Downloads a file of an encoder, unless it is cached. Returns the revision to load, if the encoder is pinned."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(name).is_dir():
        return None
    revision = PINNED_REVISIONS.get(name)
    try:
        with naming_socks_version():
            hf_hub_download(name, filename, revision=revision, tqdm_class=logged_progress(name))
    except Exception as error:  # the hub's errors and its HTTP library's have no narrower base
        if revision is None:
            return None  # transformers knows other places for weights
        cached_file = try_to_load_from_cache(name, filename)
        if not isinstance(cached_file, str):
            raise _fetch_error(name) from error
        revision = Path(cached_file).parent.name
        warn_of_other_revision(name, revision)
    return revision


@contextmanager
def _fetching(name: str) -> Iterator[Any]:
    """Yields a quiet `transformers`, and explains a failed download."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with naming_socks_version():
            yield transformers
    except OSError as error:
        raise _fetch_error(name) from error


def encoder_config(name: str) -> EncoderConfig:
    """Returns the settings of a new teacher: all layers, with the lowest quarter frozen."""
    revision = fetch(name, _HUB_CONFIG)
    with _fetching(name) as transformers:
        config = transformers.AutoConfig.from_pretrained(name, revision=revision)
    if config.model_type not in ("bert", "roberta", "xlm-roberta"):
        raise InputError(f"{name} is a {config.model_type} model. Name an encoder like BERT, RoBERTa or XLM-R.")
    location = str(Path(name).resolve()) if Path(name).is_dir() else name
    return EncoderConfig(location, config.num_hidden_layers, config.num_hidden_layers // 4)


def _download(config: EncoderConfig) -> tuple[Any, Tokenizer]:
    revision = fetch(config.name)
    with _fetching(config.name) as transformers:
        model = transformers.AutoModel.from_pretrained(
            config.name,
            revision=revision,
            add_pooling_layer=False,
            num_hidden_layers=config.layers,
            use_safetensors=True,
            attention_probs_dropout_prob=0,
            hidden_dropout_prob=0,
            attn_implementation="eager",
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(config.name, revision=revision).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    if config.uncased:
        replacements = [normalizers.Replace(mark, stand_in) for mark, stand_in in _UNCASED_MARKS.items()]
        tokenizer.normalizer = normalizers.Sequence([*replacements, normalizers.BertNormalizer(lowercase=True)])
    return model.float(), tokenizer


def _submodules(module: nn.Module, kind: type) -> list[tuple[nn.Module, str, Any]]:
    """Returns the submodules of this kind, each with its parent and its name there."""
    return [
        (parent, name, child)
        for parent in module.modules()
        for name, child in parent.named_children()
        if isinstance(child, kind)
    ]


def _run_layers(layers: nn.ModuleList, x: Tensor, mask: Tensor | None) -> Tensor:
    bias = None if mask is None else (~mask[:, None, None] * MASKED).to(torch.float32)
    for layer in layers:
        x = layer(x, bias)
    return x


class PretrainedEncoder(nn.Module):
    """With `width`, the states are projected to two halves of that width, for `parsing.encoder.Encoder.context`."""

    def __init__(self, config: EncoderConfig, width: int | None = None) -> None:
        super().__init__()
        model, self.tokenizer = _download(config)
        model.requires_grad_(False)
        self.embeddings = model.embeddings
        self.layers = model.encoder.layer
        self.frozen = config.frozen
        self.padding: int = model.config.pad_token_id
        for parent, name, linear in _submodules(self.layers[config.frozen :], nn.Linear):
            setattr(parent, name, Adapted(linear, config.rank))
        self.out: nn.Module = nn.Identity()
        if width:
            self.out = nn.Sequential(nn.Dropout(_OUTPUT_DROPOUT), nn.Linear(model.config.hidden_size, 2 * width))

    def linears(self) -> list[tuple[nn.Module, str, nn.Linear]]:
        """Returns the layers' linear maps, each with its parent and its name there."""
        return _submodules(self.layers, nn.Linear)

    def merge(self) -> None:
        """Folds the adapter into the layers, for speed. Training ends here."""
        for parent, name, adapted in _submodules(self.layers, Adapted):
            setattr(parent, name, adapted.merged())

    def lower(self, pieces: Tensor, mask: Tensor | None = None) -> Tensor:
        return _run_layers(self.layers[: self.frozen], self.embeddings(pieces), mask)

    def upper(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.out(_run_layers(self.layers[self.frozen :], x, mask))

    def forward(self, pieces: Tensor) -> tuple[Tensor]:
        return (self.upper(self.lower(pieces)),)
