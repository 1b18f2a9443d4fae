import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from building import side

import hypotaxis
from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition import designs
from hypotaxis.recognition.constructions import construction_tags
from hypotaxis.recognition.corpus import read_corpus, train_dev_split
from hypotaxis.recognition.designs import ARCHITECTURES, PARTS, TrainingPlan
from hypotaxis.recognition.features import FEATURES, tree
from hypotaxis.training import loop
from hypotaxis.training.recognizer import fitting, tagger
from hypotaxis.training.recognizer.bilstm import BiLstmCrf
from hypotaxis.training.recognizer.examples import Examples
from hypotaxis.training.recognizer.tagger import INPUTS, Design
from hypotaxis.training.recognizer.transformer import kinship


@pytest.fixture
def corpus(write, examples):
    """The examples, once to learn and, with a mark that keeps them apart, once to test."""
    hypotaxis.label(examples / "zh.txt", examples / "literal.txt", both=True, output="c.jsonl", split="train")
    rows = [json.loads(line) for line in Path("c.jsonl").read_text("utf-8").splitlines()]
    rows += [row | {"split": split, "text": row["text"] + " "} for split in ("dev", "test") for row in rows]
    return write("c.jsonl", "\n".join(map(json.dumps, rows)))


@pytest.fixture
def taught(corpus):
    return Examples.of(load_model(), train_dev_split(read_corpus([corpus]))[0])


def small(monkeypatch, **settings):
    monkeypatch.setitem(designs.PRESETS, "fast", replace(designs.PRESETS["fast"], **settings))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_architecture_learns_its_corpus_and_the_folder_stands_alone(
    run, corpus, monkeypatch, architecture, encoder
):
    small(monkeypatch, epochs=20, batch=1, passes=1, rate=1e-2, dropout=0.0)
    pretrained = ["--encoder", encoder] * (architecture == "syntax-bert")
    assert run("train", "recognizer", corpus, "--architecture", architecture, *pretrained, "-o", "first").code == 0
    Path("first").rename("moved")
    with pytest.warns(hypotaxis.InputWarning, match="by definition"):
        scores = hypotaxis.evaluate_recognizer(corpus, model="moved")
    assert min(scores[own]["shift_f1"] for own in ("zh", "en")) > 60
    assert list(Path("moved/tensorboard").glob("events.*"))
    lines = ["", "……", "雨", "他说明天会下雨，所以我们不去了。", "the pump and " * 150]
    risks = [own["source"]["risk"] for own in hypotaxis.analyze(lines, model="moved").segments]
    assert [own is None for own in risks] == [True, True, False, False, False]
    assert risks == [hypotaxis.analyze([own], model="moved").segments[0]["source"]["risk"] for own in lines]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_saved_network_gives_the_scores_of_the_trained_one(corpus, taught, architecture, encoder, tmp_path):
    plan = TrainingPlan.of(architecture, encoder=str(encoder) if architecture == "syntax-bert" else None)
    network = fitting.train(replace(plan, preset=replace(plan.preset, epochs=0, passes=1)), taught, taught, tmp_path)
    fitting.install(network, held := ParsedCorpus.of(load_model(), taught.rows), load_model(), tmp_path)
    scores, _ = load_model(tmp_path).recognizer.scores(held.words, construction_tags(held.words))
    for chosen in taught.epoch(4, np.random.default_rng(0)):
        wanted = network(*map(network.batch(taught, chosen).get, INPUTS))[0].detach().numpy()
        assert abs(scores[taught.places(chosen)[0]] - wanted).max() < (0.1 if plan.encoder else 0.01)


def test_the_papers_sizes_train_and_run(corpus, monkeypatch):
    monkeypatch.setattr(loop.Budget, "used", lambda self, seconds, steps: steps)
    hypotaxis.train_recognizer(corpus, output="own", architecture="optimized", preset="paper")
    assert 0 < hypotaxis.analyze("他说明天会下雨，所以我们不去了。", model="own").summary["source"]["risk"] < 1


def loss_of(network, taught):
    torch.manual_seed(1)
    return network.loss(taught, taught.sizes.argmax()[None]).item()


@pytest.mark.parametrize("part", [own for own in PARTS if own != "vectors"])
def test_each_switch_changes_the_loss(part, taught):
    whole, less = (BiLstmCrf(Design(8, 8, 0.0, 96, frozenset(without))) for without in ([], [part]))
    less.load_state_dict(whole.state_dict(), strict=False)
    assert loss_of(whole, taught) == loss_of(whole, taught) != loss_of(less, taught)


def test_an_auxiliary_task_does_not_see_its_answer(monkeypatch, taught):
    monkeypatch.setattr(tagger, "MASKED", 1)
    network, seen = BiLstmCrf(Design(8, 8, 0.0, 96)), []
    states = network.states
    monkeypatch.setattr(network, "states", lambda *given: seen.append(given[1]) or states(*given))
    loss_of(network, taught)
    shown = {name for name, column in zip(FEATURES, seen[0].unbind(-1), strict=True) if column.any()}
    assert shown == {"depth", "arc", "size", "setting"}


def test_the_dual_encoder_sees_the_translation_in_training_only(taught):
    network = fitting.NETWORKS["dual-syntax-encoder"](Design(8, 8, 0.0, 96))
    other = replace(taught, rows=[row | {"translation": "It rained."} for row in taught.rows], _derived={})
    chosen = max(taught.epoch(9, np.random.default_rng(0)), key=len)
    for training in True, False:
        losses = [torch.manual_seed(0) and network.train(training).loss(own, chosen).item() for own in (taught, other)]
        assert (losses[0] != losses[1]) == training


def test_kinship_worked_by_hand():
    found = tree(Words.of([side("she/2/nsubj said/0/root it/4/nsubj rains/2/ccomp")]))
    assert found.tolist() == [[1, 1], [0, 0], [1, 1], [-2, 0]]
    she, said, it, _ = kinship(torch.from_numpy(found)[None])[0].permute(0, 2, 1).int().tolist()
    assert she == [[0, 1, 0, 0], [0] * 4, [1, 0, 0, 1], [0] * 4, [0] * 4, [1, 1, 0, 0]]
    assert (said[1], said[4], it[3], it[5]) == ([1, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 1, 1])


@pytest.mark.parametrize(("size", "reach"), [(16, 8), (100, 20)])
def test_the_window_widens_with_the_sentence(size, reach):
    x = torch.randn(1, size, 16, requires_grad=True)
    BiLstmCrf(Design(8, 8, 0.0, 8)).attention(x, torch.zeros(1, size, 3))[0, 0].sum().backward()
    assert x.grad[0].any(1).nonzero().max() == reach


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"without": ["lstm"]}, "no part 'lstm'"),
        ({"architecture": "syntax-gnn", "without": "window"}, "syntax-gnn has no part 'window'"),
        ({"architecture": "cnn"}, "no architecture 'cnn'"),
        ({"encoder": "bert-base-cased"}, "no pretrained encoder"),
        ({"architecture": "dual-syntax-encoder"}, "needs a `translation`"),
    ],
)
def test_a_wrong_plan_is_refused_before_a_folder_is_made(corpus, options, message):
    lines = corpus.read_text("utf-8").replace('"translation"', '"other"').splitlines()
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.train_recognizer(lines, output="own", **options)
    assert not Path("own").exists()
