"""Converts the parts of a model that stand on a pretrained encoder or are to run on a GPU, once, for the cache."""

import logging
import shutil
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from hypotaxis.parsing.graphs import CONFIG, WEIGHTS, read_config
from hypotaxis.parsing.networks.export import export, export_encoder
from hypotaxis.parsing.networks.network import restore_weights
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder

log = logging.getLogger(__name__)


def network(folder: Path, draft: Path, exact: bool = False) -> None:
    pretrained = read_config(folder)["encoder"]
    if pretrained:
        log.info("Fetching and converting %s. This happens once.", pretrained["name"])
    else:
        log.info("Converting. This happens once.")
    for name in CONFIG, WEIGHTS:
        shutil.copyfile(folder / name, draft / name)
    export(draft, exact=exact)


def encoder(config: dict[str, Any], draft: Path, exact: bool = False) -> None:
    log.info("Fetching and converting %s. This happens once.", config["name"])
    export_encoder(PretrainedEncoder(EncoderConfig(**config)), draft, exact)


def adapted_encoder(folder: Path, draft: Path, exact: bool = False) -> None:
    config = read_config(folder)
    log.info("Fetching and converting %s. This happens once.", config["encoder"]["name"])
    pretrained = PretrainedEncoder(EncoderConfig(**config["encoder"]), config["outputs"] // 2)
    adapter = {name: weight for name, weight in pretrained.named_parameters() if weight.requires_grad}
    restore_weights(adapter, load_file(folder / WEIGHTS))
    export_encoder(pretrained, draft, exact)
