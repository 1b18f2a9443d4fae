from dataclasses import replace

import numpy as np
import pytest
import torch

from hypotaxis.io.gold import read_treebank
from hypotaxis.parsing.graphs import load_engine
from hypotaxis.parsing.networks.layers import NetworkConfig
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.parser.corpus import Corpus, inventory
from hypotaxis.training.parser.losses import parse_loss
from hypotaxis.training.parser.pruning import pruned
from hypotaxis.training.parser.storing import store_network

SHAPE = NetworkConfig(16, [1], width=16, layers=2, form_rows=97, gram_rows=97, word_rows=97, dropout=0, heads=4)


@pytest.fixture(scope="module")
def trees(treebank):
    return read_treebank(treebank)


@pytest.fixture
def wasteful(trees):
    """A student in which half of each head's width, and all but 12 neurons of each block, do nothing."""
    torch.manual_seed(0)
    network = ParsingNetwork(SHAPE, inventory(trees), np.zeros(0, np.int32)).eval()
    with torch.no_grad():
        for block in network.parser.blocks:
            block.project.weight[:16:2] = 0
            block.project.bias[:16:2] = 0
            block.project.weight *= 3  # so that attention is far from even
            block.merge.weight[:, 1::2] = 0
            block.down.weight[:, :20] = 0
    return network


@torch.no_grad()
def vectors(network, language, trees):
    corpus = Corpus([tree for tree in trees if tree.language == language], network)
    return parse_loss(network, language, corpus.take(np.arange(len(corpus.sizes))))[1]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_pruning_loses_nothing_until_it_takes_what_is_used(wasteful, trees, language):
    before = vectors(wasteful, language, trees)
    assert torch.allclose(vectors(pruned(wasteful, 8, 12, trees), language, trees), before, atol=0.02)
    assert not torch.allclose(vectors(pruned(wasteful, 4, 12, trees), language, trees), before, atol=0.02)
    assert not torch.allclose(vectors(pruned(wasteful, 8, 6, trees), language, trees), before, atol=0.02)


def test_each_language_is_parsed_by_its_own_scorer_and_they_share_one_table(wasteful, trees, tmp_path):
    network = pruned(wasteful, 8, 12, trees)
    with torch.no_grad():
        network.english_parser.project.weight.neg_()
    store_network(network, tmp_path / "student", trees)
    stored = ParsingNetwork.load(tmp_path / "student")
    assert stored.english_parser.words is stored.parser.words

    engine = load_engine(tmp_path / "student")
    texts = ["雨停了，大家还不肯回家。", "Nobody wanted to leave."]
    exported = engine.parse(texts)
    for sentence, exact in zip(exported, network.engine().parse(texts), strict=True):
        assert np.allclose(sentence.vectors, exact.vectors, atol=0.05)
    chinese, english = replace(engine, scorer_per_language=False).parse(texts)
    assert np.array_equal(chinese.vectors, exported[0].vectors)
    assert not np.allclose(english.vectors, exported[1].vectors, atol=0.05)
