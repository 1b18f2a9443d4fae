from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from building import tree

import hypotaxis
from hypotaxis.alignment.word_keys import chinese_keys, english_key
from hypotaxis.io.cedict import Entry, read_cedict
from hypotaxis.io.gold import read_treebank
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.pipeline.loading import load_model
from hypotaxis.training.aligner.count_lexicon import count_lexicon
from hypotaxis.training.aligner.linker import neighbours
from hypotaxis.training.parser.corpus import Corpus
from hypotaxis.training.parser.distil import epoch, narrowed
from hypotaxis.training.parser.losses import parse_loss


@pytest.fixture(scope="module")
def student():
    return ParsingNetwork.load(load_model().network("zh"))


def test_int8_graphs_agree_with_their_weights(student, treebank):
    exported = read_treebank(treebank)
    exact = student.engine().parse([sentence.text for sentence in exported])
    same = [np.array_equal(a.heads, b.heads) for a, b in zip(exported, exact, strict=True)]
    assert np.mean(same) > 0.7


def test_padding_changes_no_loss(student, treebank):
    corpus = Corpus(read_treebank(treebank), student)
    chosen = np.array([0, 5, 12])
    with torch.no_grad():
        together = parse_loss(student, "zh", corpus.take(chosen))[1]
        alone = [parse_loss(student, "zh", corpus.take(at[None]))[1] for at in chosen]
    assert torch.allclose(together, torch.cat(alone), atol=1e-3)


def test_each_languages_gold_gets_a_tenth_of_an_epoch():
    corpus = SimpleNamespace(chinese=np.array([True, False, False, True]), sizes=np.array([10, 20, 30, 800]))
    assert np.bincount(epoch(corpus, 3)).tolist() == [10, 2, 2, 1]


def test_narrowing_keeps_the_cosines_of_vectors_that_fit():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(3, 200))
    vectors -= vectors.mean(0)
    vectors_unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    (sentence,) = narrowed([replace(tree("a/0/root b/1/dep c/1/dep"), vectors=vectors)])
    assert sentence.vectors.shape == (3, 96)
    assert sentence.vectors @ sentence.vectors.T == pytest.approx(vectors_unit @ vectors_unit.T)


def test_neighbours_in_the_line_and_in_the_tree():
    itself, before, after, _, head, dependents = neighbours(torch.tensor([[0, 0, 2], [0, 0, 1], [0, 0, 0]]))
    assert [plane.nonzero().tolist() for plane in (itself, before, after, head, dependents)] == [
        [[0, 0], [1, 1], [2, 2]], [[1, 0], [2, 1]], [[0, 1], [1, 2]], [[0, 2], [1, 2]], [[2, 0], [2, 1]]
    ]  # fmt: skip


def test_a_dictionary_line_gives_its_plain_glosses():
    line = "綠燈 绿灯 [lu:4 deng1] /green light/(fig.) go-ahead; to approve/CL:個|个[ge4]/"
    assert list(read_cedict([line])) == [Entry("绿灯", ["lu", "deng"], ["green light", "go-ahead", "approve"])]


def test_the_lexicon_finds_partners_whatever_their_order():
    words = {"猫": "cat", "狗": "dog", "鱼": "fish", "鸟": "bird"}
    pairs = [([a, b], [words[b], words[a]]) for a in words for b in words if a != b] * 3
    lexicon = count_lexicon(pairs, [Entry("白马", ["bai", "ma"], ["white horse"])])
    english = np.array([english_key(word) for word in [*words.values(), "horses"]])
    scores = lexicon.scores(np.array([chinese_keys(word)[0] for word in [*words, "白马"]]), english)
    assert scores[0].argmax(1).tolist() == scores[1].argmax(0).tolist() == [0, 1, 2, 3, 4]
    assert np.argwhere(scores[2]).tolist() == [[4, 4]]
    assert lexicon.scores(np.array(chinese_keys("黑马")[2:3]), english)[0].argmax() == 4  # by its character


@pytest.mark.parametrize("name", ["fast", "teachers"])
def test_the_graphs_for_a_gpu_parse_as_the_others_do(name, teachers, examples, monkeypatch):
    """With the CPU standing in as the provider."""
    monkeypatch.setattr("hypotaxis.parsing.graphs.GPU_PROVIDER", "CPUExecutionProvider")
    model = teachers if name == "teachers" else name
    text = examples / "literal.txt"
    parses = (hypotaxis.parse(text, model=model, pretokenized=True, gpu=gpu) for gpu in (False, True))
    tags = [np.concatenate([sentence.upos for sentence in sentences]) for sentences in parses]
    assert (tags[0] == tags[1]).mean() > 0.9
    assert "|device:gpu|" in hypotaxis.analyze(text, model=model, gpu=True).summary["signature"]
