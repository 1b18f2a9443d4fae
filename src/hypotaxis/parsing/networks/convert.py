"""Converts the parts of a model that stand on a pretrained encoder or are to run on a GPU, once, for the cache."""

import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from hypotaxis.parsing.graphs import CONFIG, WEIGHTS, read_config
from hypotaxis.parsing.networks.export import export, export_encoder
from hypotaxis.parsing.networks.network import restore_weights
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder, fetch

log = logging.getLogger(__name__)


@contextmanager
def _in_steps(encoder_name: str | None, purpose: str) -> Iterator[None]:
    """Fetches the encoder, if there is one, and says what is going on before and after the conversion."""
    if encoder_name:
        log.info("Preparing %s for %s. This happens once.", encoder_name, purpose)
        log.info("Step 1 of 2: fetching it, unless it is in the cache.")
        fetch(encoder_name)
        log.info("Step 2 of 2: converting it to ONNX, which takes about a minute.")
    else:
        log.info("Converting the network for %s. This happens once.", purpose)
    start = time.monotonic()
    yield
    log.info("Converted in %.0f s.", time.monotonic() - start)


def network(folder: Path, draft: Path, exact: bool = False) -> None:
    pretrained = read_config(folder)["encoder"]
    with _in_steps(pretrained["name"] if pretrained else None, "parsing"):
        for name in CONFIG, WEIGHTS:
            shutil.copyfile(folder / name, draft / name)
        export(draft, exact=exact)


def encoder(config: dict[str, Any], draft: Path, exact: bool = False) -> None:
    with _in_steps(config["name"], "word vectors"):
        export_encoder(PretrainedEncoder(EncoderConfig(**config)), draft, exact)


def adapted_encoder(folder: Path, draft: Path, exact: bool = False) -> None:
    config = read_config(folder)
    with _in_steps(config["encoder"]["name"], "the estimate"):
        pretrained = PretrainedEncoder(EncoderConfig(**config["encoder"]), config["outputs"] // 2)
        adapter = {name: weight for name, weight in pretrained.named_parameters() if weight.requires_grad}
        restore_weights(adapter, load_file(folder / WEIGHTS))
        export_encoder(pretrained, draft, exact)
