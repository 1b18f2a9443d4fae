"""A model like `accurate` on a tiny random encoder, so that the whole recipe runs offline in seconds."""

import json
import shutil
import string
from pathlib import Path

import numpy as np
import pytest
import torch
import toy_data
import transformers

import hypotaxis
from hypotaxis.io.gold import read_treebank
from hypotaxis.parsing.networks.layers import NetworkConfig
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.parsing.networks.pretrained import EncoderConfig
from hypotaxis.pipeline.loading import LINKER, MANIFEST, load_model
from hypotaxis.training.parser.corpus import inventory

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    """The examples, model-labelled."""
    path = tmp_path_factory.mktemp("trees") / "both.conllu"
    hypotaxis.parse("".join((EXAMPLES / name).read_text("utf-8") for name in ("zh.txt", "literal.txt")), output=path)
    return path


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    characters = set((EXAMPLES / "zh.txt").read_text("utf-8").replace("\n", ""))
    letters = {prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase}
    words = {english for _, english in toy_data.WORDS}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(characters | letters | words)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def teachers(tmp_path_factory, treebank, encoder):
    folder = tmp_path_factory.mktemp("teachers")
    config = NetworkConfig(32, [1], 32, 1, 509, 1, 1, 0.0)
    labels = inventory(read_treebank(treebank), 1)
    network = ParsingNetwork(config, labels, np.zeros(0, np.int32), EncoderConfig(str(encoder), 2, 1, rank=4))
    network.save(folder / "both")
    shutil.copyfile(load_model().folder / LINKER, folder / LINKER)
    manifest = {
        "format": 1,
        "networks": {"zh": "both", "en": "both"},
        "lexicon": str(load_model().lexicon),
        "aligning": {"name": str(encoder), "layers": 1, "frozen": 1},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest))
    return folder
