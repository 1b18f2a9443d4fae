"""A pretrained encoder from the Hugging Face hub, with a low-rank adapter on its upper layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer, normalizers
from torch import Tensor, nn

from hypotaxis.core.errors import InputError
from hypotaxis.parsing.networks.layers import MASKED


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
        self.narrow, self.widen = nn.Linear(base.in_features, rank, False), nn.Linear(rank, base.out_features, False)
        nn.init.zeros_(self.widen.weight)

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + self.widen(self.narrow(x))

    def merged(self) -> nn.Linear:
        self.base.weight.data += self.widen.weight.data @ self.narrow.weight.data
        return self.base


@contextmanager
def _hub(name: str) -> Iterator[Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except OSError as error:
        raise InputError(
            f"This model needs the encoder {name}, which could not be fetched from huggingface.co. "
            f"Where there is a network, run `hf download {name} --include '*.json' --include '*.txt' "
            "--include '*.model' --include model.safetensors`, and copy the folder ~/.cache/huggingface here."
        ) from error


def encoder_config(name: str) -> EncoderConfig:
    """For a new teacher: all layers, the lowest quarter frozen."""
    with _hub(name) as transformers:
        config = transformers.AutoConfig.from_pretrained(name)
    if config.model_type not in ("bert", "roberta", "xlm-roberta"):
        raise InputError(f"{name} is a {config.model_type} model. Name an encoder like BERT, RoBERTa or XLM-R.")
    place = str(Path(name).resolve()) if Path(name).is_dir() else name
    return EncoderConfig(place, config.num_hidden_layers, config.num_hidden_layers // 4)


def _download(shape: EncoderConfig) -> tuple[Any, Tokenizer]:
    lean = {"attention_probs_dropout_prob": 0, "hidden_dropout_prob": 0, "attn_implementation": "eager"}
    with _hub(shape.name) as transformers:
        model = transformers.AutoModel.from_pretrained(
            shape.name, add_pooling_layer=False, num_hidden_layers=shape.layers, use_safetensors=True, **lean
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(shape.name).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return model.float(), tokenizer


class PretrainedEncoder(nn.Module):
    """With `width`, the states are projected to two halves of that width: see `parsing.encoder.Encoder.context`."""

    def __init__(self, shape: EncoderConfig, width: int | None = None) -> None:
        super().__init__()
        model, self.tokenizer = _download(shape)
        if shape.uncased:
            quotes = [normalizers.Replace(curly, corner) for curly, corner in zip("“”‘’…—", "「」『』⋯─", strict=True)]
            self.tokenizer.normalizer = normalizers.Sequence([*quotes, normalizers.BertNormalizer(lowercase=True)])
        model.requires_grad_(False)
        self.embeddings, self.layers, self.frozen = model.embeddings, model.encoder.layer, shape.frozen
        self.padding: int = model.config.pad_token_id
        for parent, key, child in self._children(self.layers[shape.frozen :], nn.Linear):
            setattr(parent, key, Adapted(child, shape.rank))
        self.out = (
            nn.Sequential(nn.Dropout(0.15), nn.Linear(model.config.hidden_size, 2 * width)) if width else nn.Identity()
        )

    @staticmethod
    def _children(module: nn.Module, kind: type) -> list[tuple[nn.Module, str, Any]]:
        return [
            (m, key, child) for m in module.modules() for key, child in m.named_children() if isinstance(child, kind)
        ]

    def linears(self) -> list[tuple[nn.Module, str, nn.Linear]]:
        """The layers' linear maps, each with its parent and its name there."""
        return self._children(self.layers, nn.Linear)

    def merge(self) -> None:
        """Folds the adapter into the layers, for speed. Training ends here."""
        for parent, key, child in self._children(self.layers, Adapted):
            setattr(parent, key, child.merged())

    def lower(self, pieces: Tensor, mask: Tensor | None = None) -> Tensor:
        return self._through(self.layers[: self.frozen], self.embeddings(pieces), mask)

    def upper(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.out(self._through(self.layers[self.frozen :], x, mask))

    def forward(self, pieces: Tensor) -> tuple[Tensor]:
        return (self.upper(self.lower(pieces)),)

    @staticmethod
    def _through(layers: nn.ModuleList, x: Tensor, mask: Tensor | None) -> Tensor:
        bias = None if mask is None else (~mask[:, None, None] * MASKED).to(torch.float32)
        for layer in layers:
            x = layer(x, bias)
        return x
